import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from foldstudio.models.family import POISSON
from foldstudio.models.training import NumberTraining
from foldstudio.models.trees import fit_trees


def fitted(predictors, counts, groups, times=None):
    weights, is_category = np.ones(len(counts)), np.zeros(predictors.shape[1], bool)
    with threadpool_limits(1):
        return fit_trees(
            NumberTraining(predictors, is_category, counts.astype(float), 1, weights, POISSON, groups, times, False)
        )


def fleets(seed, count):
    """Most fleets have no claim, and a few have hundreds."""
    random = np.random.default_rng(seed)
    size = np.repeat(random.normal(size=(count, 1)), 3, axis=0)
    return size, random.poisson(0.1 * np.exp(2 * size[:, 0].clip(max=3.5))), np.repeat(np.arange(count), 3)


@pytest.mark.parametrize("seed", range(3))
def test_a_few_very_large_counts_do_not_stop_the_trees_from_learning(seed):
    size, counts, _ = fleets(99, 3000)
    predicted = fitted(*fleets(seed, 1200))(size)
    by_mean = POISSON.deviances(counts, np.full_like(predicted, counts.mean())).sum()
    assert POISSON.deviances(counts, predicted).sum() < 0.3 * by_mean


def test_splits_on_binned_values_apply_to_the_values_themselves():
    random = np.random.default_rng(0)
    size = np.where(random.random(4000) < 0.1, np.nan, 1e6 + random.exponential(100, 4000))
    counts = random.poisson(np.where(np.isnan(size), 20, np.where(size > 1e6 + 100, 60, 5)))
    predicted = fitted(size[:, None], counts, np.arange(4000))(1e6 + np.array([[-50], [90], [110], [1e4], [np.nan]]))
    assert predicted[:, 0] == pytest.approx([5, 5, 60, 60, 20], rel=0.2)


def test_the_later_rows_may_have_no_claim():
    times = np.tile(np.arange(4), 50)
    counts = np.random.default_rng(0).poisson(1, 200) * (times < 2)
    predictors = times[:, None].astype(float)
    predicted = fitted(predictors, counts, np.repeat(np.arange(50), 4), times)(predictors)[:, 0]
    assert 0 < predicted[times == 3].max() < predicted[times == 0].min()


def test_one_dominant_group_does_not_upset_the_level():
    random = np.random.default_rng(0)
    groups = np.concatenate([np.zeros(1800, int), np.repeat(np.arange(1, 21), 10)])
    predictors = random.normal(size=(2000, 1))
    counts = random.poisson(np.where(groups, 3, 1) * np.exp(predictors[:, 0] / 2))
    assert fitted(predictors, counts, groups)(predictors).mean() == pytest.approx(counts.mean(), rel=0.1)


def test_a_dominant_group_that_is_rightly_predicted_low_does_not_raise_the_others():
    groups = np.concatenate([np.zeros(1500, int), np.repeat(np.arange(1, 301), 5)])
    is_safe = (groups % 2 == 0)[:, None].astype(float)
    counts = np.random.default_rng(0).poisson(3 - 2.5 * is_safe[:, 0])
    assert fitted(is_safe, counts, groups)(is_safe).mean() == pytest.approx(counts.mean(), rel=0.05)
