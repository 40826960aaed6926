"""Which parts meet at each step of the search, how much they offer each other, and how many steps there are."""

import math

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.random_stream import Chance, stable_order
from foldstudio.engine.search.cost import Goal
from foldstudio.engine.search.exchanges import bundles_of
from foldstudio.engine.search.pool import Pool

# Bundles that each side offers: three to an item, within these limits, and fewer among very many parts.
_FEW_BUNDLES, _MANY_BUNDLES = 64, 240
# Vectors with more columns than this gain more from further steps than from larger ones.
_WIDE, _WIDE_STEP_EXCHANGES, _MANY_WIDE_BUNDLES = 32, 28_800, 120
# One step has room for this many exchanges, items or members, whichever runs out first.
_STEP_EXCHANGES, _STEP_ITEMS, _STEP_MEMBERS = 100_000, 4000, 10
# Work is counted, never timed. A unit is roughly a nanosecond, or what it takes to weigh one exchange.
_WORK, _MOST_WORK, _WORK_PER_STEP = 28e6, 300e6, 170_000
_STEPS_PER_PART = 6
# Where exchanges are not combined, each moves only a few items, so a large pool needs more steps.
_ITEMS_PER_STEP = 30


class Schedule:
    def __init__(self, pool: Pool, goal: Goal, chance: Chance) -> None:
        self._goal, self._chance = goal, chance
        self._part_count = pool.open_parts
        items, width = pool.vectors.shape
        pairs = self._part_count // 2
        # The most items that a part is likely to hold.
        self._holding = int(np.bincount(pool.start).max()) + 2
        affordable = min(3 * self._holding, _MANY_BUNDLES, math.isqrt(_STEP_EXCHANGES // pairs))
        most_members = _STEP_MEMBERS
        if width > _WIDE:
            affordable = min(affordable, _MANY_WIDE_BUNDLES, math.isqrt(_WIDE_STEP_EXCHANGES // pairs))
            most_members = 1
        fewest = min(_FEW_BUNDLES, math.isqrt(4 * _STEP_EXCHANGES // pairs))
        self._bundle_count = min(max(affordable, fewest), 1 << self._holding)
        exchanges = pairs * self._bundle_count**2
        self.members = max(1, min(_STEP_EXCHANGES // exchanges, _STEP_ITEMS // items, most_members))
        weighing = exchanges * (0.5 + width / 20 + 12 * width / self._bundle_count)
        work = _WORK_PER_STEP + self.members * (weighing + 25 * items)
        wanted = max(_WORK / work, _STEPS_PER_PART * self._part_count)
        if not goal.columns.ratios:
            wanted = max(wanted, min(items / _ITEMS_PER_STEP, 2 * _WORK / work))
        self.steps = math.ceil(min(wanted, _MOST_WORK / work))

    def pairs(self, step: int, totals: Floats) -> Ints:
        """Pairs of parts, by side, member and pair: in turn by need and at random. No part is in two."""
        order = stable_order(self._chance.keys(len(totals), self._part_count))
        if self._part_count > 2 and step % 2 == 0:
            order = self._by_need(order, totals)
        half = self._part_count // 2
        return np.stack([order[:, :half], order[:, ::-1][:, :half]])

    def bundles(self, step: int) -> Floats:
        """Mostly single items out of many; every fourth step, several items out of few."""
        items = math.isqrt(2 * self._bundle_count) if step % 4 == 3 else self._bundle_count - 1
        return bundles_of(min(items, self._holding), self._bundle_count)

    def _by_need(self, order: Ints, totals: Floats) -> Ints:
        """Sorts the parts by one uneven column, so that the fullest meets the emptiest."""
        members = np.arange(len(totals))[:, None]
        curves, slopes = self._goal.parabolas(totals[members, order], order)
        spread = np.ptp(slopes, axis=1) / np.sqrt(np.where(curves > 0, curves, 1).max(axis=1))
        columns = (spread * self._chance.fractions(*spread.shape)).argmax(axis=1)
        needs = slopes[members[:, 0], :, columns]
        return order[members, np.argsort(needs, axis=1, kind="stable")]
