from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from foldstudio.engine.methods import METHODS
from tests.engine.problems import codes_of, of_sizes, portfolio


def repeats_of(method, problem):
    return [labelling.codes for labelling in METHODS[method].make(problem).labellings]


@pytest.mark.parametrize(
    ("method", "problem"),
    [
        ("greedy", of_sizes([1] * 4, folds=2, repeats=3)),
        ("random", of_sizes([1] * 4, folds=2, repeats=3)),
        ("greedy", of_sizes([1] * 30, repeats=10, test_share=0.2)),
        ("stratified", portfolio(14, repeats=4)),
    ],
)
def test_repeats_are_different_plans(method, problem):
    repeats = repeats_of(method, problem)
    assert len(repeats) == problem.repeats
    assert all(adjusted_rand_score(*pair) < 1 for pair in combinations(repeats, 2))


def test_a_repeat_does_not_take_a_bad_plan_just_to_differ():
    for codes in repeats_of("greedy", of_sizes([10, 10, 1, 1], folds=2, repeats=5)):
        assert list(np.bincount(codes)) == [11, 11]


@pytest.mark.parametrize("method", ["stratified", "random"])
def test_asking_for_repeats_leaves_the_first_plan_as_it_was(method):
    first = repeats_of(method, portfolio(200, "class", repeats=3))[0]
    assert np.array_equal(first, codes_of(method, portfolio(200, "class")))
