"""Chooses the local search's move, in which two parts exchange subsets of their items.

Under a quadratic model of the cost, the best exchange is the one whose net transfer is nearest to an ideal vector. One
matrix product gives that distance for thousands of exchanges.
"""

from functools import cache
from itertools import chain, combinations, islice

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.reproducible import products
from foldstudio.engine.search.cost import Objective
from foldstudio.engine.search.tallies import GROUPS, SIZE

# This many of a pair's best exchanges are the candidates from which chains are built.
CANDIDATES = 64
# A chain has a link for this many of the items that a side offers, but no fewer links than the second number.
_ITEMS_PER_LINK, _FEWEST_LINKS = 8, 5
# Added for each item that two links share, which rules that chain out.
_CLASH = 2.0**100


@cache
def smallest_subsets(items: int, most: int) -> Floats:
    """Return the `most` smallest subsets of `items` items as rows of 0 and 1, with the empty subset last."""
    subsets = chain.from_iterable(combinations(range(items), size) for size in range(items + 1))
    chosen = list(islice(subsets, most))
    table = np.zeros((len(chosen), items))
    for row, subset in zip(table[::-1], chosen, strict=True):
        row[list(subset)] = 1
    return table


def is_chained(objective: Objective) -> bool:
    """Tell whether a pair makes a chain of exchanges in a step. That pays only among the many cuts of a number."""
    return bool(objective.columns.ratios)


def best_exchanges(
    objective: Objective, offers: Floats, totals: Floats, parts: Ints, subsets: Floats, forced: Bools, even_counts: bool
) -> Floats:
    """Choose the items that each side of each pair of parts hands over, as 0 or 1 by side, pair and item.

    `offers` holds the items' vectors by side, pair and item. `totals` and `parts` are indexed by side and pair. Side 0
    of a `forced` pair must hand over its first item.
    """
    chained = is_chained(objective)
    scales, ideal = _ideal_transfers(objective, totals, parts, even_counts)
    # A chain's longer sums need shorter vectors to stay exact.
    offers_in_units, ideal = _rounded_to_integers(offers * scales[:, None], ideal, subsets, 2**23 if chained else 2**24)
    vectors = _subset_vectors(offers_in_units, subsets)
    distances = _distances(vectors, ideal)
    could_violate = _rule_out_violations(distances, objective, offers, totals, subsets)
    distances[forced[:, None] & (subsets[:, 0] == 0)] = np.inf
    # Exchanges that are safe one by one could together leave a part without a required class.
    if could_violate or not chained:
        best: Ints = np.array(np.divmod(distances.reshape(len(ideal), -1).argmin(axis=1), len(subsets)))
        return subsets[best]
    return _best_chains(distances, vectors, ideal, subsets)


