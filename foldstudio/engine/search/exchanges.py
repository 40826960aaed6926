"""The search's one move: two parts exchange a few items, the best of thousands of ways, by a matrix product."""

from functools import cache
from itertools import chain, combinations, islice

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.exact_sums import products
from foldstudio.engine.search.cost import Goal
from foldstudio.engine.search.tallies import GROUPS, SIZE

# This many of a pair's best exchanges are kept as candidates, and up to this many of them are made together.
_CANDIDATES, _MOST_COMBINED = 32, 8


@cache
def bundles_of(items: int, most: int) -> Floats:
    """Up to `most` subsets of some items, as rows of 0 and 1: the smallest there are, the empty one last."""
    subsets = chain.from_iterable(combinations(range(items), size) for size in range(items + 1))
    chosen = list(islice(subsets, most))
    table = np.zeros((len(chosen), items))
    for row, subset in zip(table[::-1], chosen, strict=True):
        row[list(subset)] = 1
    return table


def best_exchanges(
    goal: Goal, offers: Floats, totals: Floats, parts: Ints, bundles: Floats, forced: Bools, level_groups: bool
) -> Floats:
    """Chooses the items that each side of each pair should hand over, as 0 or 1 by side, pair and item.

    `offers` holds the items' vectors by side, pair and item; `totals` and `parts` go by side and pair.
    Side 0 of a `forced` pair hands over its first item.
    """
    # Combining exchanges pays only among a number's many cuts. Its longer sums need shorter vectors to stay exact.
    combines = bool(goal.columns.ratios)
    scales, ideal = _ideal_transfers(goal, totals, parts, level_groups)
    offers_in_units, ideal = _in_whole_units(offers * scales[:, None], ideal, bundles, 2**23 if combines else 2**24)
    vectors = _bundle_vectors(offers_in_units, bundles)
    distances = _distances(vectors, ideal)
    could_lack = _rule_out_lacks(distances, goal, offers, totals, bundles)
    distances[forced[:, None] & (bundles[:, 0] == 0)] = np.inf
    # Exchanges that are safe one by one could together leave a part lacking.
    if could_lack or not combines:
        best: Ints = np.array(np.divmod(distances.reshape(len(ideal), -1).argmin(axis=1), len(bundles)))
        return bundles[best]
    return _combine_best(distances, vectors, ideal, bundles)


def _combine_best(distances: Floats, vectors: Floats, ideal: Floats, bundles: Floats) -> Floats:
    """Makes each pair's best exchange, then adds others that share no item with it, for as long as they gain."""
    pairs = np.arange(len(ideal))
    by_pair = pairs[:, None]
    answers = distances.argmin(axis=2)
    reached = distances[by_pair, np.arange(len(bundles)), answers]
    given = np.argsort(reached, axis=1, kind="stable")[:, :_CANDIDATES]
    taken = answers[by_pair, given]
    transfers = vectors[0, by_pair, given] - vectors[1, by_pair, taken]
    items = np.concatenate([bundles[given], bundles[taken]], axis=2)
    # What each candidate adds to the squared distance, alone and on top of each other candidate.
    changes = reached[by_pair, given] - np.square(ideal).sum(axis=1, keepdims=True)
    interactions = 2 * products(transfers, transfers.swapaxes(1, 2))
    interactions[products(items, items.swapaxes(1, 2)) > 0] = np.inf
    # Two exchanges can gain together where each alone would lose, so the first is chosen with its best partner.
    best = (changes + np.minimum((changes[:, None] + interactions).min(axis=2), 0)).argmin(axis=1)
    gains = np.ones(len(ideal), bool)
    chosen = np.zeros_like(changes)
    for _ in range(_MOST_COMBINED):
        chosen[pairs[gains], best[gains]] = 1
        changes += interactions[pairs, best]
        best = changes.argmin(axis=1)
        gains &= changes[pairs, best] < 0
        if not gains.any():
            break
    handed: Floats = (chosen[:, None] @ items).reshape(len(ideal), 2, -1).swapaxes(0, 1)
    return handed


def _ideal_transfers(goal: Goal, totals: Floats, parts: Ints, level_groups: bool) -> tuple[Floats, Floats]:
    """Scales that turn cost into squared distance, and on them the best net transfer from side 0 to side 1."""
    curves, slopes = goal.parabolas(totals, parts)
    if level_groups:
        # Weighted to count for less than one unit of size, so that it only breaks ties.
        surplus = totals[..., GROUPS] - goal.fair[parts, GROUPS]
        curves[..., GROUPS] = curves[..., SIZE] / (16 * (4 + np.abs(surplus[0] - surplus[1])))
        slopes[..., GROUPS] = curves[..., GROUPS] * surplus
    scales = np.sqrt(curves[0] + curves[1])
    return scales, (slopes[0] - slopes[1]) / np.where(scales > 0, scales, 1)


def _in_whole_units(offers: Floats, ideal: Floats, bundles: Floats, length: int) -> tuple[Floats, Floats]:
    """Rounds to a unit in which no bundle or ideal is much over `length`, so that later sums stay under 2**53."""
    longest = max(np.abs(offers).max() * bundles[0].sum(), np.abs(ideal).max()) * np.sqrt(ideal.shape[1])
    zoom = length / longest if longest else 1
    return np.rint(offers * zoom), np.rint(ideal * zoom)


def _bundle_vectors(offers: Floats, bundles: Floats) -> Floats:
    """Adds up the items of each bundle, by side, pair and bundle."""
    if len(bundles) == bundles.shape[1] + 1:
        # Single items need no adding up.
        return np.concatenate([offers[:, :, ::-1], np.zeros_like(offers[:, :, :1])], axis=2)
    return products(offers.swapaxes(2, 3), bundles.T).swapaxes(2, 3)


def _distances(vectors: Floats, ideal: Floats) -> Floats:
    """For each pair, the squared distance of (one bundle given - one bundle taken) from the ideal."""
    given, taken = vectors[0] - ideal[:, None], vectors[1]
    distances = products(given, np.multiply(taken.swapaxes(1, 2), -2, order="C"))
    distances += np.einsum("pbc,pbc->pb", given, given)[:, :, None]
    distances += np.einsum("pbc,pbc->pb", taken, taken)[:, None]
    return distances


def _rule_out_lacks(distances: Floats, goal: Goal, offers: Floats, totals: Floats, bundles: Floats) -> bool:
    """Keeps only the exchanges that leave each pair lacking as little as it can. Tells whether any could lack."""
    needed, held = offers[..., goal.needs], totals[..., goal.needs]
    at_risk = (np.minimum(needed.sum(axis=2), needed.max(axis=2) * bundles[0].sum()) >= held).any(axis=(0, 1))
    if not at_risk.any():
        return False
    given = products(needed[..., at_risk].swapaxes(2, 3), bundles.T)
    # A side lacks a thing if it gives all that it has and takes none. Such small counts are exact in float32.
    gives_all = (given == held[..., at_risk, None]) * goal.need_weights[at_risk, None].astype(np.float32)
    gives_none = given == 0
    first = np.concatenate([gives_all[0], gives_none[0]], axis=1)
    second = np.concatenate([gives_none[1], gives_all[1]], axis=1)
    lacks = products(first.swapaxes(1, 2), second)
    np.putmask(distances, lacks > lacks.min(axis=(1, 2), keepdims=True), np.inf)
    return True
