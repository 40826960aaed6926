"""The one search: pairs of parts exchange items, and where that stalls, a change is forced and repaired."""

import numpy as np

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.progress import report_progress
from foldstudio.engine.random_stream import Chance
from foldstudio.engine.search.bounds import least_cost
from foldstudio.engine.search.cost import CROWDING, IMBALANCE, LACKS, Goal, is_lower, ranking
from foldstudio.engine.search.pool import Pool
from foldstudio.engine.search.population import Population
from foldstudio.engine.search.schedule import Schedule

ACTIVITY = "Evening out the folds"
# How often a stalled member starts again from the best of all, rather than from its own best.
_FOLLOWING = 0.3
# The search gives up after this share of its steps without closing a hundredth of the way to the bound.
_PATIENCE = 0.5
# Gaps in a number that are not worth another step: under this, or under 1% of a small imbalance.
_NEGLIGIBLE, _SMALL = 2e-5, 0.02
# Numbers of groups within this of their shares are alike.
_LIKE_COUNTS = 0.003


class Search:
    def __init__(self, pool: Pool, goal: Goal, chance: Chance) -> None:
        self._pool, self._goal, self._chance = pool, goal, chance
        self._least = least_cost(pool, goal)
        self._schedule = Schedule(pool, goal, chance)
        # Steps without gain after which a part has probably met most others.
        self._stall = max(2, (pool.open_parts - 1) * 3 // 4)

    def run(self) -> tuple[Ints, Ints]:
        """Good assignments of the items, one to a row, and their costs."""
        assignments, costs = self._explore()
        levelled = self._level_groups(assignments[ranking(costs)[0]])
        return np.vstack([levelled.parts, assignments]), np.vstack([levelled.whole_costs, costs])

    def _explore(self) -> tuple[Ints, Ints]:
        """Every assignment at which a member stalled or stopped."""
        schedule = self._schedule
        now, kept = (self._population(self._pool.start, schedule.members) for _ in range(2))
        found = []
        idle = np.zeros(schedule.members, np.int64)
        to_beat, last_progress = now.whole_costs[0], 0
        for step in range(schedule.steps):
            report_progress(ACTIVITY, step / schedule.steps)
            costs = now.whole_costs
            leader = ranking(costs)[0]
            if is_lower(costs[leader, :CROWDING], to_beat[:CROWDING]):
                to_beat, last_progress = costs[leader] - (costs[leader] - self._least) // 100, step
            if step - last_progress > _PATIENCE * schedule.steps or self._is_settled(now, leader):
                break
            stalled = idle >= self._stall
            if stalled.any():
                found.append((now.parts[stalled], costs[stalled]))
                self._restart(now, kept, np.flatnonzero(stalled))
            idle = np.where(self._step(now, step, stalled, level_groups=False) | stalled, 0, idle + 1)
        assignments, all_costs = zip(*found, (now.parts, now.whole_costs), strict=True)
        return np.vstack(assignments), np.vstack(all_costs)

    def _restart(self, now: Population, kept: Population, stalled: Ints) -> None:
        """Stalled members keep what they have if it is no worse than their best, and else go back."""
        no_worse = stalled[~is_lower(kept.whole_costs[stalled, :CROWDING], now.whole_costs[stalled, :CROWDING])]
        kept.take(no_worse, now, no_worse)
        followers = stalled[self._chance.fractions(len(stalled)) < _FOLLOWING]
        kept.take(followers, kept, ranking(kept.whole_costs)[:1])
        now.take(stalled, kept, stalled)

    def _level_groups(self, start: Ints) -> Population:
        """Evens out the numbers of groups, by exchanges that cost no balance."""
        one = self._population(start, 1)
        enough = self._least[CROWDING] + self._goal.crowding_of(_LIKE_COUNTS)
        # Where a number is balanced, hardly any exchange is free.
        patience = self._stall if self._goal.columns.ratios else min(3 * self._stall, 24)
        idle = 0
        for step in range(self._schedule.steps // 2):
            crowding = one.whole_costs[0, CROWDING]
            if crowding <= enough or idle > patience:
                break
            report_progress(ACTIVITY)
            self._step(one, step, np.zeros(1, bool), level_groups=True)
            idle = 0 if one.whole_costs[0, CROWDING] < crowding else idle + 1
        return one

    def _population(self, start: Ints, size: int) -> Population:
        return Population(self._pool, self._goal, self._chance, start, size)

    def _step(self, population: Population, step: int, shaken: Bools, level_groups: bool) -> Bools:
        pairs = self._schedule.pairs(step, population.totals)
        forced = shaken[:, None] & (np.arange(pairs.shape[2]) == 0)
        return population.exchange(pairs, self._schedule.bundles(step), forced, level_groups)

    def _is_settled(self, population: Population, member: int) -> bool:
        """Tells whether the amounts meet their lower bound and the numbers' gaps, which it takes as 0, nearly do."""
        cost, least = population.whole_costs[member], self._least
        parts = np.arange(len(self._pool.held))
        unit = self._goal.unit * len(parts)
        slack = unit * _NEGLIGIBLE * _NEGLIGIBLE + min(least[IMBALANCE], unit * _SMALL * _SMALL) / 100
        if cost[LACKS] > least[LACKS] or cost[IMBALANCE] - least[IMBALANCE] > slack:
            return False
        return bool(self._goal.amount_costs(population.totals[member], parts).sum() <= least[IMBALANCE])
