import numpy as np
import pytest

from foldstudio.audit.balance.value_ranges import value_ranges
from foldstudio.charts.chart import Bar
from foldstudio.charts.palette import NEUTRAL, TOO_FEW, TOO_MANY
from foldstudio.engine.plan import Membership
from tests.charts.test_data import chart_of, marks_of, texts_of
from tests.studies import study_of

LOSSES = np.r_[np.zeros(3000), np.sort(np.random.default_rng(0).lognormal(8, 2, 1000))]
EVEN = np.arange(4000) % 5


def audited(folds):
    return study_of({"loss": LOSSES, "cv": folds + 1}, no_group=True, outcome="loss", fold_column="cv")


def ranges_of(values, skewed):
    rows = np.arange(len(values))
    return value_ranges(np.asarray(values, float), Membership(rows, rows % 2, ("1", "2"), None), skewed=skewed)


def test_even_folds_are_grey():
    study = audited(EVEN)
    assert {bar.colour for bar in marks_of(chart_of(study, "outcome"), Bar)} == {NEUTRAL}


def test_a_fold_stripped_of_its_large_values_stands_out():
    study = audited(np.where((EVEN == 2) & (np.arange(4000) >= 3900), 3, EVEN))
    chart = chart_of(study, "outcome")
    coloured = {(round(bar.box.left + 0.5), bar.colour) for bar in marks_of(chart, Bar) if bar.colour != NEUTRAL}
    assert coloured == {(2, TOO_FEW), (3, TOO_MANY)}
    assert "0 ▼" in texts_of(chart)


def test_ranges_have_round_limits_and_zeros_apart():
    ranges = ranges_of(np.r_[np.zeros(1000), np.arange(1000) + 0.5], skewed=True)
    assert ranges.labels == (
        "0",
        "Over 0 to 250",
        "250 to 500",
        "500 to 750",
        "750 to 900",
        "900 to 970",
        "970 or more",
    )
    assert ranges.counts.sum(axis=0).tolist() == [1000, 250, 250, 250, 150, 70, 30]


def test_ranges_of_counts_name_their_first_and_last_values():
    counts = np.repeat(np.arange(9), [500, 100, 40, 20, 10, 10, 10, 5, 5])
    assert ranges_of(counts, skewed=True).labels == ("0", "1", "2", "3 to 5", "6", "7 or more")


@pytest.mark.parametrize("skewed", [True, False])
@pytest.mark.parametrize(
    "values",
    [
        -LOSSES,
        np.sinh(np.linspace(-20, 20, 99)),
        100 + np.arange(99) / 1000,
        np.logspace(-100, 100, 60),
        [np.nan, 1, 2],
    ],
)
def test_every_known_value_is_in_one_range_and_no_range_is_empty(values, skewed):
    ranges = ranges_of(values, skewed)
    assert ranges.counts.sum() == np.count_nonzero(~np.isnan(values))
    assert ranges.counts.sum(axis=0).min() > 0
    assert len(set(ranges.labels)) == len(ranges.labels) == ranges.counts.shape[1]
