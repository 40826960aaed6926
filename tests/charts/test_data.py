import math

import numpy as np
import pytest

from foldstudio.charts.chart import Bar, Dots, FilledArea, Labels, Line
from foldstudio.charts.data import chart_data
from foldstudio.charts.folds.fold_axis import MOST_SHOWN
from foldstudio.charts.palette import fold_colour
from tests.report.plans import PLANS, planned
from tests.studies import finding_of, ids_of_sizes, portfolio, study_of


def chart_of(study, key, **options):
    return next(chart for chart in chart_data(study, **options) if chart.key == key)


def marks_of(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def texts_of(chart):
    return [text for labels in marks_of(chart, Labels) for _, text in labels.texts]


def assert_within_titled_axes(chart):
    points = [point for mark in marks_of(chart, Dots) for point in mark.points]
    points += [point for mark in marks_of(chart, FilledArea) for point in mark.outline]
    points += [point for mark in marks_of(chart, Line) for point in (mark.start, mark.end)]
    for box in (bar.box for bar in marks_of(chart, Bar)):
        points += [(box.left, box.bottom), (box.right, box.top)]
    for axis, places in zip((chart.x, chart.y), np.array(points).T, strict=True):
        slack = 1e-9 * (axis.high - axis.low)
        assert axis.title
        assert 0 < slack < math.inf
        assert axis.low - slack <= places.min() <= places.max() <= axis.high + slack, chart.key


@pytest.mark.parametrize("name", PLANS)
def test_every_plan_is_charted_within_titled_axes(name):
    study = planned(name)
    charts = chart_data(study, study.plan.repeats - 1)
    keys = [chart.key for chart in charts]
    assert "fold-sizes" in keys
    assert ("outcome" in keys) == bool(study.settings.outcome)
    assert ("timeline" in keys) == bool(study.settings.time)
    for chart in charts:
        assert_within_titled_axes(chart)


@pytest.mark.parametrize(
    "values",
    [
        np.zeros(60),
        np.arange(60) - 30.0,
        np.r_[np.full(59, np.nan), 3],
        np.r_[np.arange(15.0), np.full(45, np.nan)],
        np.r_[np.zeros(59), 1e9],
        np.r_[np.full(48, 5.0), np.arange(12) * 1e6],
        np.sinh(np.linspace(-20, 20, 60)),
        1e15 + np.arange(60),
        1e-12 * np.arange(60),
        np.logspace(-100, 100, 60),
    ],
)
def test_awkward_numbers_are_charted(values):
    frame = {"policy": np.arange(60) // 2, "loss": values, "cv": np.arange(60) // 20}
    study = study_of(frame, group="policy", outcome="loss", outcome_kind="number", fold_column="cv")
    assert_within_titled_axes(chart_of(study, "outcome"))


def test_each_stack_is_as_tall_as_its_fold_and_in_its_colour():
    study = study_of(portfolio(), group="policy", folds=4)
    bars = marks_of(chart_of(study, "fold-sizes"), Bar)
    for fold, rows in enumerate(study.balances[0].rows):
        stack = [bar for bar in bars if bar.box.left < fold < bar.box.right]
        assert sum(bar.box.top - bar.box.bottom for bar in stack) == rows
        assert {bar.colour for bar in stack} == {fold_colour(fold, 4)}


def test_a_divided_group_is_a_slice_of_its_exposure_in_each_of_its_folds():
    frame = {"policy": list("aabaab"), "cv": [1, 1, 1, 2, 2, 2], "exposure": [1, 2, 4, 5, 6, 7]}
    study = study_of(frame, group="policy", fold_column="cv", weight="exposure")
    heights = [bar.box.top - bar.box.bottom for bar in marks_of(chart_of(study, "fold-sizes"), Bar)]
    assert [height for height in heights if height] == [4, 3, 11, 7]


def test_a_dominant_group_is_hatched_and_named_only_with_ids():
    study = study_of({"policy": ids_of_sizes([90, *[2] * 30])}, group="policy", folds=3)
    named, anonymous = (chart_of(study, "fold-sizes", show_ids=show) for show in (True, False))
    assert [bar.box.top for bar in marks_of(anonymous, Bar) if bar.hatched] == [90]
    assert [line.start[1] for line in marks_of(named, Line) if line.dashed] == [pytest.approx(50)]
    assert "Policy P000" in texts_of(named)
    assert "P000" not in repr(anonymous)


@pytest.mark.parametrize(("folds", "weight"), [(3, 0.1), (4, 0.1), (5, 0.1), (5, 0.01), (5, 1)])
@pytest.mark.parametrize(("rows", "is_dominant"), [(22, False), (23, True)])
def test_a_group_of_exactly_the_limit_is_not_dominant(folds, weight, rows, is_dominant):
    frame = {"policy": ids_of_sizes([rows, *[1] * (20 * folds - rows)]), "years": weight}
    study = study_of(frame, group="policy", folds=folds, weight="years", size_by="weight")
    assert bool(finding_of(study, "dominant-group")) == is_dominant


def test_a_rare_class_is_shown_among_many_and_every_row_is_counted():
    kind = [f"c{row // 4 % 99}" for row in range(3960)] + ["rare"]
    study = study_of({"kind": kind, "cv": np.arange(3961) % 4}, no_group=True, outcome="kind", fold_column="cv")
    chart = chart_of(study, "outcome")
    assert "rare" in [label for _, label in chart.y.ticks]
    assert chart.y.ticks[-1][1] == "93 more"
    assert sum(int(text.split()[0].replace(",", "")) for text in texts_of(chart)) == 3961


def test_very_many_folds_are_drawn_small_with_both_extremes():
    frame = {"policy": ids_of_sizes([3] * 900 + [40, 1] + [3] * 900)}
    study = study_of({**frame, "loss": np.arange(5441.0)}, group="policy", outcome="loss", method="leave-one-out")
    assert all(len(chart.marks) < 10 * MOST_SHOWN for chart in chart_data(study))
    tops = [bar.box.top for bar in marks_of(chart_of(study, "fold-sizes"), Bar)]
    assert (max(tops), min(tops)) == (40, 1)


def test_the_timeline_shows_training_before_validation():
    bars = marks_of(chart_of(planned("time"), "timeline"), Bar)
    assert [validate.box.left - train.box.right for train, validate in zip(bars[::2], bars[1::2], strict=True)] == [
        1
    ] * 4


def test_predictions_are_charted_per_fold_beside_the_baseline():
    study = study_of(portfolio().assign(guess=20.0), group="policy", outcome="loss", prediction="guess")
    model, baseline = marks_of(chart_of(study, "scores"), Dots)
    assert [y for _, y in model.points] == study.scores.predictions[0].by_split.tolist()
    assert model.symbol != baseline.symbol


def test_ten_folds_have_ten_colours():
    assert len({fold_colour(fold, 10) for fold in range(10)}) == 10


def test_charts_do_not_wait_for_the_findings():
    study = study_of(portfolio(), group="policy", outcome="loss")
    assert chart_data(study) and "findings" not in vars(study)
