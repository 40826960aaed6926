"""Finds the most even assignment of groups to parts that it can. Every balanced method calls this module."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Numbers
from foldstudio.engine.parts import folds_plan, is_new, pins
from foldstudio.engine.plan import Plan, fold_shares
from foldstudio.engine.problem import Problem
from foldstudio.engine.reproducible import RandomStream
from foldstudio.engine.search.bounds import costs_of, every_assignment, is_proved_best
from foldstudio.engine.search.budget import SHORT_SEARCH, work_for_table
from foldstudio.engine.search.cost import IMBALANCE, VIOLATIONS, Objective, ranking
from foldstudio.engine.search.dealing import capacities
from foldstudio.engine.search.local_search import ACTIVITY, LocalSearch
from foldstudio.engine.search.search_space import SearchSpace, make_search_space
from foldstudio.engine.search.tallies import Tallies

# To differ from the earlier ones, a repeat may have this much more imbalance than the first.
_REPEAT_FACTOR, _REPEAT_MARGIN = 1.25, 0.05
_SEARCHES_PER_REPEAT = 3
# With fewer groups to a fold than this, none are small enough to correct the mix of an overfull fold.
_GROUPS_TO_CORRECT_WITH = 20


@dataclass(frozen=True, eq=False)
class Assignment:
    """Holds one assignment of the groups to parts, its cost, and whether it is proved to be optimal."""

    # Each group's part.
    parts: Ints
    cost: Ints
    proved_best: bool


class Balancer:
    """Searches for even assignments of one problem's groups to parts that have the given shares."""

    def __init__(self, problem: Problem, shares: Floats) -> None:
        report_progress(ACTIVITY)
        self._tallies = Tallies(problem)
        self._rng = RandomStream(problem.seed)
        self._work = SHORT_SEARCH if problem.is_inner else work_for_table(int(np.count_nonzero(problem.groups >= 0)))
        self.aim_for(shares)

    @property
    def sizes(self) -> Floats:
        return self._tallies.sizes

    def aim_for(self, shares: Floats) -> None:
        """Replace the shares that the parts should hold in later searches."""
        self._objective = Objective(self._tallies.columns, self._tallies.overall, shares)

    def best(self, pinned: Ints) -> Assignment:
        """Return the best assignment found in which each pinned group keeps its part."""
        return next(self._ranked(pinned, len(self._objective.shares), self._work))

    def another(self, pinned: Ints, open_parts: int, earlier: Sequence[Assignment]) -> Assignment | None:
        """Return the best assignment found that differs from the earlier ones, or None if none is about as good."""
        for _ in range(_SEARCHES_PER_REPEAT):
            for assignment in self._ranked(pinned, open_parts, SHORT_SEARCH):
                if not self._is_about_as_good(assignment.cost, earlier[0].cost):
                    break
                if is_new(assignment.parts, (one.parts for one in earlier)):
                    return assignment
        return None

    def _ranked(self, pinned: Ints, open_parts: int, work: float) -> Iterator[Assignment]:
        """Yield assignments from best to worst, by exhaustive search if they are few and by local search otherwise."""
        objective = self._objective
        space = make_search_space(self._tallies, objective, pinned, open_parts, self._rng)
        assignments = every_assignment(space, objective)
        if assignments is not None:
            return self._ranked_exhaustively(space, assignments)
        assignments, costs = LocalSearch(space, objective, self._rng, work).run()
        return (
            Assignment(space.group_parts(assignments[one]), costs[one], is_proved_best(space, objective, costs[one]))
            for one in ranking(costs)
        )

    def _ranked_exhaustively(self, space: SearchSpace, assignments: Ints) -> Iterator[Assignment]:
        # Shuffled, so that the seed chooses among equally good ones.
        assignments = assignments[self._rng.shuffled(np.arange(len(assignments)))]
        costs, fills_every_part = costs_of(assignments, space, self._objective)
        assignments, costs = assignments[fills_every_part], costs[fills_every_part]
        least = costs[:, IMBALANCE].min()
        for one in ranking(costs):
            yield Assignment(space.group_parts(assignments[one]), costs[one], bool(costs[one, IMBALANCE] == least))

    def _is_about_as_good(self, cost: Ints, first: Ints) -> bool:
        unit = self._objective.unit * len(self._objective.shares)
        allowed = _REPEAT_FACTOR * math.sqrt(first[IMBALANCE] / unit) + _REPEAT_MARGIN
        return bool(cost[VIOLATIONS] <= first[VIOLATIONS]) and math.sqrt(cost[IMBALANCE] / unit) <= allowed


