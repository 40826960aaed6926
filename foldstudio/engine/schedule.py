"""Which parts meet at each step of the search, which of their items they offer, and how many steps there are."""

import math

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.chance import KEY_BITS, Chance, sort_keys, stable_order
from foldstudio.engine.exchanges import bundles_of
from foldstudio.engine.goal import Goal
from foldstudio.engine.pool import Pool
from foldstudio.engine.population import PRIORITY_BITS

# Bundles that each side offers where parts hold few items, and where they hold many.
_FEW_BUNDLES, _MANY_BUNDLES = 40, 128
# Exchanges weighed, and items sorted, in one step of a whole population.
_EXCHANGES_PER_STEP, _ITEMS_PER_STEP = 40_000, 4000
# Work is counted, never timed. A unit is about what it takes to weigh one exchange.
_WORK, _MOST_WORK, _WORK_PER_STEP = 60e6, 600e6, 170_000
_STEPS_PER_PART = 12
_PARTS_THAT_ALL_MEET = 7
_ALT, _FOCUS, _GAP = 4, 2, 3


class Schedule:
    def __init__(self, pool: Pool, goal: Goal, chance: Chance) -> None:
        self._goal, self._chance = goal, chance
        self._part_count = pool.open_parts
        items, width = pool.vectors.shape
        self._usual_holding = math.ceil(items * goal.shares.max())
        self._bundle_count = _MANY_BUNDLES if self._usual_holding > _MANY_BUNDLES else _FEW_BUNDLES
        lengths = np.square(np.rint(pool.vectors * goal.scales_within(np.abs(pool.vectors)))).sum(axis=1)
        self._ranks = stable_order(stable_order(sort_keys(lengths)))
        exchanges = self._part_count // 2 * self._bundle_count**2
        self.members = max(1, min(_EXCHANGES_PER_STEP // exchanges, _ITEMS_PER_STEP // items))
        weighing = exchanges * (0.5 + width / 20 + 12 * width / self._bundle_count)
        work = _WORK_PER_STEP + self.members * (weighing + 25 * items)
        self.steps = math.ceil(min(max(_WORK / work, _STEPS_PER_PART * self._part_count), _MOST_WORK / work))

    def pairs(self, step: int, totals: Floats) -> Ints:
        """Pairs of parts for each member, by side, member and pair. No part is in two."""
        order = stable_order(self._chance.keys(len(totals), self._part_count))
        if self._part_count > _PARTS_THAT_ALL_MEET and step % _GAP == 0:
            order = self._by_need(order, totals)
        half = self._part_count // 2
        return np.stack([order[:, :half], order[:, ::-1][:, :half]])

    def priorities(self, step: int, members: int) -> Ints:
        """Random, but by turns favouring the shortest items, or those of one length, for fine changes."""
        items = len(self._ranks)
        priorities = self._chance.keys(members, items) >> (KEY_BITS - PRIORITY_BITS)
        if step % _FOCUS or self._usual_holding < self._bundle_count:
            return priorities
        favoured = self._chance.below(items, 1) if step // _FOCUS % 2 else 0
        return priorities * (np.abs(self._ranks - favoured) + 1) // (items + 1)

    def bundles(self, step: int) -> Floats:
        """Mostly single items out of many; now and then several items out of few."""
        items = min(self._bundle_count - 1, self._usual_holding * 4 // 3 + 1)
        if step % _ALT == _ALT - 1:
            items = min(items, math.isqrt(2 * self._bundle_count))
        return bundles_of(items, self._bundle_count)

    def _by_need(self, order: Ints, totals: Floats) -> Ints:
        """Sorts by one uneven column, since among many parts the fullest would seldom meet the emptiest."""
        members = np.arange(len(totals))[:, None]
        curves, slopes = self._goal.parabolas(totals[members, order], order)
        spread = np.ptp(slopes, axis=1) / np.sqrt(np.where(curves > 0, curves, 1).max(axis=1))
        columns = (spread * self._chance.fractions(*spread.shape)).argmax(axis=1)
        needs = slopes[members[:, 0], :, columns]
        return order[members, np.argsort(needs, axis=1, kind="stable")]
