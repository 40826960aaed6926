"""The same data and settings give these very folds on every machine.

A change to the search may change them. That belongs in the changelog, since users' folds change with them.
"""

import hashlib
from dataclasses import replace

import numpy as np
import pytest

from foldstudio.engine.methods import METHODS
from tests.engine.problems import codes_of, of_sizes, portfolio, scatter


def dated(problem):
    return replace(problem, times=(scatter(len(problem.groups)) * 50).astype(int))


def exposed(problem):
    weights = scatter(len(problem.groups), 7)
    outcome = replace(problem.variables[0], exposure=weights)
    return replace(problem, weights=weights, size_by="weight", variables=(outcome,))


CASES = {
    "sizes": ("greedy", of_sizes(range(1, 60)), "194ae39fa04f"),
    "classes": ("stratified", portfolio(300, "class", seed=2), "55ef81140d7c"),
    "numbers": ("stratified", portfolio(80, folds=10), "3fd43e84b5f0"),
    "many groups": ("stratified", portfolio(12_000), "90476c585c85"),
    "exposure": ("stratified", exposed(portfolio(200)), "8c4a540f3d3e"),
    "repeats": ("stratified", portfolio(100, "class", repeats=2, test_share=0.2), "f338a7ca7da1"),
    "random": ("random", of_sizes(range(1, 60), test_share=0.2), "0f70d92ec58b"),
    "holdout": ("holdout", portfolio(150, shares=(0.7, 0.15, 0.15)), "c9bd23503227"),
    "time": ("time", dated(portfolio(150, gap=1, new_groups=True)), "ed8bd1687376"),
}


def digest(plan):
    codes = np.concatenate([labelling.codes for labelling in plan.labellings])
    return hashlib.sha256(codes.astype("<i4").tobytes()).hexdigest()[:12]


@pytest.mark.parametrize(("method", "problem", "expected"), CASES.values(), ids=CASES)
def test_folds_are_as_recorded(method, problem, expected):
    assert digest(METHODS[method].make(problem)) == expected


def test_a_small_plan_is_as_recorded():
    assert "".join(map(str, codes_of("greedy", of_sizes([4, 3, 3, 2, 2, 1, 1, 1], folds=4)))) == "00001112223333201"
