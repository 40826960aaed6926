from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit

from foldstudio.base.errors import InputError
from foldstudio.engine.methods import METHODS
from foldstudio.engine.time.cuts import period_starts
from tests.engine.problems import problem_of


def splits_of(times, groups=None, **settings):
    groups = np.arange(len(times)) if groups is None else np.array(groups)
    plan = METHODS["time"].make(problem_of(groups, groups.max() + 1, times=np.array(times), **settings))
    return [(list(train), list(validate)) for train, validate in plan.splits()]


def remedies_of(times, groups=None, **settings):
    with pytest.raises(InputError) as refusal:
        splits_of(times, groups, **settings)
    return {remedy.setting: remedy.value for remedy in refusal.value.remedies}


@pytest.mark.parametrize("gap", [0, 3])
def test_distinct_times_split_as_in_scikit_learn(gap):
    theirs = TimeSeriesSplit(5, gap=gap).split(np.arange(600))
    assert splits_of(range(600), gap=gap) == [(list(train), list(validate)) for train, validate in theirs]


def test_rows_without_a_time_or_a_group_are_in_no_split():
    assert splits_of([3, -1, 0, 1, 2], [0, 1, 2, -1, 3], folds=2) == [([2], [4]), ([2, 4], [0])]


def test_periods_can_be_sized_by_exposure():
    weights = np.array([1.0, 1, 1, 3, 2, 1])
    assert splits_of(range(6), folds=2, weights=weights, size_by="weight") == [([0, 1, 2], [3]), ([0, 1, 2, 3], [4, 5])]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([0, 1, 2, 5, 90]), min_size=6, max_size=11), st.integers(2, 4), st.integers(1, 3))
def test_periods_are_the_most_even_there_are(sizes, periods, least_first):
    def squares(starts):
        return np.square(np.add.reduceat(sizes, [0, *starts])).sum()

    allowed = list(combinations(range(least_first, len(sizes)), periods - 1))
    starts = period_starts(np.array(sizes, float), periods, least_first)
    assert tuple(starts) in allowed
    assert squares(starts) == min(map(squares, allowed))


def test_one_crowded_time_leaves_the_other_periods_even():
    sizes = np.array([1.0] * 3000 + [50_000] + [1] * 6000)
    assert list(period_starts(sizes, 4, 1)) == [3000, 3001, 6001]


def test_too_few_times_offer_the_most_folds_and_the_widest_gap_that_work():
    assert remedies_of([0, 1, 2, 3] * 2) == {"folds": 3}
    assert remedies_of(range(7), folds=5, gap=3) == {"folds": 3, "gap": 1}
    assert list(remedies_of([0, 0, 1, -1])) == ["time"]
    assert list(remedies_of([-1, -1])) == ["time"]


def test_new_groups_are_validated_in_like_numbers():
    groups, times = np.divmod(np.arange(600), 6)
    splits = splits_of(times, groups, new_groups=True)
    assert [(len(train), len(validate)) for train, validate in splits] == [(80 * j, 20) for j in range(1, 6)]


def test_too_few_groups_for_the_windows_offer_fewer_folds():
    groups, times = np.divmod(np.arange(36), 12)
    assert remedies_of(times, groups, new_groups=True) == {"folds": 3}
    assert remedies_of(range(12), [0] * 12, new_groups=True) == {"target": "later"}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.integers(0, 3), min_size=1, max_size=2), min_size=3, max_size=4))
def test_new_groups_are_refused_only_if_no_folds_would_do(present):
    times = np.repeat(range(len(present)), [len(groups) for groups in present])
    groups = np.unique([group for groups in present for group in sorted(groups)], return_inverse=True)[1]
    folds = len(present) - 1
    is_possible = any(
        all((fold[times == j + 1] == j).any() and (fold[times <= j] != j).any() for j in range(folds))
        for fold in (np.array(parts)[groups] for parts in product(range(-1, folds), repeat=groups.max() + 1))
    )
    if not is_possible:
        assert remedies_of(times, groups, folds=folds, new_groups=True)
        return
    for train, validate in splits_of(times, groups, folds=folds, new_groups=True):
        assert train and validate and not set(groups[train]) & set(groups[validate])
