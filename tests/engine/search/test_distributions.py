"""Stratified parts are alike in a number's whole distribution, by yardsticks that the search does not use."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from foldstudio.base.variables import Numbers
from tests.benchmarks.likeness import SHAPES, draw, likeness
from tests.engine.problems import classes, codes_of, of_values, problem_of


def drawn_problem(shape, group_count=400, seed=0, **settings):
    groups, values = draw(shape, group_count, seed)
    return problem_of(groups, group_count, seed=seed, variables=(Numbers("y", values),), **settings), values


def assert_no_worse_than_random(problem, codes, values, shares=None):
    """Compares with the median of 15 random assignments of the groups that are free to move."""
    random, tries = np.random.default_rng(0), []
    for _ in range(15):
        parts = random.choice(codes.max() + 1, problem.group_count, p=shares)
        if problem.pinned is not None:
            parts = np.where(problem.pinned >= 0, problem.pinned, parts)
        tries.append(likeness(values, parts[problem.groups], shares))
    ratios = likeness(values, codes, shares) / pd.DataFrame(tries).median()
    assert (ratios <= 1).all(), ratios


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("group_count", "folds", "seed"), [(100, 3, 1), (250, 5, 2), (600, 10, 3), (1500, 5, 4)])
def test_no_yardstick_is_worse_than_for_typical_random_folds(shape, group_count, folds, seed):
    problem, values = drawn_problem(shape, group_count, seed, folds=folds)
    assert_no_worse_than_random(problem, codes_of("stratified", problem), values)


@pytest.mark.parametrize("shape", ["zero-heavy", "Pareto"])
class TestEveryKindOfPlan:
    def test_the_lower_tail(self, shape):
        problem, values = drawn_problem(shape)
        problem = replace(problem, variables=(Numbers("y", -values),))
        assert_no_worse_than_random(problem, codes_of("stratified", problem), values)

    def test_a_holdout(self, shape):
        problem, values = drawn_problem(shape, shares=(0.6, 0.25, 0.15))
        assert_no_worse_than_random(problem, codes_of("holdout", problem), values, problem.shares)

    def test_a_test_part(self, shape):
        problem, values = drawn_problem(shape, folds=4, test_share=0.3)
        assert_no_worse_than_random(problem, codes_of("stratified", problem), values, (0.175,) * 4 + (0.3,))

    def test_kept_folds(self, shape):
        number = np.arange(400)
        problem, values = drawn_problem(shape, pinned=np.where(number < 200, number % 5, -1))
        assert_no_worse_than_random(problem, codes_of("stratified", problem), values)

    def test_a_further_column(self, shape):
        problem, values = drawn_problem(shape)
        problem = replace(problem, variables=(classes(np.arange(len(values)) % 7 == 0), *problem.variables))
        assert_no_worse_than_random(problem, codes_of("stratified", problem), values)

    def test_both_the_totals_and_the_rates(self, shape):
        problem, totals = drawn_problem(shape)
        exposure = np.random.default_rng(1).lognormal(0, 1, 400)[problem.groups]
        rates = Numbers("y", totals / exposure, exposure)
        codes = codes_of("stratified", replace(problem, variables=(rates,), weights=exposure, size_by="weight"))
        assert_no_worse_than_random(problem, codes, totals)
        for values in (totals, rates.values):
            assert np.ptp(np.bincount(codes, values > np.sort(values)[-51])) <= 4


@pytest.mark.parametrize("seed", range(3))
def test_a_giant_value_does_not_strip_its_fold_of_other_large_ones(seed):
    problem, values = drawn_problem("zero-heavy", 1000, seed)
    values[np.argmax(values)] = values.sum() / 2
    codes = codes_of("stratified", problem)
    assert np.ptp(np.bincount(codes, values > np.sort(values)[-101])) <= 3


def test_a_dominant_group_does_not_bend_the_other_folds():
    groups, values = draw("lognormal", 400, seed=5)
    dominant = np.random.default_rng(5).lognormal(0.5, 1.4, len(values))
    problem = of_values([dominant, *np.split(values, np.flatnonzero(np.diff(groups)) + 1)])
    codes = codes_of("stratified", problem)
    others = codes != codes[0]
    assert likeness(problem.variables[0].values[others], codes[others])["KS"] < 0.02


def test_every_fold_gets_a_row_with_a_value():
    codes = codes_of("stratified", of_values([[1], [2], [900], *[[np.nan] * 5] * 20], folds=3))
    assert sorted(codes[:3]) == [0, 1, 2]


@pytest.mark.parametrize("settings", [{}, {"test_share": 0.2}, {"repeats": 2}])
def test_a_fold_that_one_group_overfills_still_gets_large_values(settings):
    groups, values = draw("lognormal", 400, seed=6)
    # The large group's own values are all small, so its fold can only get large ones from other groups.
    dominant = values[values < np.quantile(values, 0.9)][: len(values) // 2]
    problem = of_values([dominant, *np.split(values, np.flatnonzero(np.diff(groups)) + 1)], **settings)
    codes = codes_of("stratified", problem)
    is_large = problem.variables[0].values > np.quantile(values, 0.9)
    in_its_fold = codes == codes[0]
    assert is_large[in_its_fold].mean() > 0.25 * is_large.mean()
    assert in_its_fold.sum() < 1.25 * len(dominant)
