"""Builds the search's starting point: the largest groups are placed greedily, and the rest are sorted and dealt."""

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.random_stream import KEY_BITS, RandomStream, sort_keys, stable_order
from foldstudio.engine.search.cost import Objective
from foldstudio.engine.search.dealing import capacities, deal
from foldstudio.engine.search.tallies import SIZE, Tallies

_PLACED, _PLACED_PER_PART = 200, 4
# In sort keys 2**23 is a doubling, so this is about 5%.
_JITTER_BITS = 19


def first_assignment(
    tallies: Tallies, objective: Objective, pinned: Ints, open_parts: int, rng: RandomStream
) -> tuple[Ints, Ints, Ints]:
    """Return each group's starting part, the groups placed greedily, and the other groups in the order dealt."""
    parts = pinned.copy()
    free = np.flatnonzero(pinned < 0)
    largest, others = _split_off_largest(tallies, free, _PLACED + _PLACED_PER_PART * open_parts)
    sets = pinned.copy()
    sets[largest] = len(objective.shares) + np.arange(len(largest))
    vectors = tallies.vectors(sets, len(objective.shares) + len(largest))
    held, vectors = vectors[:open_parts], vectors[len(objective.shares) :]
    parts[largest] = _place_greedily(vectors, held, objective, rng)
    sizes = held[:, SIZE] + np.bincount(parts[largest], vectors[:, SIZE], open_parts)
    to_deal = _sort_by_similarity(tallies, others, rng)
    parts[to_deal] = deal(
        len(to_deal), capacities(sizes, objective.shares[:open_parts], tallies.sizes[others].sum()), rng
    )
    return parts, largest, to_deal


def _split_off_largest(tallies: Tallies, groups: Ints, most: int) -> tuple[Ints, Ints]:
    """Split the groups into at most `most` that affect balance most, and the rest. Tied groups stay together."""
    if len(groups) <= most:
        return groups, groups[:0]
    magnitudes = (tallies.signatures + tallies.influences)[groups]
    is_large = magnitudes > np.sort(magnitudes)[-most - 1]
    return groups[is_large], groups[~is_large]


def _place_greedily(vectors: Floats, held: Floats, objective: Objective, rng: RandomStream) -> Ints:
    """Choose a part for each vector by a randomised longest-first greedy rule (LPT, extended to vectors).

    Each vector goes to the part whose squared length, relative to its share, it increases least.
    """
    scales = np.sqrt(objective.quadratic_model(objective.targets[0], np.array(0))[0])
    reach = (np.abs(vectors).sum(axis=0) + np.abs(held).sum(axis=0)) * scales
    # No total passes 2**25 in length, so the products below are exact.
    scales *= 2**25 / np.sqrt(len(scales)) / (reach.max() or 1)
    vectors, held = np.rint(vectors * scales), np.rint(held * scales)
    lengths = np.square(vectors).sum(axis=1)
    shares = objective.shares[: len(held)]
    parts = np.empty(len(vectors), np.int64)
    for one in stable_order(sort_keys(lengths * (1 + rng.fractions(len(lengths)))))[::-1]:
        parts[one] = part = ((held @ vectors[one] + lengths[one] / 2) / shares).argmin()
        held[part] += vectors[one]
    return parts


def _sort_by_similarity(tallies: Tallies, groups: Ints, rng: RandomStream) -> Ints:
    """Sort groups roughly from small to large, so that groups with equal contents are adjacent, in random order."""
    groups = rng.shuffled(groups)
    keys = sort_keys(tallies.signatures[groups])
    # The jitter is a seeded hash of the key, so it parts no equals.
    keys += (keys * (rng.keys(1) | 1) & (2**KEY_BITS - 1)) >> (KEY_BITS - _JITTER_BITS)
    return groups[stable_order(keys)]
