"""The arithmetic that makes folds the same on every machine."""

from dataclasses import replace

import numpy as np
import pytest

from foldstudio.engine import reproducible as exact
from foldstudio.engine.reproducible import stable_order
from foldstudio.engine.search import exchanges
from tests.engine.problems import codes_of, portfolio, scatter


def test_a_reproducible_sum_is_accurate_and_free_of_order():
    values = scatter(10_000) ** -3
    assert exact.reproducible_sum(values) == exact.reproducible_sum(np.sort(values)) == pytest.approx(values.sum())


def test_stable_order_is_a_stable_argsort():
    keys = (scatter(5000) * 4).astype(np.int64) * (2**32 // 3)
    assert np.array_equal(stable_order(keys), np.argsort(keys, kind="stable"))


@pytest.mark.parametrize("problem", [portfolio(30, "class", folds=10), portfolio(2000, test_share=0.1)])
def test_no_matrix_product_of_the_search_can_round(problem, monkeypatch):
    headroom = []

    def checked_products(left, right):
        assert not (left % 1).any() and not (right % 1).any()
        headroom.append(2.0 ** (np.finfo(left.dtype).nmant + 1) - (np.abs(left) @ np.abs(right)).max())
        return exact.products(left, right)

    monkeypatch.setattr(exchanges, "products", checked_products)
    codes_of("stratified", replace(problem, size_by="weight", weights=scatter(len(problem.groups)) ** -2))
    assert min(headroom) > 0
