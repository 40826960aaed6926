"""A first assignment: the bulkiest groups are placed one by one, and the rest are dealt."""

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.random_stream import KEY_BITS, Chance, sort_keys, stable_order
from foldstudio.engine.search.cost import Goal
from foldstudio.engine.search.dealing import deal, rooms
from foldstudio.engine.search.tallies import SIZE, Tallies

_PLACED, _PLACED_PER_PART = 200, 4
# In sort keys 2**23 is a doubling, so this is about 5%.
_JITTER_BITS = 19


def first_assignment(
    tallies: Tallies, goal: Goal, pinned: Ints, open_parts: int, chance: Chance
) -> tuple[Ints, Ints, Ints]:
    """Each group's part; then the groups that were placed, and those that were dealt, in their order."""
    parts = pinned.copy()
    free = np.flatnonzero(pinned < 0)
    bulky, others = _split_by_bulk(tallies, free, _PLACED + _PLACED_PER_PART * open_parts)
    sets = pinned.copy()
    sets[bulky] = len(goal.shares) + np.arange(len(bulky))
    vectors = tallies.vectors(sets, len(goal.shares) + len(bulky))
    held, vectors = vectors[:open_parts], vectors[len(goal.shares) :]
    parts[bulky] = _place(vectors, held, goal, chance)
    sizes = held[:, SIZE] + np.bincount(parts[bulky], vectors[:, SIZE], open_parts)
    pack = _like_with_like(tallies, others, chance)
    parts[pack] = deal(len(pack), rooms(sizes, goal.shares[:open_parts], tallies.sizes[others].sum()), chance)
    return parts, bulky, pack


def _split_by_bulk(tallies: Tallies, groups: Ints, most: int) -> tuple[Ints, Ints]:
    """The bulkiest groups and the others. Like groups stay on one side."""
    if len(groups) <= most:
        return groups, groups[:0]
    bulks = (tallies.signatures + tallies.pulls)[groups]
    is_bulky = bulks > np.sort(bulks)[-most - 1]
    return groups[is_bulky], groups[~is_bulky]


def _place(vectors: Floats, held: Floats, goal: Goal, chance: Chance) -> Ints:
    """A part for each vector: the longest first, give or take, each to the part that has least like it."""
    scales = np.sqrt(goal.parabolas(goal.fair[0], np.array(0))[0])
    reach = (np.abs(vectors).sum(axis=0) + np.abs(held).sum(axis=0)) * scales
    # No total passes 2**25 in length, so the products below are exact.
    scales *= 2**25 / np.sqrt(len(scales)) / (reach.max() or 1)
    vectors, held = np.rint(vectors * scales), np.rint(held * scales)
    lengths = np.square(vectors).sum(axis=1)
    shares = goal.shares[: len(held)]
    parts = np.empty(len(vectors), np.int64)
    for one in stable_order(sort_keys(lengths * (1 + chance.fractions(len(lengths)))))[::-1]:
        parts[one] = part = ((held @ vectors[one] + lengths[one] / 2) / shares).argmin()
        held[part] += vectors[one]
    return parts


def _like_with_like(tallies: Tallies, groups: Ints, chance: Chance) -> Ints:
    """The groups from small to large, give or take, with like ones side by side in a random order."""
    groups = chance.shuffled(groups)
    keys = sort_keys(tallies.signatures[groups])
    # The jitter is a seeded hash of the key, so it parts no equals.
    keys += (keys * (chance.keys(1) | 1) & (2**KEY_BITS - 1)) >> (KEY_BITS - _JITTER_BITS)
    return groups[stable_order(keys)]
