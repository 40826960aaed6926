"""Assigns groups to parts as evenly as can be found. Every balanced method comes through here."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.progress import report_progress
from foldstudio.engine.parts import folds_plan, pins
from foldstudio.engine.plan import Plan, fold_shares
from foldstudio.engine.problem import Problem
from foldstudio.engine.random_stream import Chance
from foldstudio.engine.repeats import is_new
from foldstudio.engine.search.bounds import is_proved_best
from foldstudio.engine.search.cost import IMBALANCE, LACKS, Goal, ranking
from foldstudio.engine.search.exhaustive import costs_of, every_assignment
from foldstudio.engine.search.local_search import ACTIVITY, Search
from foldstudio.engine.search.pool import Pool, make_pool
from foldstudio.engine.search.tallies import Tallies

# To differ from the earlier ones, a repeat may have this much more imbalance than the first.
_REPEAT_FACTOR, _REPEAT_MARGIN = 1.25, 0.05
_SEARCHES_PER_REPEAT = 3


@dataclass(frozen=True, eq=False)
class Assignment:
    # Each group's part.
    parts: Ints
    cost: Ints
    proved_best: bool


class Balancer:
    def __init__(self, problem: Problem, shares: Floats) -> None:
        report_progress(ACTIVITY)
        self._tallies = Tallies(problem)
        self._goal = Goal(self._tallies.columns, self._tallies.whole, shares)
        self._chance = Chance(problem.seed)

    @property
    def sizes(self) -> Floats:
        return self._tallies.sizes

    def best(self, pinned: Ints) -> Assignment:
        return next(self._ranked(pinned, len(self._goal.shares)))

    def another(self, pinned: Ints, open_parts: int, earlier: Sequence[Assignment]) -> Assignment | None:
        """The best assignment that is none of the earlier ones, if a good one can be found."""
        for _ in range(_SEARCHES_PER_REPEAT):
            for assignment in self._ranked(pinned, open_parts):
                if not self._is_about_as_good(assignment.cost, earlier[0].cost):
                    break
                if is_new(assignment.parts, (one.parts for one in earlier)):
                    return assignment
        return None

    def _ranked(self, pinned: Ints, open_parts: int) -> Iterator[Assignment]:
        """Assignments from the best down."""
        goal = self._goal
        pool = make_pool(self._tallies, goal, pinned, open_parts, self._chance)
        assignments = every_assignment(pool, goal)
        if assignments is not None:
            return self._ranked_exhaustively(pool, assignments)
        assignments, costs = Search(pool, goal, self._chance).run()
        return (
            Assignment(pool.group_parts(assignments[one]), costs[one], is_proved_best(pool, goal, costs[one]))
            for one in ranking(costs)
        )

    def _ranked_exhaustively(self, pool: Pool, assignments: Ints) -> Iterator[Assignment]:
        # Shuffled, so that the seed chooses among equally good ones.
        assignments = assignments[self._chance.shuffled(np.arange(len(assignments)))]
        costs, fills_every_part = costs_of(assignments, pool, self._goal)
        assignments, costs = assignments[fills_every_part], costs[fills_every_part]
        least = costs[:, IMBALANCE].min()
        for one in ranking(costs):
            yield Assignment(pool.group_parts(assignments[one]), costs[one], bool(costs[one, IMBALANCE] == least))

    def _is_about_as_good(self, cost: Ints, first: Ints) -> bool:
        unit = self._goal.unit * len(self._goal.shares)
        allowed = _REPEAT_FACTOR * math.sqrt(first[IMBALANCE] / unit) + _REPEAT_MARGIN
        return bool(cost[LACKS] <= first[LACKS]) and math.sqrt(cost[IMBALANCE] / unit) <= allowed


def balanced_folds(problem: Problem) -> Plan:
    shares = fold_shares(problem.folds, problem.test_share)
    kept = pins(problem, len(shares))
    balancer = Balancer(problem, shares)
    pinned = kept if problem.test_share is None else large_groups_in_folds(kept, balancer.sizes, shares)
    repeats = _repeats(problem, balancer, pinned)
    first = repeats[0]
    are_alike = all(one.cost[IMBALANCE] == first.cost[IMBALANCE] for one in repeats)
    proved_best = first.proved_best and are_alike and np.array_equal(pinned, kept)
    return folds_plan(problem, [one.parts for one in repeats], proved_best)


def _repeats(problem: Problem, balancer: Balancer, pinned: Ints) -> list[Assignment]:
    repeats = [balancer.best(pinned)]
    # Repeats share one test part, or each would train on the others' test rows.
    pinned = np.where(repeats[0].parts == problem.folds, problem.folds, pinned)
    while len(repeats) < problem.repeats and (repeat := balancer.another(pinned, problem.folds, repeats)):
        repeats.append(repeat)
    # Where the good plans run out, they are used again in turn.
    return (repeats * problem.repeats)[: problem.repeats]


def large_groups_in_folds(pinned: Ints, sizes: Floats, shares: Floats) -> Ints:
    """Pins groups that would fill most of the test part to empty folds, or the final score would be theirs."""
    large = np.flatnonzero((sizes > sizes.sum() * max(shares.max() / 2, 2 / len(sizes))) & (pinned < 0))
    empty = np.setdiff1d(np.arange(len(shares) - 1), pinned[pinned >= 0])
    largest = large[np.argsort(-sizes[large], kind="stable")][: len(empty)]
    pinned = pinned.copy()
    pinned[largest] = empty[: len(largest)]
    return pinned
