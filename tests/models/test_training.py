import numpy as np
import pytest
from sklearn.metrics import mean_tweedie_deviance

from foldstudio.models.family import NORMAL, POISSON, TWEEDIE, number_family
from foldstudio.models.training import NumberTraining

GROUPS, TIMES = np.repeat(np.arange(40), 8), np.tile(np.arange(8), 40)


def training(times=None, new_groups=False):
    outcome = np.random.default_rng(0).normal(size=len(GROUPS))
    predictors = outcome[:, None], np.array([False])
    return NumberTraining(*predictors, outcome, 1, np.ones(320), NORMAL, GROUPS, times, new_groups)


def test_tuning_holds_out_whole_groups():
    masks = training().tuning_masks(4)
    assert len(masks) == 4
    assert all(set(GROUPS[fits]).isdisjoint(GROUPS[held]) for fits, held in masks)


@pytest.mark.parametrize("new_groups", [False, True])
def test_tuning_in_time_order_holds_out_later_rows(new_groups):
    fits, held = training(TIMES, new_groups).tuning_masks(1)[0]
    assert TIMES[fits].max() < TIMES[held].min()
    assert set(GROUPS[fits]).isdisjoint(GROUPS[held]) == new_groups


@pytest.mark.parametrize(
    ("values", "exposure", "name"),
    [
        ([0, 1, 2, 0], 1, "poisson"),
        ([0, 2.5, 5, 0], 0.4, "poisson"),
        ([0, 0, 1200, 3100], 1, "tweedie"),
        ([0, 0, 1200, 3100, -90], 1, "tweedie"),
        ([150_000, 210_000], 1, "normal"),
        ([0, 0, -1, 2], 1, "normal"),
        ([0, 0], 1, "normal"),
    ],
)
def test_the_family_of_numbers(values, exposure, name):
    assert number_family(np.array(values, float), np.full(len(values), exposure)).name == name


def test_recoveries_are_netted_off_the_positive_amounts():
    assert TWEEDIE.fittable(np.array([0, 100, 300, -10.0]), np.array([1, 1, 1, 2.0])).tolist() == [0, 95, 285, 0]


@pytest.mark.parametrize("family", [NORMAL, POISSON, TWEEDIE])
def test_deviances_agree_with_scikit_learn(family):
    actual, predicted = np.array([0, 1, 7.0]), np.array([0.5, 2, 3])
    expected = mean_tweedie_deviance(actual, predicted, power=family.power)
    assert family.deviances(actual, predicted[:, None]).mean() == pytest.approx(expected)
