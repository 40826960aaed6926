"""Decides which parts are paired at each step of the search, and which subsets of their items they may exchange."""

import math

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.random_stream import RandomStream, stable_order
from foldstudio.engine.search.budget import Budget
from foldstudio.engine.search.cost import Objective
from foldstudio.engine.search.exchanges import is_chained, smallest_subsets


class Schedule:
    """Varies the pairs and the subsets from step to step, so that the search does not repeat itself."""

    def __init__(self, part_count: int, budget: Budget, objective: Objective, rng: RandomStream) -> None:
        self._part_count, self._budget, self._objective, self._rng = part_count, budget, objective, rng

    def pairs(self, step: int, totals: Floats) -> Ints:
        """Return disjoint pairs of parts by side, member and pair, chosen in turn by surplus and at random."""
        order = stable_order(self._rng.keys(len(totals), self._part_count))
        if self._part_count > 2 and step % 2 == 0:
            order = self._sort_by_surplus(order, totals)
        half = self._part_count // 2
        return np.stack([order[:, :half], order[:, ::-1][:, :half]])

    def subsets(self, step: int) -> Floats:
        """Return the subsets that a part may offer: single items, or at every fourth step several out of a few."""
        count = self._budget.subset_count
        # A chain moves several items anyway.
        items = math.isqrt(2 * count) if step % 4 == 3 and not is_chained(self._objective) else count - 1
        return smallest_subsets(min(items, self._budget.most_items), count)

    def _sort_by_surplus(self, order: Ints, totals: Floats) -> Ints:
        """Sort the parts by their surplus in one uneven column, so that the fullest is paired with the emptiest."""
        members = np.arange(len(totals))[:, None]
        curvatures, slopes = self._objective.quadratic_model(totals[members, order], order)
        spread = np.ptp(slopes, axis=1) / np.sqrt(np.where(curvatures > 0, curvatures, 1).max(axis=1))
        columns = (spread * self._rng.fractions(*spread.shape)).argmax(axis=1)
        surpluses = slopes[members[:, 0], :, columns]
        return order[members, np.argsort(surpluses, axis=1, kind="stable")]
