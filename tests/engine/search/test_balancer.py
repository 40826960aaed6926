"""The greedy, stratified and holdout methods give the right answers."""

import tracemalloc
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import StratifiedGroupKFold

from foldstudio.base.variables import Numbers
from foldstudio.engine.methods import METHODS
from foldstudio.engine.search import balancer as balanced
from tests.engine.problems import (
    classes,
    codes_of,
    every_partition,
    group_parts,
    imbalance,
    of_classes,
    of_sizes,
    of_values,
    portfolio,
    scatter,
    strata_by_part,
)

SEEDS = range(8)


@pytest.fixture(params=["exhaustive", "searched"])
def either_way(request, monkeypatch):
    """Small cases never reach the search, so it is made to answer them too."""
    if request.param == "searched":
        monkeypatch.setattr(balanced, "every_assignment", lambda space, objective: None)


@pytest.mark.usefixtures("either_way")
class TestSmallCases:
    @pytest.mark.parametrize(
        ("sizes", "fold_rows"),
        [
            ([4, 3, 3, 2, 2, 1, 1, 1], [4, 4, 4, 5]),
            ([3, 2, 2, 1, 1, 1], [3, 3, 4]),
            ([5, 5, 4, 4, 3, 3, 3], [9, 9, 9]),
            ([3, 3, 2, 2, 2], [6, 6]),
            ([10, 10, 1, 1], [11, 11]),
            ([10] * 10, [10] * 10),
            ([60, 5, 5, 5, 5, 5, 5], [15, 15, 60]),
        ],
    )
    def test_greedy_evens_out_sizes(self, sizes, fold_rows):
        for seed in SEEDS:
            codes = codes_of("greedy", of_sizes(sizes, folds=len(fold_rows), seed=seed))
            assert sorted(np.bincount(codes)) == fold_rows

    @pytest.mark.parametrize(
        ("counts", "expected"),
        [
            ([[0, 0, 4], [4, 4, 4], [4, 4, 4], [4, 8, 0]], [[0, 0, 4], [4, 4, 4], [4, 4, 4], [4, 8, 0]]),
            ([[3, 3], [2, 0], [1, 0], [1, 3], [1, 0]], [[4, 3], [4, 3]]),
            ([[0, 1, 0], [1, 1, 0], [1, 0, 1], [0, 0, 1]], [[1, 1, 1], [1, 1, 1]]),
        ],
    )
    def test_stratified_evens_out_classes(self, counts, expected):
        for seed in SEEDS:
            problem = of_classes(counts, folds=len(expected), seed=seed)
            assert sorted(strata_by_part(codes_of("stratified", problem), *problem.variables).tolist()) == expected

    def test_every_class_in_every_fold_comes_before_balance(self):
        problem = of_classes([[100, 1], [40, 1], [60, 0]], folds=2)
        lopsided = of_classes([[50, 20], [50, 1], [1, 0], [99, 0]], folds=2)
        for one in (problem, lopsided):
            assert strata_by_part(codes_of("stratified", one), *one.variables).all()

    def test_stratified_evens_out_means(self):
        for seed in SEEDS:
            problem = of_values([[1, 1], [2, 2], [9, 9], [10, 10]], folds=2, seed=seed)
            codes = codes_of("stratified", problem)
            assert list(np.bincount(codes, problem.variables[0].values) / np.bincount(codes)) == [5.5, 5.5]

    @pytest.mark.parametrize(
        ("sizes", "shares", "rows"), [([5, 3, 1, 1], (0.8, 0.2), [8, 2]), ([340, 270, 298, 92], (0.9, 0.1), [908, 92])]
    )
    def test_a_holdout_counts_rows(self, sizes, shares, rows):
        for seed in SEEDS:
            assert list(np.bincount(codes_of("holdout", of_sizes(sizes, shares=shares, seed=seed)))) == rows

    def test_a_holdout_keeps_both_classes_on_both_sides(self):
        for seed in SEEDS:
            problem = of_classes([[2, 0]] * 4 + [[0, 2]] * 4, shares=(0.75, 0.25), seed=seed)
            assert strata_by_part(codes_of("holdout", problem), *problem.variables).tolist() == [[6, 6], [2, 2]]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 300), min_size=2, max_size=8), st.integers(2, 8), st.integers(0, 99))
