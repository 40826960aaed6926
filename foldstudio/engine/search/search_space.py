"""Builds the items that the search moves. An item is one unpinned group or, among very many, a batch of them."""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.engine.random_stream import RandomStream
from foldstudio.engine.search.cost import Objective
from foldstudio.engine.search.dealing import fill_empty_parts
from foldstudio.engine.search.first_assignment import first_assignment
from foldstudio.engine.search.tallies import Tallies

_SINGLES, _SINGLES_PER_PART = 3000, 24
_BATCHES, _BATCHES_PER_PART = 800, 4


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