def _best_chains(distances: Floats, vectors: Floats, ideal: Floats, subsets: Floats) -> Floats:
    """Build a chain of exchanges that share no item from each of a pair's best ones, and choose the best chain.

    A chain grows greedily, and may lose on the way, as in Kernighan and Lin's method: two exchanges that each upset the
    sizes can gain together. It is cut where it has gained most.
    """
    pairs = np.arange(len(ideal))
    by_pair = pairs[:, None]
    answers = distances.argmin(axis=2)
    reached = distances[by_pair, np.arange(len(subsets)), answers]
    given = np.argsort(reached, axis=1, kind="stable")[:, :CANDIDATES]
    taken = answers[by_pair, given]
    transfers = vectors[0, by_pair, given] - vectors[1, by_pair, taken]
    items = np.concatenate([subsets[given], subsets[taken]], axis=2)
    # What each candidate adds to the squared distance, alone and on top of each other candidate.
    alone = reached[by_pair, given] - np.square(ideal).sum(axis=1, keepdims=True)
    interactions = products(transfers, 2 * transfers.swapaxes(1, 2))
    interactions += _CLASH * products(items, items.swapaxes(1, 2))
    chains = np.arange(given.shape[1])
    links, changes = [np.tile(chains, (len(ideal), 1))], [alone]
    further = alone[:, None]
    for _ in range(max(subsets.shape[1] // _ITEMS_PER_LINK, _FEWEST_LINKS) - 1):
        further = further + interactions[by_pair, links[-1]]
        links.append(further.argmin(axis=2))
        changes.append(changes[-1] + further[by_pair, chains, links[-1]])
    last, chain = np.divmod(np.hstack(changes).argmin(axis=1), len(chains))
    is_made = np.arange(len(links)) <= last[:, None]
    handed: Floats = is_made[:, None] @ items[by_pair, np.stack(links, axis=2)[pairs, chain]]
    return handed.reshape(len(ideal), 2, -1).swapaxes(0, 1)


def _ideal_transfers(objective: Objective, totals: Floats, parts: Ints, even_counts: bool) -> tuple[Floats, Floats]:
    """Return column scales that turn cost into squared distance, and the best scaled transfer from side 0 to 1."""
    curvatures, slopes = objective.quadratic_model(totals, parts)
    if even_counts:
        # Weighted to count for less than one unit of size, so that it only breaks ties.
        surplus = totals[..., GROUPS] - objective.targets[parts, GROUPS]
        curvatures[..., GROUPS] = curvatures[..., SIZE] / (16 * (4 + np.abs(surplus[0] - surplus[1])))
        slopes[..., GROUPS] = curvatures[..., GROUPS] * surplus
    scales = np.sqrt(curvatures[0] + curvatures[1])
    return scales, (slopes[0] - slopes[1]) / np.where(scales > 0, scales, 1)


def _rounded_to_integers(offers: Floats, ideal: Floats, subsets: Floats, length: int) -> tuple[Floats, Floats]:
    """Scale and round the vectors so that no subset or ideal is much over `length`, which keeps later sums exact."""
    longest = max(np.abs(offers).max() * subsets[0].sum(), np.abs(ideal).max()) * np.sqrt(ideal.shape[1])
    zoom = length / longest if longest else 1
    return np.rint(offers * zoom), np.rint(ideal * zoom)


def _subset_vectors(offers: Floats, subsets: Floats) -> Floats:
    """Add up the vectors of the items in each subset. The result is indexed by side, pair and subset."""
    if len(subsets) == subsets.shape[1] + 1:
        # Single items need no adding up.
        return np.concatenate([offers[:, :, ::-1], np.zeros_like(offers[:, :, :1])], axis=2)
    return products(offers.swapaxes(2, 3), subsets.T).swapaxes(2, 3)


def _distances(vectors: Floats, ideal: Floats) -> Floats:
    """Return the squared distance from the ideal transfer for each pair, subset given and subset taken."""
    given, taken = vectors[0] - ideal[:, None], vectors[1]
    pairs, subsets, width = given.shape
    # Two more columns carry the squared lengths, which saves two passes over the far larger result.
    left, right = np.ones((pairs, subsets, width + 2)), np.ones((pairs, width + 2, subsets))
    left[..., :width], left[..., -2] = given, np.einsum("pbc,pbc->pb", given, given)
    right[:, :width], right[:, -1] = -2 * taken.swapaxes(1, 2), np.einsum("pbc,pbc->pb", taken, taken)
    return products(left, right)


def _rule_out_violations(
    distances: Floats, objective: Objective, offers: Floats, totals: Floats, subsets: Floats
) -> bool:
    """Set to infinity the distance of each exchange that leaves more violations than its pair must have.

    Return whether any exchange could leave a part with no group, or with no row of a required class.
    """
    needed, held = offers[..., objective.required], totals[..., objective.required]
    at_risk = (np.minimum(needed.sum(axis=2), needed.max(axis=2) * subsets[0].sum()) >= held).any(axis=(0, 1))
    if not at_risk.any():
        return False
    given = products(needed[..., at_risk].swapaxes(2, 3), subsets.T)
    # A side lacks a thing if it gives all that it has and takes none. Such small counts are exact in float32.
    gives_all = (given == held[..., at_risk, None]) * objective.violation_weights[at_risk, None].astype(np.float32)
    gives_none = given == 0
    first = np.concatenate([gives_all[0], gives_none[0]], axis=1)
    second = np.concatenate([gives_none[1], gives_all[1]], axis=1)
    violations = products(first.swapaxes(1, 2), second)
    np.putmask(distances, violations > violations.min(axis=(1, 2), keepdims=True), np.inf)
    return True