def balanced_folds(problem: Problem) -> Plan:
    """Make a balanced k-fold plan, with the repeats and the test part that the problem asks for."""
    shares = fold_shares(problem.folds, problem.test_share)
    kept = pins(problem, len(shares))
    balancer = Balancer(problem, shares)
    pinned = kept if problem.test_share is None else large_groups_in_folds(kept, balancer.sizes, shares)
    overfull = _overfull_folds(problem, pinned, balancer.sizes, shares)
    if overfull:
        pinned, reachable = overfull
        balancer.aim_for(reachable)
    repeats = repeated(balancer, pinned, problem.folds, problem.repeats)
    proved_best = are_proved_best(repeats) and not overfull and np.array_equal(pinned, kept)
    return folds_plan(problem, [one.parts for one in repeats], proved_best)


def _overfull_folds(problem: Problem, pinned: Ints, sizes: Floats, shares: Floats) -> tuple[Ints, Floats] | None:
    """Pin each group that is over a fold's share, and return the pins with the most even shares still reachable.

    Against equal shares such a fold is already far too large, so the squared gap would keep every other group out
    of it, and its outcomes would be the large group's alone. Against water-filled shares it can take a few groups
    that correct its mix. Return None unless a numeric outcome has such a group among many others.
    """
    is_numeric = any(isinstance(one, Numbers) for one in problem.variables[:1])
    if not is_numeric or len(sizes) < _GROUPS_TO_CORRECT_WITH * problem.folds:
        return None
    is_oversized = sizes > sizes.sum() * shares[0]
    pinned = _pinned_to_empty_folds(pinned, sizes, is_oversized, problem.folds)
    if not is_oversized.any() or (pinned[is_oversized] < 0).any():
        return None
    totals = np.bincount(pinned + 1, sizes, len(shares) + 1).astype(np.float64)
    free, held = totals[0], totals[1:]
    return (pinned, (held + capacities(held, shares, free)) / sizes.sum()) if free else None


def are_proved_best(repeats: Sequence[Assignment]) -> bool:
    """Tell whether the first repeat is proved to be optimal, and all the others are as even."""
    return repeats[0].proved_best and all(one.cost[IMBALANCE] == repeats[0].cost[IMBALANCE] for one in repeats)


def repeated(balancer: Balancer, pinned: Ints, open_parts: int, count: int) -> list[Assignment]:
    """Return `count` even assignments that differ in their first `open_parts` parts, as far as the data allows."""
    repeats = [balancer.best(pinned)]
    # Repeats share one test part, or each would train on the others' test rows.
    pinned = np.where(repeats[0].parts == open_parts, open_parts, pinned)
    while len(repeats) < count and (repeat := balancer.another(pinned, open_parts, repeats)):
        repeats.append(repeat)
    # Where the good plans run out, they are used again in turn.
    return (repeats * count)[:count]


def large_groups_in_folds(pinned: Ints, sizes: Floats, shares: Floats) -> Ints:
    """Pin groups that would fill most of the test part to empty folds, so that none dominates the final score."""
    is_large = sizes > sizes.sum() * max(shares.max() / 2, 2 / len(sizes))
    return _pinned_to_empty_folds(pinned, sizes, is_large, len(shares) - 1)


def _pinned_to_empty_folds(pinned: Ints, sizes: Floats, is_large: Bools, folds: int) -> Ints:
    """Pin each large group that is still free to an empty fold, from the largest down, while such folds last."""
    large = np.flatnonzero(is_large & (pinned < 0))
    empty = np.setdiff1d(np.arange(folds), pinned[pinned >= 0])
    largest = large[np.argsort(-sizes[large], kind="stable")][: len(empty)]
    pinned = pinned.copy()
    pinned[largest] = empty[: len(largest)]
    return pinned
