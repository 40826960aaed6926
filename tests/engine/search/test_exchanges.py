"""A chain of exchanges finds gains that no single exchange has, and moves no item twice."""

import numpy as np

from foldstudio.engine.search.exchanges import _best_chains, _distances, _subset_vectors, smallest_subsets


def distance_after_chain(offers, ideal):
    """The chain's hand-over, its squared distance from the ideal transfer, and that of the best single exchange."""
    offers, ideal = np.array(offers, float)[:, None], np.array([ideal], float)
    subsets = smallest_subsets(offers.shape[2], offers.shape[2] + 1)
    vectors = _subset_vectors(offers, subsets)
    distances = _distances(vectors, ideal)
    handed = _best_chains(distances, vectors, ideal, subsets)[:, 0]
    transfer = handed[0] @ offers[0, 0] - handed[1] @ offers[1, 0]
    return handed, np.square(transfer - ideal).sum(), distances.min()


def test_two_exchanges_that_each_lose_are_made_together():
    # Either swap upsets the first column by 10, and together they cancel there.
    offers = [[[110, 3], [490, 3]], [[100, 0], [500, 0]]]
    handed, distance, best_single = distance_after_chain(offers, [0, 6])
    assert (handed.tolist(), distance, best_single) == ([[1, 1], [1, 1]], 0, 36)


def test_chains_move_no_item_twice_are_never_worse_and_usually_better():
    random, wins = np.random.default_rng(0), 0
    for _ in range(20):
        offers, ideal = random.integers(-9, 10, (2, 50, 12)), random.integers(-15, 16, 12)
        handed, distance, best_single = distance_after_chain(offers, ideal)
        assert set(handed.ravel()) == {0, 1}
        assert distance <= best_single
        wins += distance < best_single
    assert wins >= 15
