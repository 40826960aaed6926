"""The charts and the ranked table show the figures that the scores hold, for every kind of outcome."""

import numpy as np
import pandas as pd
import pytest

from foldstudio.charts.chart import Bar, Dots, Legend
from foldstudio.charts.data import score_charts
from foldstudio.charts.drawing.images import render_chart
from foldstudio.report.document import Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.ranking import interval_bars
from foldstudio.report.sections.scores import answer_blocks, score_blocks
from foldstudio.scoring.estimates import Interval
from foldstudio.study.fitting.fit import fitted
from tests.studies import study_of

RANDOM = np.random.default_rng(0)
POLICY = np.arange(600) // 3
RISK = RANDOM.uniform(0.05, 0.95, 600)
FRAME = pd.DataFrame(
    {
        "policy": [f"SECRET{number}" for number in POLICY],
        "fold": POLICY % 4 + 1,
        "year": 2015 + np.arange(600) % 6,
        "amount": RANDOM.gamma(4, RISK / 4),
        "change": RANDOM.normal(RISK - 0.5, 0.2),
        "event": np.where(RANDOM.random(600) < RISK, "yes", "no"),
        "grade": np.array(["a", "b", "c"])[(RISK * 2 + RANDOM.random(600)).astype(int)],
        "good": RISK,
        "poor": RANDOM.uniform(0.2, 0.8, 600),
        "flat": 0.5,
        "label": np.where(RISK > 0.5, "yes", "no"),
    }
)


def presenter_of(show_ids=True, **settings):
    return Presenter(fitted(study_of(FRAME, group="policy", **settings), print), show_ids)


def charts_of(presenter):
    return {chart.key.removeprefix("scores:"): chart for chart in score_charts(presenter)}


@pytest.mark.parametrize(
    ("settings", "shown", "absent"),
    [
        ({"outcome": "amount", "prediction": ("poor", "good")}, {"lift", "calibration", "curve", "double-lift"}, set()),
        ({"outcome": "event", "prediction": "good", "by": "year"}, {"lift", "curve", "segments"}, {"double-lift"}),
        ({"outcome": "change", "prediction": "good"}, {"lift"}, {"curve"}),
        ({"outcome": "amount", "prediction": "flat"}, {"calibration"}, {"lift"}),
        ({"outcome": "event", "prediction": "label", "metric": "error-rate"}, {"scores"}, {"lift", "curve"}),
        ({"outcome": "grade", "fit": "linear", "predictor": "good"}, {"importance", "ladder"}, {"curve"}),
        (
            {"outcome": "amount", "fit": "linear", "predictor": "good", "target": "later", "time": "year"},
            {"lift"},
            set(),
        ),
    ],
)
def test_each_outcome_gets_the_charts_that_suit_it(qapp, settings, shown, absent):
    presenter = presenter_of(**settings)
    charts = charts_of(presenter)
    assert shown <= charts.keys() and not absent & charts.keys()
    for chart in charts.values():
        assert not render_chart(chart).isNull()
        points = [point for mark in chart.marks if isinstance(mark, Dots) for point in mark.points]
        assert all(chart.x.low <= x <= chart.x.high and chart.y.low <= y <= chart.y.high for x, y in points)
    assert all(len(block.text) < 330 for block in score_blocks(presenter) if isinstance(block, Paragraph))


def test_the_lift_is_of_the_best_model_by_decile():
    lift = charts_of(presenter_of(outcome="amount", prediction=("poor", "good")))["lift"]
    means = FRAME.groupby(pd.qcut(FRAME["good"], 10), observed=True)[["good", "amount"]].mean()
    drawn = [[y for _, y in mark.points] for mark in lift.marks if isinstance(mark, Dots)]
    assert np.allclose(drawn, means.T)
    assert [one.name for mark in lift.marks if isinstance(mark, Legend) for one in mark.series] == ["good", "actual"]


def test_the_column_with_the_signal_has_the_top_and_longest_bar():
    chart = charts_of(presenter_of(outcome="amount", fit="linear", predictor=("poor", "good")))["importance"]
    first, second = (mark.box.right for mark in chart.marks if isinstance(mark, Bar))
    assert max(chart.y.ticks)[1] == "good" and first > 10 * second


@pytest.mark.parametrize("metric", ["brier", "auc"])
def test_the_table_ranks_the_best_first(metric):
    blocks = answer_blocks(presenter_of(outcome="event", prediction=("poor", "good"), metric=metric))
    table = next(block for block in blocks if isinstance(block, TableBlock))
    places = [bar.value for bar in table.bars]
    assert table.rows[0][0] == "good" and places == sorted(places, reverse=True)


@pytest.mark.parametrize("show_ids", [True, False])
def test_segments_name_ids_only_if_asked(show_ids):
    frame = FRAME.assign(policy=[f"SECRET{number % 12}" for number in POLICY])
    presenter = Presenter(study_of(frame, group="policy", outcome="amount", prediction="good", by="policy"), show_ids)
    assert ("SECRET" in repr(charts_of(presenter)["segments"])) == show_ids
    assert ("SECRET" in repr(list(score_blocks(presenter)))) == show_ids


def test_only_an_open_interval_reaches_the_edge():
    closed, open_above, bare, missing = interval_bars(
        [(2.0, Interval((1.0, 4.0))), (3.0, Interval((2.0, None))), (4.0, None), (None, None)]
    )
    assert 0 < closed.low < closed.value == open_above.low < closed.high < open_above.high == 1
    assert bare.low == bare.value == bare.high == closed.high and missing is None
