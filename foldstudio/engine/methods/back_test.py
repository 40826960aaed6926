"""Makes a back-test with an expanding window: each split validates one period and trains on earlier rows."""

from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Floats, Ints, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import FOLD, Noun, agree
from foldstudio.engine.exact_sums import FIXED_POINT, integer_weights
from foldstudio.engine.plan import Plan
from foldstudio.engine.problem import Method, Problem
from foldstudio.engine.time.cuts import period_starts
from foldstudio.engine.time.new_groups import group_folds, match_groups_to_windows
from foldstudio.engine.time.windows import Windows

_TIME = Noun("distinct time", "distinct times")


def _back_test(problem: Problem) -> Plan:
    times = _times_in_use(problem)
    sizes = _sizes_by_time(problem, times)
    if len(sizes) < problem.folds + 1 + problem.gap:
        raise _too_few_times(problem, times, sizes)
    windows = _windows(problem, times, sizes, problem.folds)
    if not problem.new_groups:
        return Plan("splits", windows)
    folds = group_folds(problem, windows)
    if folds is None:
        raise InputError(
            f"These rows cannot make {FOLD.counted(problem.folds)} that hold out both new groups and later times. "
            "Each needs a group of its own in its period, and another group before that period to train on.",
            *(_fewer_folds(problem, times, sizes) or [Remedy("Let groups be on both sides", "target", "later")]),
        )
    return Plan("splits", replace(windows, folds=folds))


def _times_in_use(problem: Problem) -> Ints:
    """Return each row's rank among the distinct times of the included rows, or -1 if it is excluded or has no time."""
    if problem.times is None:
        raise InputError("A back-test needs dates or numbers that order the rows.", Remedy("Choose them", "time"))
    times = np.where(problem.groups >= 0, problem.times, -1)
    occurs = np.bincount(times + 1)[1:] > 0
    return look_up((np.cumsum(occurs) - 1).astype(np.int32), times, missing=-1)


def _sizes_by_time(problem: Problem, times: Ints) -> Floats:
    """Return the size of each distinct time in rows, groups or exposure, as the problem asks."""
    timed = times >= 0
    sizes = None
    if problem.size_by == "weight" and problem.weights is not None and problem.weights[timed].any():
        sizes = integer_weights(problem.weights[timed])
    elif problem.size_by == "groups":
        # A group counts once in all, shared among its rows.
        groups = problem.groups[timed]
        sizes = np.rint(FIXED_POINT / np.bincount(groups)[groups])
    return np.bincount(times[timed], sizes).astype(np.float64)


def _windows(problem: Problem, times: Ints, sizes: Floats, folds: int) -> Windows:
    return Windows(times, period_starts(sizes, folds + 1, least_first=problem.gap + 1), problem.gap)


def _too_few_times(problem: Problem, times: Ints, sizes: Floats) -> InputError:
    count, needed = len(sizes), problem.folds + 1 + problem.gap
    remedies = _fewer_folds(problem, times, sizes)
    widest_gap = count - 1 - problem.folds
    if widest_gap >= 0:
        remedies.append(Remedy(f"Use a gap of {widest_gap:,}", "gap", widest_gap))
    return InputError(
        f"There {agree(count, 'is', 'are')} only {_TIME.counted(count)}, and {FOLD.counted(problem.folds)} need "
        f"{needed:,}: one to train on first, {f'{problem.gap:,} for the gap, ' if problem.gap else ''}"
        "and one for each fold to validate.",
        *(remedies or [Remedy("Choose another time column", "time")]),
    )


def _fewer_folds(problem: Problem, times: Ints, sizes: Floats) -> list[Remedy]:
    """Suggest the largest smaller number of folds that these rows allow, if there is one."""
    most = min(problem.folds - 1, len(sizes) - 1 - problem.gap)
    for folds in range(most, 1, -1):
        report_progress("Looking for a number of folds that works")
        if (
            not problem.new_groups
            or match_groups_to_windows(problem, _windows(problem, times, sizes, folds)) is not None
        ):
            return [Remedy(f"Use {FOLD.counted(folds)}", "folds", folds)]
    return []


TIME = Method(
    name="time",
    title="Back-test",
    description=(
        "The rows are put in time order and cut, between distinct times, into periods of about equal size. "
        "Each period after the first has one split, which validates in it and trains on earlier rows only."
    ),
    make=_back_test,
    accepted_settings=frozenset({"folds", "seed", "size_by", "time", "gap"}),
)
