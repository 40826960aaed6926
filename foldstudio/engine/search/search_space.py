"""Builds the items that the search moves, and their first assignment.

An item is one unpinned group or, among very many, a batch of them. The largest are placed greedily, and the rest are
sorted and dealt.
"""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.engine.reproducible import KEY_BITS, RandomStream, sort_keys, stable_order
from foldstudio.engine.search.cost import Objective
from foldstudio.engine.search.dealing import capacities, deal, fill_empty_parts
from foldstudio.engine.search.tallies import SIZE, Tallies

_SINGLES, _SINGLES_PER_PART = 3000, 24
_BATCHES, _BATCHES_PER_PART = 800, 4

_PLACED, _PLACED_PER_PART = 200, 4
# In sort keys 2**23 is a doubling, so this is about 5%.
_JITTER_BITS = 19


@dataclass(frozen=True, eq=False)
class SearchSpace:
    """Holds the movable items, their starting parts, and the totals of the pinned groups, which never move."""

    # Each item's vector, one to a row.
    vectors: Floats
    # Each item's part to begin with.
    start: Ints
    # The sum of the vectors of the groups that are pinned to each part.
    pinned_totals: Floats
    # Items go only to the parts before this one.
    open_parts: int
    # Each group's item. A pinned group has the number of items plus its part.
    item_of_group: Ints

    def totals(self, parts: Ints) -> Floats:
        """Return each part's total vector, given each item's part."""
        moved = np.flatnonzero(parts != self.start)
        vectors, count = self.vectors[moved], len(self.pinned_totals)
        return self._start_totals + _sums(vectors, parts[moved], count) - _sums(vectors, self.start[moved], count)

    @cached_property
    def _start_totals(self) -> Floats:
        return self.pinned_totals + _sums(self.vectors, self.start, len(self.pinned_totals))

    def group_parts(self, parts: Ints) -> Ints:
        """Return each group's part, given each item's part."""
        return np.append(parts, np.arange(len(self.pinned_totals)))[self.item_of_group]


def _sums(vectors: Floats, parts: Ints, part_count: int) -> Floats:
    """Add up the vectors that belong to each part."""
    width = vectors.shape[1]
    cells = parts[:, None] * width + np.arange(width)
    return np.bincount(cells.ravel(), vectors.ravel(), part_count * width).reshape(-1, width).astype(np.float64)


def make_search_space(
    tallies: Tallies, objective: Objective, pinned: Ints, open_parts: int, rng: RandomStream
) -> SearchSpace:
    """Make a first assignment of the unpinned groups, and turn those groups into items."""
    parts, largest, to_deal = first_assignment(tallies, objective, pinned, open_parts, rng)
    fill_empty_parts(parts, open_parts, spare=np.append(to_deal, largest))
    items = np.empty(len(parts), np.int64)
    items[largest] = np.arange(len(largest))
    items[to_deal] = len(largest) + _batch_items(
        parts[to_deal], open_parts, _SINGLES + _SINGLES_PER_PART * open_parts, rng
    )
    free = pinned < 0
    count = int(items.max(where=free, initial=-1)) + 1
    items = np.where(free, items, count + pinned)
    start = np.empty(count + len(objective.shares), np.int64)
    start[items] = parts
    vectors = tallies.vectors(items, len(start))
    return SearchSpace(vectors[:count], start[:count], vectors[count:], open_parts, items)


def _batch_items(parts: Ints, part_count: int, singles: int, rng: RandomStream) -> Ints:
    """Return the item of each dealt group, coarsening the problem so that the search does not grow with the data.

    A random sample of groups stay single, to allow fine changes. The others are merged into batches, each of groups
    that were dealt to the same part from the same stretch of the sorted order.
    """
    stretches = _BATCHES // part_count + _BATCHES_PER_PART
    batches = stretches * part_count
    places = np.arange(len(parts))
    if len(parts) <= 2 * singles + batches:
        return places
    items = places * stretches // len(parts) * part_count + parts
    items[rng.below(len(parts), singles)] = -1
    single = np.flatnonzero(items < 0)
    items[single] = batches + np.arange(len(single))
    return np.cumsum(np.bincount(items) > 0).take(items) - 1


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
