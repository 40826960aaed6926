"""Improves an assignment by iterated local search.

Pairs of parts exchange items while that lowers the cost. When it stalls, a random move is forced (the perturbation),
and further exchanges repair the damage.
"""

import math

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.progress import report_progress
from foldstudio.engine.reproducible import RandomStream, stable_order
from foldstudio.engine.search.bounds import lower_bound
from foldstudio.engine.search.budget import Budget, budget_for_chains, budget_for_single_exchanges
from foldstudio.engine.search.cost import COUNT_GAP, IMBALANCE, VIOLATIONS, Objective, is_lower, ranking
from foldstudio.engine.search.exchanges import is_chained, smallest_subsets
from foldstudio.engine.search.population import Population
from foldstudio.engine.search.search_space import SearchSpace

ACTIVITY = "Evening out the folds"
# How often a stalled member starts again from the best of all, rather than from its own best.
_RESTART_FROM_BEST = 0.3
# The search gives up after this share of its steps without closing a hundredth of the way to the bound.
_PATIENCE = 0.5
# Gaps in a number that are not worth another step: under this, or under 1% of a small imbalance.
_NEGLIGIBLE, _SMALL = 2e-5, 0.02
# Numbers of groups within this of their shares are alike.
_LIKE_COUNTS = 0.003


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


class LocalSearch:
    """Runs the iterated local search on a population of assignments, for a counted number of steps.

    `work` limits a search that evens out a number. Other searches stop at their bound, or at a fixed limit.
    """

    def __init__(self, space: SearchSpace, objective: Objective, rng: RandomStream, work: float) -> None:
        self._space, self._objective, self._rng = space, objective, rng
        self._least = lower_bound(space, objective)
        self._budget = budget_for_chains(space, work) if is_chained(objective) else budget_for_single_exchanges(space)
        self._schedule = Schedule(space.open_parts, self._budget, objective, rng)
        # Steps without gain after which a part has probably met most others.
        self._stall = max(2, (space.open_parts - 1) * 3 // 4)

    def run(self) -> tuple[Ints, Ints]:
        """Return the good assignments of the items that were found, one to a row, and their costs."""
        assignments, costs = self._explore()
        evened = self._even_out_counts(assignments[ranking(costs)[0]])
        return np.vstack([evened.parts, assignments]), np.vstack([evened.total_costs, costs])

    def _explore(self) -> tuple[Ints, Ints]:
        """Run the search, and return every assignment at which a member stalled or stopped, with its cost."""
        budget = self._budget
        now, kept = (self._population(self._space.start, budget.members) for _ in range(2))
        found = []
        idle = np.zeros(budget.members, np.int64)
        to_beat, last_progress = now.total_costs[0], 0
        for step in range(budget.steps):
            report_progress(ACTIVITY, step / budget.steps)
            costs = now.total_costs
            leader = ranking(costs)[0]
            if is_lower(costs[leader, :COUNT_GAP], to_beat[:COUNT_GAP]):
                to_beat, last_progress = costs[leader] - (costs[leader] - self._least) // 100, step
            if step - last_progress > _PATIENCE * budget.steps or self._has_converged(now, leader):
                break
            stalled = idle >= self._stall
            if stalled.any():
                found.append((now.parts[stalled], costs[stalled]))
                self._restart(now, kept, np.flatnonzero(stalled))
            idle = np.where(self._step(now, step, stalled, even_counts=False) | stalled, 0, idle + 1)
        assignments, all_costs = zip(*found, (now.parts, now.total_costs), strict=True)
        return np.vstack(assignments), np.vstack(all_costs)

    def _restart(self, now: Population, kept: Population, stalled: Ints) -> None:
        """Save each stalled member's assignment if it is its best so far, and restart the member from a saved one.

        That is usually its own best, and sometimes the best of the whole population.
        """
        no_worse = stalled[~is_lower(kept.total_costs[stalled, :COUNT_GAP], now.total_costs[stalled, :COUNT_GAP])]
        kept.take(no_worse, now, no_worse)
        followers = stalled[self._rng.fractions(len(stalled)) < _RESTART_FROM_BEST]
        kept.take(followers, kept, ranking(kept.total_costs)[:1])
        now.take(stalled, kept, stalled)

    def _even_out_counts(self, start: Ints) -> Population:
        """Even out the parts' numbers of groups, using only exchanges that do not raise the imbalance."""
        one = self._population(start, 1)
        enough = self._least[COUNT_GAP] + self._objective.count_gap_of(_LIKE_COUNTS)
        # Where a number is balanced, hardly any exchange is free.
        patience = 0 if self._objective.columns.ratios else min(3 * self._stall, 24)
        idle = 0
        for step in range(self._budget.steps // 2):
            count_gap = one.total_costs[0, COUNT_GAP]
            if count_gap <= enough or idle > patience:
                break
            report_progress(ACTIVITY)
            self._step(one, step, np.zeros(1, bool), even_counts=True)
            idle = 0 if one.total_costs[0, COUNT_GAP] < count_gap else idle + 1
        return one

    def _population(self, start: Ints, size: int) -> Population:
        return Population(self._space, self._objective, self._rng, start, size)

    def _step(self, population: Population, step: int, perturbed: Bools, even_counts: bool) -> Bools:
        pairs = self._schedule.pairs(step, population.totals)
        forced = perturbed[:, None] & (np.arange(pairs.shape[2]) == 0)
        return population.exchange(pairs, self._schedule.subsets(step), forced, even_counts)

    def _has_converged(self, population: Population, member: int) -> bool:
        """Tell whether a member meets the lower bound in size and strata, and has negligible gaps in numbers."""
        cost, least = population.total_costs[member], self._least
        parts = np.arange(len(self._space.pinned_totals))
        unit = self._objective.unit * len(parts)
        slack = unit * _NEGLIGIBLE * _NEGLIGIBLE + min(least[IMBALANCE], unit * _SMALL * _SMALL) / 100
        if cost[VIOLATIONS] > least[VIOLATIONS] or cost[IMBALANCE] - least[IMBALANCE] > slack:
            return False
        return bool(self._objective.amount_costs(population.totals[member], parts).sum() <= least[IMBALANCE])
