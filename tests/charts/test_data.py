import math

import numpy as np
import pytest

from foldstudio.charts.chart import Bar, Dots, FilledArea, Labels, Line
from foldstudio.charts.data import chart_data
from foldstudio.charts.folds.fold_axis import MOST_SHOWN
from foldstudio.charts.folds.gaps import compared_gaps
from foldstudio.charts.palette import fold_colour
from foldstudio.report.presenter import Presenter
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
    mixes_whole_groups = study.choices.target.name == "new" and study.choices.method != "leave-one-out"
    assert ("group-sizes" in keys) == bool(study.settings.group and mixes_whole_groups)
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


def test_a_dominant_group_is_hatched_and_named_only_with_ids():
    study = study_of({"policy": ids_of_sizes([90, *[2] * 30])}, group="policy", folds=3)
    named, anonymous = (chart_of(study, "fold-sizes", show_ids=show) for show in (True, False))
    assert [bar.box.top for bar in marks_of(anonymous, Bar) if bar.hatched] == [90]
    assert [line.start[1] for line in marks_of(named, Line) if line.dashed] == [pytest.approx(50)]
    assert "Policy P000" in texts_of(named)
    assert "P000" not in repr(anonymous)
    assert "One policy fills a fold" in chart_of(study, "versus-random").caption


@pytest.mark.parametrize(("folds", "weight"), [(3, 0.1), (4, 0.1), (5, 0.1), (5, 0.01), (5, 1)])
@pytest.mark.parametrize(("rows", "is_dominant"), [(22, False), (23, True)])
def test_the_caption_and_the_finding_agree_on_a_group_of_exactly_the_limit(folds, weight, rows, is_dominant):
    frame = {"policy": ids_of_sizes([rows, *[1] * (20 * folds - rows)]), "years": weight}
    study = study_of(frame, group="policy", folds=folds, weight="years", size_by="weight")
    assert bool(finding_of(study, "dominant-group")) == is_dominant
    assert ("fills a fold" in chart_of(study, "versus-random").caption) == is_dominant


def test_zeros_are_counted_apart_and_a_heavy_tail_gets_a_log_scale():
    rows = np.arange(3000)
    loss = np.where(rows % 10, 0, np.random.default_rng(0).lognormal(8, 2, 3000))
    chart = chart_of(
        study_of({"loss": loss, "cv": rows % 3}, no_group=True, outcome="loss", fold_column="cv"), "outcome"
    )
    assert chart.y.title == "loss (log scale)"
    assert texts_of(chart) == ["90%"] * 4
    assert all(bar.box.top - bar.box.bottom > 0.1 * (chart.y.high - chart.y.low) for bar in marks_of(chart, Bar))


def test_a_rare_class_is_shown_among_many_and_its_absence_marked():
    kind = [f"c{row // 4 % 99}" for row in range(3960)] + ["rare"]
    study = study_of({"kind": kind, "cv": np.arange(3961) % 4}, no_group=True, outcome="kind", fold_column="cv")
    chart = chart_of(study, "outcome")
    assert "rare" in [label for _, label in chart.y.ticks]
    assert "7 least even of 100" in chart.caption
    assert sum(len(dots.points) for dots in marks_of(chart, Dots)) == 3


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


@pytest.mark.parametrize(("values", "unit", "gap"), [((50, 150), "overall mean", 0.5), ((-50, 50), "an SD", 1)])
def test_a_gap_in_means_is_a_share_of_the_mean_where_that_has_meaning(values, unit, gap):
    frame = {"loss": np.repeat(values, 20), "cv": np.repeat([1, 2], 20)}
    study = study_of(frame, no_group=True, outcome="loss", outcome_kind="number", fold_column="cv")
    size, distribution, mean = compared_gaps(Presenter(study, True, 0), study.random_balance)
    assert (size.ours, mean.ours, distribution.ours) == (0, pytest.approx(gap), pytest.approx(1))
    assert unit in mean.wording


def test_ten_folds_have_ten_colours():
    assert len({fold_colour(fold, 10) for fold in range(10)}) == 10


def test_group_sizes_share_one_scale():
    study = study_of({"policy": ids_of_sizes([1] * 98 + [9, 9])}, group="policy", folds=2)
    chart = chart_of(study, "group-sizes")
    shades = dict(zip(texts_of(chart), (bar.opacity for bar in marks_of(chart, Bar)), strict=True))
    assert shades["49"] > 4 * shades["1"]


def test_charts_do_not_wait_for_the_findings():
    study = study_of(portfolio(), group="policy", outcome="loss")
    assert chart_data(study) and "findings" not in vars(study)
