"""Sizes the local search from the problem alone, never from the clock, so that every machine takes the same steps."""

import math
from dataclasses import dataclass

import numpy as np

from foldstudio.engine.search.exchanges import CANDIDATES
from foldstudio.engine.search.search_space import SearchSpace

# Subsets that each side offers, at the least and at the most. Among very many parts it offers fewer.
_FEW_SUBSETS, _MANY_SUBSETS = 64, 240
# One step has room for this many exchanges, items or members, whichever runs out first.
_STEP_EXCHANGES, _STEP_ITEMS, _STEP_MEMBERS = 100_000, 4000, 10
# Vectors with more columns than this gain more from further steps than from larger ones.
_WIDE, _WIDE_STEP_EXCHANGES, _MANY_WIDE_SUBSETS = 32, 28_800, 120
# A unit of work is roughly a nanosecond, or what it takes to weigh one exchange.
_WORK, _MOST_WORK, _WORK_PER_STEP = 28e6, 300e6, 170_000
_STEPS_PER_PART = 6
# A single exchange moves only a few items, so a large search space needs more steps.
_ITEMS_PER_STEP = 30

_CHAINED_STEP_EXCHANGES, _MANY_CHAINED_SUBSETS, _CHAINED_STEPS_PER_PART = 20_000, 100, 4
_WORK_PER_CHAIN = 1100
# A search for a number seldom stops early at its bound, so a small table is given less work, to keep it quick.
SHORT_SEARCH, _LONG_SEARCH, _WORK_PER_ROW = 10e6, 36e6, 10_000


@dataclass(frozen=True)
class Budget:
    """Says how many steps a search takes, on how many assignments at once, and what a part offers in each."""

    steps: int
    members: int
    subset_count: int
    # The most items that a part is likely to hold.
    most_items: int


def budget_for_single_exchanges(space: SearchSpace) -> Budget:
    """Size a search for even sizes and classes, in which a pair of parts makes one exchange in a step."""
    items, width = space.vectors.shape
    is_wide = width > _WIDE
    limits = (_MANY_WIDE_SUBSETS, _WIDE_STEP_EXCHANGES) if is_wide else (_MANY_SUBSETS, _STEP_EXCHANGES)
    subset_count = _subset_count(space, 3 * _most_items(space), *limits)
    exchanges = space.open_parts // 2 * subset_count**2
    members = 1 if is_wide else max(1, min(_STEP_EXCHANGES // exchanges, _STEP_ITEMS // items, _STEP_MEMBERS))
    work = _WORK_PER_STEP + members * _member_work(space, subset_count)
    steps = max(_WORK / work, min(items / _ITEMS_PER_STEP, 2 * _WORK / work), _STEPS_PER_PART * space.open_parts)
    return Budget(math.ceil(min(steps, _MOST_WORK / work)), members, subset_count, _most_items(space))


def work_for_table(rows: int) -> float:
    """Return the work that the main search for a number may do on a table of this many rows."""
    return min(max(_WORK_PER_ROW * rows, SHORT_SEARCH), _LONG_SEARCH)


def budget_for_chains(space: SearchSpace, allowed: float) -> Budget:
    """Size a search that evens out a number, in which a pair of parts makes a chain of exchanges in a step."""
    subset_count = _subset_count(space, _most_items(space) + 1, _MANY_CHAINED_SUBSETS, _CHAINED_STEP_EXCHANGES)
    chains = space.open_parts // 2 * min(subset_count, CANDIDATES)
    work = _WORK_PER_STEP + _member_work(space, subset_count) + chains * _WORK_PER_CHAIN
    steps = max(allowed / work, _CHAINED_STEPS_PER_PART * space.open_parts)
    return Budget(math.ceil(min(steps, _MOST_WORK / work)), 1, subset_count, _most_items(space))


def _most_items(space: SearchSpace) -> int:
    return int(np.bincount(space.start).max()) + 2


def _subset_count(space: SearchSpace, wanted: int, most: int, step_exchanges: int) -> int:
    """Return the number of subsets nearest to `wanted` that a step has room for and that a part's items can form."""
    pairs = space.open_parts // 2
    affordable = min(wanted, most, math.isqrt(step_exchanges // pairs))
    fewest = min(_FEW_SUBSETS, math.isqrt(4 * _STEP_EXCHANGES // pairs))
    return min(max(affordable, fewest), 1 << _most_items(space))


def _member_work(space: SearchSpace, subset_count: int) -> float:
    """Return the work of drawing one assignment's offers and weighing their exchanges, in one step."""
    items, width = space.vectors.shape
    exchanges = space.open_parts // 2 * subset_count**2
    return float(exchanges * (0.5 + width / 20 + 12 * width / subset_count) + 25 * items)