def test_greedy_is_optimal_for_few_groups(sizes, folds, seed):
    folds = min(folds, len(sizes))
    plan = METHODS["greedy"].make(of_sizes(sizes, folds=folds, seed=seed))
    least = min(np.square(np.bincount(parts, sizes)).sum() for parts in every_partition(len(sizes), folds))
    assert np.square(np.bincount(plan.labellings[0].codes)).sum() == least
    assert plan.proved_best


@pytest.mark.parametrize("salt", range(12))
def test_a_plan_is_called_best_only_if_it_is(salt, either_way):
    counts = (scatter(14, salt) ** 3 * 9).astype(int).reshape(7, 2) + np.array([1, 0])
    problem = of_classes(counts, folds=2 + salt % 2)
    plan, outcome = METHODS["stratified"].make(problem), problem.variables[0]
    least = min(imbalance(parts[problem.groups], outcome) for parts in every_partition(7, problem.folds))
    assert not plan.proved_best or imbalance(plan.labellings[0].codes, outcome) == pytest.approx(least)


def test_a_bound_that_is_met_is_a_proof_and_a_long_search_is_not():
    assert METHODS["greedy"].make(of_sizes([5000, *[1, 2, 3] * 100])).proved_best
    assert not METHODS["stratified"].make(portfolio(60)).proved_best


@pytest.mark.usefixtures("either_way")
def test_a_mean_is_over_the_folds_own_known_rows():
    values = [[50.0, np.nan], [1, 2, 3] * 9, [np.nan] * 20 + [4], [2, 9], [0, 1, 1], [7] * 6, [3, np.nan]]
    problem = of_values(values, folds=3)
    least = min(imbalance(parts[problem.groups], *problem.variables) for parts in every_partition(7, 3))
    assert imbalance(codes_of("stratified", problem), *problem.variables) == pytest.approx(least)


def test_row_wise_folds_of_a_sine_have_like_means():
    values = np.sin(np.arange(1, 101))
    for seed in SEEDS:
        codes = codes_of("stratified", of_values(values[:, None], seed=seed))
        assert np.std(np.bincount(codes, values) / np.bincount(codes), ddof=1) <= 0.00114


@pytest.mark.parametrize("folds", [2, 5, 20])
@pytest.mark.parametrize("kind", ["number", "class"])
def test_stratified_is_more_even_than_scikit_learn(kind, folds):
    problem = portfolio(150, kind, folds=folds)
    outcome, theirs = problem.variables[0], np.empty(len(problem.groups), int)
    strata = pd.qcut(outcome.values, 10, labels=False) if kind == "number" else outcome.codes
    for fold, (_, rows) in enumerate(StratifiedGroupKFold(folds).split(theirs, strata, problem.groups)):
        theirs[rows] = fold
    assert imbalance(codes_of("stratified", problem), outcome) <= imbalance(theirs, outcome) + 1e-12


@pytest.mark.parametrize(
    ("method", "problem"),
    [
        ("stratified", of_values(scatter(500).reshape(100, 5) ** 3)),
        ("stratified", portfolio(200)),
        ("stratified", portfolio(5000, "class")),
        ("greedy", of_sizes(range(1, 101))),
        ("greedy", of_sizes(range(1, 1001))),
        ("random", of_sizes(range(1, 101))),
    ],
)
def test_seeds_give_unrelated_plans(method, problem):
    plans = [group_parts(problem, codes_of(method, replace(problem, seed=seed))) for seed in range(3)]
    assert max(adjusted_rand_score(*pair) for pair in combinations(plans, 2)) < 0.15


