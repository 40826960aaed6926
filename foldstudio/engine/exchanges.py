"""The search's one move: two parts exchange a few items, the best of thousands of ways, by a matrix product."""

from functools import cache
from itertools import chain, combinations, islice

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.exact import products
from foldstudio.engine.goal import Goal
from foldstudio.engine.tallies import GROUPS, SIZE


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
) -> Ints:
    """The bundle that each side of each pair should hand over.

    `offers` holds the items' vectors by side, pair and item; `totals` and `parts` go by side and pair.
    Side 0 of a `forced` pair hands over its first item.
    """
    scales, ideal = _ideal_transfers(goal, totals, parts, level_groups)
    distances = _distances(offers * scales[:, None], ideal, bundles)
    _rule_out_lacks(distances, goal, offers, totals, bundles)
    distances[forced[:, None] & (bundles[:, 0] == 0)] = np.inf
    return np.array(np.divmod(distances.reshape(len(ideal), -1).argmin(axis=1), len(bundles)))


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


def _distances(offers: Floats, ideal: Floats, bundles: Floats) -> Floats:
    """For each pair, the squared distance of (one bundle given - one bundle taken) from the ideal."""
    width = ideal.shape[1]
    # Given, taken and ideal each stay near or under 2**24 in length, so every sum stays under 2**53 and is exact.
    longest = max(np.abs(offers).max() * bundles[0].sum(), np.abs(ideal).max()) * np.sqrt(width)
    zoom = 2**24 / longest if longest else 1
    sides = np.ones((2, len(ideal), width + 2, len(bundles)))
    given, taken = vectors = sides[:, :, :width]
    whole = np.rint(offers * zoom).swapaxes(2, 3)
    if len(bundles) == bundles.shape[1] + 1:
        # Single items need no adding up.
        vectors[..., :-1], vectors[..., -1] = whole[..., ::-1], 0
    else:
        vectors[:] = products(whole, bundles.T)
    given -= np.rint(ideal * zoom)[..., None]
    sides[0, :, -2], sides[1, :, -1] = np.einsum("spcb,spcb->spb", vectors, vectors)
    taken *= -2
    return products(sides[0].swapaxes(1, 2), sides[1])


def _rule_out_lacks(distances: Floats, goal: Goal, offers: Floats, totals: Floats, bundles: Floats) -> None:
    """Keeps only the exchanges that leave each pair lacking as little as it can."""
    needed, held = offers[..., goal.needs], totals[..., goal.needs]
    at_risk = (np.minimum(needed.sum(axis=2), needed.max(axis=2) * bundles[0].sum()) >= held).any(axis=(0, 1))
    if not at_risk.any():
        return
    given = products(needed[..., at_risk].swapaxes(2, 3), bundles.T)
    # A side lacks a thing if it gives all that it has and takes none. Such small counts are exact in float32.
    gives_all = (given == held[..., at_risk, None]) * goal.need_weights[at_risk, None].astype(np.float32)
    gives_none = given == 0
    first = np.concatenate([gives_all[0], gives_none[0]], axis=1)
    second = np.concatenate([gives_none[1], gives_all[1]], axis=1)
    lacks = products(first.swapaxes(1, 2), second)
    np.putmask(distances, lacks > lacks.min(axis=(1, 2), keepdims=True), np.inf)
