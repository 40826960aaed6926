"""Several assignments of one pool, improved side by side so that each NumPy call does much work."""

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.random_stream import KEY_BITS, Chance, stable_order
from foldstudio.engine.search.cost import CROWDING, LACKS, Goal, is_lower
from foldstudio.engine.search.exchanges import best_exchanges
from foldstudio.engine.search.pool import Pool


class Population:
    """Arrays go by member first. Pairs of parts are given as an array by side, member and pair."""

    def __init__(self, pool: Pool, goal: Goal, chance: Chance, start: Ints, size: int) -> None:
        self._goal, self._chance = goal, chance
        self._vectors = pool.vectors
        totals = pool.totals(start)
        self.parts = np.tile(start, (size, 1))
        self.totals = np.tile(totals, (size, 1, 1))
        self.costs = np.tile(goal.costs(totals, np.arange(len(totals))), (size, 1, 1))

    @property
    def whole_costs(self) -> Ints:
        """Each member's cost, over all its parts."""
        costs: Ints = self.costs.sum(axis=1)
        return costs

    def take(self, members: Ints, other: "Population", others: Ints) -> None:
        """Makes some members copies of another population's."""
        self.parts[members] = other.parts[others]
        self.totals[members] = other.totals[others]
        self.costs[members] = other.costs[others]

    def exchange(self, pairs: Ints, bundles: Floats, forced: Bools, level_groups: bool) -> Bools:
        """Makes each pair's best exchange among a sample of its items, unless it costs more.

        A forced pair has to part with its first item, whatever the cost in balance. Tells which members gained.
        """
        members = np.repeat(np.arange(pairs.shape[1]), pairs.shape[2])
        pairs, forced = pairs.reshape(2, -1), forced.ravel()
        items = self._sample(members, pairs, bundles.shape[1])
        offers, totals = self._vectors.take(items, axis=0, mode="clip"), self.totals[members, pairs]
        offers[items == len(self._vectors)] = 0
        handed = best_exchanges(self._goal, offers, totals, pairs, bundles, forced, level_groups)
        given = (handed[:, :, None] @ offers)[:, :, 0]
        totals += given[::-1] - given
        costs = self._goal.costs(totals, pairs)
        figures = CROWDING + level_groups
        before, after = self.costs[members, pairs].sum(axis=0)[:, :figures], costs.sum(axis=0)[:, :figures]
        made = ~is_lower(before, after) | forced & (after[:, LACKS] <= before[:, LACKS])
        changed = members[made], pairs[:, made]
        self.totals[changed], self.costs[changed] = totals[:, made], costs[:, made]
        side, pair, slot = np.nonzero((handed > 0) & made[:, None] & (items < self.parts.shape[1]))
        self.parts[members[pair], items[side, pair, slot]] = pairs[1 - side, pair]
        return np.bincount(members[is_lower(after, before)], minlength=len(self.parts)) > 0

    def _sample(self, members: Ints, pairs: Ints, count: int) -> Ints:
        """For each part of each pair, `count` of its items at random. The number of items marks an empty slot."""
        size, items = self.parts.shape
        part_count = self.totals.shape[1]
        by_part = (self.parts << KEY_BITS | self._chance.keys(size, items)) >> part_count.bit_length()
        order = stable_order(by_part).ravel()
        holdings = np.bincount(
            (self.parts + part_count * np.arange(size)[:, None]).ravel(), minlength=size * part_count
        )
        places = members * part_count + pairs
        slots = np.arange(count)
        sampled: Ints = order.take((np.cumsum(holdings) - holdings)[places][..., None] + slots, mode="clip")
        sampled[slots >= holdings[places][..., None]] = items
        return sampled