def test_folds_hold_like_numbers_of_groups_where_that_is_free():
    problem = of_sizes([40] + [4] * 30 + [1] * 60 + [2] * 40, folds=3)
    codes = codes_of("greedy", problem)
    assert list(np.bincount(codes)) == [100] * 3
    assert np.ptp(np.bincount(group_parts(problem, codes))) <= 1


@pytest.mark.parametrize("size_by", ["rows", "groups", "weight"])
def test_size_is_counted_as_asked(size_by):
    problem = replace(portfolio(200), variables=(), size_by=size_by)
    weights = scatter(len(problem.groups)) * (problem.groups % 7)
    codes = codes_of("greedy", replace(problem, weights=weights))
    counted = {"rows": None, "groups": 1 / np.bincount(problem.groups)[problem.groups], "weight": weights}
    sizes = np.bincount(codes, counted[size_by])
    assert np.ptp(sizes) <= (0.01 if size_by == "weight" else 1.01)


def test_rates_are_balanced_per_unit_of_exposure():
    problem = portfolio(500)
    rates, exposure = problem.variables[0].values, scatter(len(problem.groups), 9) ** 4
    codes = codes_of("stratified", replace(problem, variables=(Numbers("rate", rates, exposure),)))
    assert np.ptp(np.bincount(codes, rates * exposure) / np.bincount(codes, exposure)) < 0.03 * rates.std()


def test_further_columns_are_balanced_too():
    problem = portfolio(600, "class")
    region = classes(problem.groups % 4)
    codes = codes_of("stratified", replace(problem, variables=(*problem.variables, region)))
    for variable in (*problem.variables, region):
        assert np.ptp(strata_by_part(codes, variable), axis=0).max() <= 2


def test_a_test_part_gets_its_share_of_every_class():
    problem = portfolio(800, "class", test_share=0.3, folds=4)
    counts = strata_by_part(codes_of("stratified", problem), *problem.variables)
    assert np.abs(counts - np.outer([0.175] * 4 + [0.3], counts.sum(axis=0))).max() < 2


def test_a_holdout_of_three_parts_validates_the_middle_one():
    plan = METHODS["holdout"].make(of_sizes([1, 2, 2] * 20, shares=(0.7, 0.2, 0.1)))
    assert plan.labellings[0].labels == ("train", "validate", "test")
    assert [(len(train), len(validate)) for train, validate in plan.splits()] == [(70, 20)]


@pytest.mark.parametrize("groups", [300, 30_000])
def test_new_groups_restore_the_balance_that_kept_ones_upset(groups):
    number = np.arange(groups)
    pinned = np.where((number < groups / 2) & (number % 2 == 0), number // 2 % 2, -1)
    problem = of_sizes([1] * groups, folds=3, pinned=pinned, variables=(classes(number % 2),))
    assert np.ptp(strata_by_part(codes_of("stratified", problem), *problem.variables)) == 0


def test_a_dominant_group_gets_a_fold_to_itself_among_many_groups():
    sizes = np.bincount(codes_of("greedy", of_sizes([180_000] + [1, 3] * 5000)))
    assert sorted(sizes) == [5000] * 4 + [180_000]


def test_many_classes_and_folds_need_no_table_of_groups_by_classes():
    outcome = classes((scatter(200_000) * 100).astype(int))
    problem = of_sizes([1] * 200_000, folds=100, variables=(outcome,))
    tracemalloc.start()
    codes = codes_of("stratified", problem)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000 * 100 * 8 / 2
    assert np.ptp(strata_by_part(codes, outcome), axis=0).max() == 1


def test_a_dominant_group_stays_out_of_the_test_part():
    for seed in SEEDS:
        problem = of_sizes([190] + [1, 2] * 270, test_share=0.2, seed=seed)
        plan = METHODS["greedy"].make(problem)
        codes = plan.labellings[0].codes
        assert codes[0] != problem.folds
        assert np.count_nonzero(codes == problem.folds) == pytest.approx(200, rel=0.06)
        assert not plan.proved_best
