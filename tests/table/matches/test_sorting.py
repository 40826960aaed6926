from itertools import combinations

import numpy as np
import pytest

from foldstudio.table.matches.blocking import pairs_sharing, sorted_with_order


@pytest.mark.parametrize("step", [1, 2**47, 2**48, 2**56])
def test_keys_of_any_size_are_sorted_stably(step):
    keys = np.maximum(np.random.default_rng(0).integers(-1, 100, 300) * step, -1)
    in_order, order = sorted_with_order(keys)
    assert order.tolist() == np.argsort(keys, kind="stable").tolist()
    assert in_order.tolist() == sorted(keys)


@pytest.mark.parametrize("count", [0, 1, 2, 60])
def test_every_two_places_with_one_key_are_a_pair(count):
    keys = np.random.default_rng(0).integers(-1, 1 + count // 3, count)
    expected = [(one, other) for one, other in combinations(range(count), 2) if keys[one] == keys[other] >= 0]
    assert sorted(map(tuple, pairs_sharing(keys, 10_000).T)) == expected
