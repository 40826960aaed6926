"""Intervals come from groups, cover as they claim, and are withheld where they could not."""

import numpy as np
import pytest

from tests.scoring.builders import scores_of
from tests.scoring.uncertainty.coverage import simulate


@pytest.mark.parametrize(
    ("shape", "size", "unit"),
    [
        ("normal", (25, 6), "record"),
        ("normal", (150, 4), "weight"),
        ("lognormal 1.25", (25, 6), "record"),
        ("Tweedie", (150, 4), "group"),
        ("even classes", (60, 12), "fold"),
    ],
)
def test_limits_are_nearly_always_given_and_seldom_wrong(shape, size, unit):
    for key, shares in simulate(shape, size, 100, unit, population=40_000).items():
        # The target is 8%, and 100 runs can miss it by chance.
        assert shares["wrong"] <= 0.1, key
        assert shares["any"] >= 0.95, key
        assert shape != "normal" or shares["both"] >= 0.9, key


@pytest.mark.parametrize("shape", ["Pareto 3", "lognormal 2"])
def test_twenty_heavy_tailed_rows_that_pass_for_normal_seldom_get_a_wrong_limit(shape):
    for key, shares in simulate(shape, (20, 1), 200, population=100_000).items():
        assert shares["wrong"] <= 0.08, key


def test_an_upper_limit_from_few_groups_says_what_they_can_have_missed():
    assert "can miss an error that occurs in 1 of 30" in model_of(np.linspace(1, 2, 90)).interval.note
    assert model_of(np.linspace(1, 2, 1000)).interval.note is None


def model_of(y, unit="record", fold=None, copies=1):
    group = np.repeat(np.arange(len(y)), copies)
    fold = group % 5 if fold is None else fold
    return scores_of(fold, "mae", unit, group=group, y=np.array(y)[group], p=0 * group).predictions[0]


def test_copies_of_a_row_do_not_narrow_the_interval():
    y = np.linspace(1, 2, 20)
    factor = np.exp(2.093 * y.std(ddof=1) / np.sqrt(20) / 1.5)
    widening = 1 + 4 / np.sqrt(20) + (30 / 200) ** 3
    assert model_of(y, copies=10).interval.bounds == pytest.approx((1.5 / factor, 1.5 * factor**widening), rel=1e-4)


def test_folds_of_one_group_still_give_an_interval():
    y = np.linspace(1, 2, 30)
    assert model_of(y, "fold", np.arange(30)).interval.bounds == pytest.approx(model_of(y).interval.bounds)


@pytest.mark.parametrize(
    ("y", "reason"),
    [
        (range(1, 20), "at least 20 groups"),
        ([0] * 30, "scores the same"),
        ([0.1] * 30, "scores the same"),
    ],
)
def test_an_interval_is_withheld_with_its_reason(y, reason):
    interval = model_of(y).interval
    assert interval.bounds is None
    assert reason in interval.note


def test_a_heavy_tail_gets_a_lower_limit_only_and_its_group_is_named():
    model = model_of(1 / np.arange(1, 102))
    low, high = model.interval.bounds
    assert (0 < low < model.by_unit["record"].value, high) == (True, None)
    assert "no upper limit" in model.interval.note
    assert (model.worst_groups[0].group, model.worst_groups[0].share_of_loss) == (0, pytest.approx(0.1924, abs=1e-4))


def test_auc_needs_enough_groups_of_the_rare_class():
    (model,) = scores_of(np.arange(50) % 2, "auc", y=np.arange(50) < 4, p=np.arange(50) % 7 / 7).predictions
    assert "only 4 rows" in model.interval.note


def test_a_paired_difference_uses_shared_rows_and_cancels_shared_noise():
    y = np.linspace(5, 50, 40)
    scores = scores_of(np.arange(40) % 4, "mae", y=y, a=np.zeros(40), b=[None, *[1.0] * 39])
    (comparison,) = scores.comparisons
    assert (comparison.rows, comparison.difference.value) == (39, pytest.approx(1))
    assert comparison.interval.bounds == pytest.approx((1, 1))
