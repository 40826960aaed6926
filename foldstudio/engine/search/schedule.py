"""Decides how many steps the search takes, which parts are paired at each, and which subsets they may exchange."""

import math

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.random_stream import RandomStream, stable_order
from foldstudio.engine.search.cost import Objective
from foldstudio.engine.search.exchanges import smallest_subsets
from foldstudio.engine.search.search_space import SearchSpace

# Subsets that each side offers: three to an item, within these limits, and fewer among very many parts.
_FEW_SUBSETS, _MANY_SUBSETS = 64, 240
# Vectors with more columns than this gain more from further steps than from larger ones.
_WIDE, _WIDE_STEP_EXCHANGES, _MANY_WIDE_SUBSETS = 32, 28_800, 120
# One step has room for this many exchanges, items or members, whichever runs out first.
_STEP_EXCHANGES, _STEP_ITEMS, _STEP_MEMBERS = 100_000, 4000, 10
# Work is counted, never timed. A unit is roughly a nanosecond, or what it takes to weigh one exchange.
_WORK, _MOST_WORK, _WORK_PER_STEP = 28e6, 300e6, 170_000
_STEPS_PER_PART = 6
# Where exchanges are not combined, each moves only a few items, so a large search space needs more steps.
_ITEMS_PER_STEP = 30


class Schedule:
    """Divides a fixed budget of work into steps, from the problem's size alone and never from the clock."""

    def __init__(self, space: SearchSpace, objective: Objective, rng: RandomStream) -> None:
        self._objective, self._rng = objective, rng
        self._part_count = space.open_parts
        items, width = space.vectors.shape
        pairs = self._part_count // 2
        # The most items that a part is likely to hold.
        self._most_items = int(np.bincount(space.start).max()) + 2
        affordable = min(3 * self._most_items, _MANY_SUBSETS, math.isqrt(_STEP_EXCHANGES // pairs))
        most_members = _STEP_MEMBERS
        if width > _WIDE:
            affordable = min(affordable, _MANY_WIDE_SUBSETS, math.isqrt(_WIDE_STEP_EXCHANGES // pairs))
            most_members = 1
        fewest = min(_FEW_SUBSETS, math.isqrt(4 * _STEP_EXCHANGES // pairs))
        self._subset_count = min(max(affordable, fewest), 1 << self._most_items)
        exchanges = pairs * self._subset_count**2
        self.members = max(1, min(_STEP_EXCHANGES // exchanges, _STEP_ITEMS // items, most_members))
        weighing = exchanges * (0.5 + width / 20 + 12 * width / self._subset_count)
        work = _WORK_PER_STEP + self.members * (weighing + 25 * items)
        wanted = max(_WORK / work, _STEPS_PER_PART * self._part_count)
        if not objective.columns.ratios:
            wanted = max(wanted, min(items / _ITEMS_PER_STEP, 2 * _WORK / work))
        self.steps = math.ceil(min(wanted, _MOST_WORK / work))

    def pairs(self, step: int, totals: Floats) -> Ints:
        """Return disjoint pairs of parts by side, member and pair, chosen in turn by surplus and at random."""
        order = stable_order(self._rng.keys(len(totals), self._part_count))
        if self._part_count > 2 and step % 2 == 0:
            order = self._sort_by_surplus(order, totals)
        half = self._part_count // 2
        return np.stack([order[:, :half], order[:, ::-1][:, :half]])

    def subsets(self, step: int) -> Floats:
        """Return the subsets that a part may offer: single items, or at every fourth step several out of a few."""
        items = math.isqrt(2 * self._subset_count) if step % 4 == 3 else self._subset_count - 1
        return smallest_subsets(min(items, self._most_items), self._subset_count)

    def _sort_by_surplus(self, order: Ints, totals: Floats) -> Ints:
        """Sort the parts by their surplus in one uneven column, so that the fullest is paired with the emptiest."""
        members = np.arange(len(totals))[:, None]
        curvatures, slopes = self._objective.quadratic_model(totals[members, order], order)
        spread = np.ptp(slopes, axis=1) / np.sqrt(np.where(curvatures > 0, curvatures, 1).max(axis=1))
        columns = (spread * self._rng.fractions(*spread.shape)).argmax(axis=1)
        surpluses = slopes[members[:, 0], :, columns]
        return order[members, np.argsort(surpluses, axis=1, kind="stable")]
