"""Sets the rows from a given time on aside as the test part, and lets a method divide the earlier ones."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.engine.plan import Labelling, Plan, holdout_labels
from foldstudio.engine.problem import Problem
from foldstudio.engine.reproducible import RandomStream
from foldstudio.engine.time.reach import Reach
from foldstudio.engine.time.windows import Windows

# Where the test part must hold new groups, it gets at least this share of the later rows.
_LEAST_TESTED = 0.2


def out_of_time_plan(problem: Problem, divide: Callable[[Problem], Plan] | None, is_back_test: bool) -> Plan:
    """Make a plan whose test part starts at `problem.test_from`. Without `divide`, all earlier rows train."""
    assert problem.test_from is not None
    reach = Reach.of(problem)
    start = np.searchsorted(reach.ranks, problem.test_from)
    # A back-test applies the window to each of its splits instead.
    first = 0 if is_back_test else reach.firsts[start]
    earlier, test = (reach.times >= first) & (reach.times < reach.ends[start]), reach.times >= start
    if not earlier.any():
        raise InputError("The gap and the window leave no rows to train on before the test part.", *_wider(problem))
    if problem.new_groups:
        is_tested = look_up(_tested_groups(problem, earlier, test), problem.groups, missing=False)
        earlier, test = earlier & ~is_tested, test & is_tested
    if divide is None:
        codes = np.select([earlier, test], [0, 1], -1).astype(np.int8)
        return Plan("holdout", (Labelling.of_parts(codes, holdout_labels(2), _shares(problem, codes)),))
    plan = divide(problem.only(earlier))
    if isinstance(plan.labellings, Windows):
        return replace(plan, labellings=replace(plan.labellings, test=test))
    share = float(_shares(problem, np.select([earlier, test], [0, 1], -1))[1])
    return Plan(plan.shape, tuple(_with_test_part(one, test, share) for one in plan.labellings))


def _wider(problem: Problem) -> list[Remedy]:
    given = (("gap", problem.gap), ("window", problem.window))
    return [Remedy(f"Do without the {name}", name, None) for name, length in given if length]


def _shares(problem: Problem, codes: Ints) -> Floats:
    """Return the shares that the earlier rows and the test part hold. A date decides them, so they count as meant."""
    sizes = np.bincount(codes + 1, problem.weights if problem.size_by == "weight" else None, 3)[1:]
    if problem.size_by == "groups" or not sizes.all():
        sizes = np.array([np.count_nonzero(np.bincount(problem.groups[codes == part])) for part in (0, 1)])
    shares: Floats = sizes / sizes.sum()
    return shares


def _with_test_part(folds: Labelling, test: Bools, share: float) -> Labelling:
    count = len(folds.labels)
    return Labelling.of_folds(np.where(test, count, folds.codes), count, share)


def _tested_groups(problem: Problem, earlier: Bools, later: Bools) -> Bools:
    """Mark the groups of the test part: those with no earlier rows, and others drawn at random if these are few."""
    rows_before, rows_after = (
        np.bincount(problem.groups[rows], minlength=problem.group_count) for rows in (earlier, later)
    )
    is_tested: Bools = rows_before == 0
    lacking = _LEAST_TESTED * rows_after.sum() - rows_after[is_tested].sum()
    if lacking > 0:
        returning = RandomStream(problem.seed).shuffled(np.flatnonzero(~is_tested & (rows_after > 0)))
        wanted = int(np.searchsorted(np.cumsum(rows_after[returning]), lacking)) + 1
        is_tested[returning[: min(wanted, np.count_nonzero(rows_before) - 1)]] = True
    if not rows_after[is_tested].any():
        message = "All these rows are of one group, so the test part cannot hold new ones."
        raise InputError(message, Remedy("Let groups be on both sides", "target", "later"))
    return is_tested
