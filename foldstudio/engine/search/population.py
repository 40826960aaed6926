"""Improves several assignments side by side, so that each NumPy call does a lot of work."""

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.reproducible import KEY_BITS, RandomStream, stable_order
from foldstudio.engine.search.cost import COUNT_GAP, VIOLATIONS, Objective, is_lower
from foldstudio.engine.search.exchanges import best_exchanges
from foldstudio.engine.search.search_space import SearchSpace


class Population:
    """Holds several assignments of the same items, called members, with each part's totals and costs.

    Its arrays are indexed by member first. Pairs of parts are passed as an array indexed by side, member and pair.
    """

    def __init__(self, space: SearchSpace, objective: Objective, rng: RandomStream, start: Ints, size: int) -> None:
        self._objective, self._rng = objective, rng
        self._vectors = space.vectors
        totals = space.totals(start)
        self.parts = np.tile(start, (size, 1))
        self.totals = np.tile(totals, (size, 1, 1))
        self.costs = np.tile(objective.costs(totals, np.arange(len(totals))), (size, 1, 1))

    @property
    def total_costs(self) -> Ints:
        """Return each member's cost, summed over its parts."""
        costs: Ints = self.costs.sum(axis=1)
        return costs

    def take(self, members: Ints, other: "Population", others: Ints) -> None:
        """Overwrite `members` with copies of the members `others` of another population."""
        self.parts[members] = other.parts[others]
        self.totals[members] = other.totals[others]
        self.costs[members] = other.costs[others]

    def exchange(self, pairs: Ints, subsets: Floats, forced: Bools, even_counts: bool) -> Bools:
        """Make each pair's best exchange among a sample of its items, and tell which members improved.

        An exchange that raises the cost is skipped. A forced pair gives up its first item even so, unless that adds a
        violation.
        """
        members = np.repeat(np.arange(pairs.shape[1]), pairs.shape[2])
        pairs, forced = pairs.reshape(2, -1), forced.ravel()
        items = self._sample(members, pairs, subsets.shape[1])
        offers, totals = self._vectors.take(items, axis=0, mode="clip"), self.totals[members, pairs]
        offers[items == len(self._vectors)] = 0
        handed = best_exchanges(self._objective, offers, totals, pairs, subsets, forced, even_counts)
        given = (handed[:, :, None] @ offers)[:, :, 0]
        totals += given[::-1] - given
        costs = self._objective.costs(totals, pairs)
        figures = COUNT_GAP + even_counts
        before, after = self.costs[members, pairs].sum(axis=0)[:, :figures], costs.sum(axis=0)[:, :figures]
        made = ~is_lower(before, after) | forced & (after[:, VIOLATIONS] <= before[:, VIOLATIONS])
        changed = members[made], pairs[:, made]
        self.totals[changed], self.costs[changed] = totals[:, made], costs[:, made]
        side, pair, slot = np.nonzero((handed > 0) & made[:, None] & (items < self.parts.shape[1]))
        self.parts[members[pair], items[side, pair, slot]] = pairs[1 - side, pair]
        return np.bincount(members[is_lower(after, before)], minlength=len(self.parts)) > 0

    def _sample(self, members: Ints, pairs: Ints, count: int) -> Ints:
        """Draw `count` random items from each part of each pair. A slot left empty holds the total number of items."""
        size, items = self.parts.shape
        part_count = self.totals.shape[1]
        by_part = (self.parts << KEY_BITS | self._rng.keys(size, items)) >> part_count.bit_length()
        order = stable_order(by_part).ravel()
        holdings = np.bincount(
            (self.parts + part_count * np.arange(size)[:, None]).ravel(), minlength=size * part_count
        )
        places = members * part_count + pairs
        slots = np.arange(count)
        sampled: Ints = order.take((np.cumsum(holdings) - holdings)[places][..., None] + slots, mode="clip")
        sampled[slots >= holdings[places][..., None]] = items
        return sampled
