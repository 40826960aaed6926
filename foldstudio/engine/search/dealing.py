"""Deals a sequence of groups to parts by systematic allocation, so that each part draws evenly from all of it."""

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.reproducible import KEY_BITS, RandomStream, reproducible_sum, stable_order


def capacities(held: Floats, shares: Floats, coming: float) -> Floats:
    """Return how much of the amount `coming` each part should take to reach its share, given what it holds.

    This is water-filling: a part that is already over its share takes none. Only the proportions matter.
    """
    takes = np.ones(len(shares), bool)
    while coming > 0:
        capacity = takes * (shares * ((held[takes].sum() + coming) / reproducible_sum(shares[takes])) - held)
        if capacity.min() >= 0 or capacity.max() <= 0:
            break
        takes = capacity > 0
    return capacity if coming > 0 and capacity.max() > 0 else shares


def deal(count: int, capacity: Floats, rng: RandomStream) -> Ints:
    """Return a part for each of `count` positions, interleaving the parts evenly in proportion to `capacity`."""
    part_order = rng.shuffled(np.arange(len(capacity)))
    ends = np.cumsum(np.rint(capacity[part_order] / capacity.max() * 2**KEY_BITS))
    counts = np.diff(np.rint(ends / ends[-1] * count).astype(np.int64), prepend=0)
    # Each part's turns are evenly spaced through the sequence, and the parts are staggered.
    stagger = (np.arange(len(capacity)) + 0.5) / len(capacity)
    turns = np.arange(count) - np.repeat(np.cumsum(counts) - counts - stagger, counts)
    turns *= np.repeat(2**KEY_BITS / np.maximum(counts, 1), counts)
    return np.repeat(part_order, counts)[stable_order(turns.astype(np.int64))]


def fill_empty_parts(parts: Ints, part_count: int, spare: Ints) -> None:
    """Move into each empty part the first of the `spare` groups that is not alone in its part, changing `parts`."""
    counts = np.bincount(parts, minlength=part_count)
    for empty in np.flatnonzero(counts[:part_count] == 0):
        group = spare[np.argmax(counts[parts[spare]] > 1)]
        counts[parts[group]] -= 1
        counts[empty] += 1
        parts[group] = empty
