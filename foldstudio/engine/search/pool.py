"""The items that the search moves: the free groups, bundled into clumps where there are very many."""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.engine.random_stream import Chance
from foldstudio.engine.search.cost import Goal
from foldstudio.engine.search.dealing import fill_empty_parts
from foldstudio.engine.search.first_assignment import first_assignment
from foldstudio.engine.search.tallies import Tallies

_SINGLES, _SINGLES_PER_PART = 3000, 24
_CLUMPS, _CLUMPS_PER_PART = 800, 4


@dataclass(frozen=True, eq=False)
class Pool:
    # One row to an item.
    vectors: Floats
    # Each item's part to begin with.
    start: Ints
    # What each part holds in pinned groups.
    held: Floats
    # Items go only to the parts before this one.
    open_parts: int
    # Each group's item. A pinned group has the number of items plus its part.
    item_of_group: Ints

    def totals(self, parts: Ints) -> Floats:
        """Each part's totals, given each item's part."""
        moved = np.flatnonzero(parts != self.start)
        vectors, count = self.vectors[moved], len(self.held)
        return self._start_totals + _sums(vectors, parts[moved], count) - _sums(vectors, self.start[moved], count)

    @cached_property
    def _start_totals(self) -> Floats:
        return self.held + _sums(self.vectors, self.start, len(self.held))

    def group_parts(self, parts: Ints) -> Ints:
        """Each group's part, given each item's."""
        return np.append(parts, np.arange(len(self.held)))[self.item_of_group]


def _sums(vectors: Floats, parts: Ints, part_count: int) -> Floats:
    """Adds up the vectors of each part."""
    width = vectors.shape[1]
    cells = parts[:, None] * width + np.arange(width)
    return np.bincount(cells.ravel(), vectors.ravel(), part_count * width).reshape(-1, width).astype(np.float64)


def make_pool(tallies: Tallies, goal: Goal, pinned: Ints, open_parts: int, chance: Chance) -> Pool:
    parts, bulky, pack = first_assignment(tallies, goal, pinned, open_parts, chance)
    fill_empty_parts(parts, open_parts, spare=np.append(pack, bulky))
    items = np.empty(len(parts), np.int64)
    items[bulky] = np.arange(len(bulky))
    items[pack] = len(bulky) + _clumps(parts[pack], open_parts, _SINGLES + _SINGLES_PER_PART * open_parts, chance)
    free = pinned < 0
    count = int(items.max(where=free, initial=-1)) + 1
    items = np.where(free, items, count + pinned)
    start = np.empty(count + len(goal.shares), np.int64)
    start[items] = parts
    vectors = tallies.vectors(items, len(start))
    return Pool(vectors[:count], start[:count], vectors[count:], open_parts, items)


def _clumps(parts: Ints, part_count: int, singles: int, chance: Chance) -> Ints:
    """An item for each dealt group: its own for a sample, else one for its part's cards in a stretch of the pack.

    Single groups allow fine changes and clumps allow large ones, and the search's work stops growing with the data.
    """
    stretches = _CLUMPS // part_count + _CLUMPS_PER_PART
    clumps = stretches * part_count
    places = np.arange(len(parts))
    if len(parts) <= 2 * singles + clumps:
        return places
    items = places * stretches // len(parts) * part_count + parts
    items[chance.below(len(parts), singles)] = -1
    single = np.flatnonzero(items < 0)
    items[single] = clumps + np.arange(len(single))
    return np.cumsum(np.bincount(items) > 0).take(items) - 1
