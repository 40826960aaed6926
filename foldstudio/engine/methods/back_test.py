"""Makes a back-test: each split validates one period and trains on earlier rows, all or those in a sliding window."""

from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.durations import Duration
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import FOLD, SPLIT, Noun, agree
from foldstudio.engine.plan import Plan
from foldstudio.engine.problem import Method, Problem
from foldstudio.engine.reproducible import FIXED_POINT, integer_weights
from foldstudio.engine.time.cuts import period_starts
from foldstudio.engine.time.new_groups import group_folds, match_groups_to_windows
from foldstudio.engine.time.reach import Reach
from foldstudio.engine.time.windows import Windows

_TIME = Noun("distinct time", "distinct times")


def _back_test(problem: Problem) -> Plan:
    if problem.times is None:
        raise InputError("A back-test needs dates or numbers that order the rows.", Remedy("Choose them", "time"))
    reach = Reach.of(problem)
    sizes = _sizes_by_time(problem, reach.times)
    if len(sizes) < problem.folds + reach.least_first:
        raise _too_few_times(problem, reach, sizes)
    windows = _windows(reach, sizes, problem.folds)
    if problem.new_groups:
        windows = _on_new_groups(problem, reach, sizes, windows)
    if problem.window is not None and (empty := sum(not (split.codes == 0).any() for split in windows)):
        raise InputError(
            f"The window is too short: in {empty:,} of {SPLIT.counted(len(windows))} it holds no rows to train on.",
            Remedy("Choose a longer window", "window"),
            Remedy("Train on all earlier rows", "window", None),
        )
    return Plan("splits", windows)


def _on_new_groups(problem: Problem, reach: Reach, sizes: Floats, windows: Windows) -> Windows:
    folds = group_folds(problem, windows)
    if folds is None:
        raise InputError(
            f"These rows cannot make {FOLD.counted(problem.folds)} that hold out both new groups and later times. "
            "Each needs a group of its own in its period, and another group before that period to train on.",
            *(_fewer_folds(problem, reach, sizes) or [Remedy("Let groups be on both sides", "target", "later")]),
        )
    return replace(windows, folds=folds)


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


def _windows(reach: Reach, sizes: Floats, folds: int) -> Windows:
    starts = period_starts(sizes, folds + 1, reach.least_first)
    if reach.ends[starts[0]] < starts[0]:
        # A gap can use up the first period. The first split should still train on half of what a split validates.
        before = np.append(0, np.cumsum(sizes))
        trains_enough = 2 * folds * before[reach.ends] >= before[-1] - before[:-1]
        least = min(int(np.count_nonzero(~trains_enough)), len(sizes) - folds)
        if least > starts[0]:
            starts = period_starts(sizes, folds + 1, least)
    return Windows(reach.times, starts, reach.firsts[starts], reach.ends[starts])


def _too_few_times(problem: Problem, reach: Reach, sizes: Floats) -> InputError:
    count, remedies = len(sizes), _fewer_folds(problem, reach, sizes)
    widest_gap = count - 1 - problem.folds
    if isinstance(problem.gap, Duration) and widest_gap >= 0:
        return InputError(
            f"A gap of {problem.gap.in_words} after the first time leaves {_TIME.counted(count - reach.least_first)} "
            f"to validate, too few for {FOLD.counted(problem.folds)}.",
            *remedies,
            Remedy("Choose a shorter gap", "gap"),
        )
    if widest_gap >= 0:
        remedies.append(Remedy(f"Use a gap of {widest_gap:,}", "gap", widest_gap))
    gap = 0 if isinstance(problem.gap, Duration) else problem.gap
    return InputError(
        f"There {agree(count, 'is', 'are')} only {_TIME.counted(count)}, and {FOLD.counted(problem.folds)} "
        f"need {problem.folds + 1 + gap:,}: one to train on first, {f'{gap:,} for the gap, ' if gap else ''}"
        "and one for each fold to validate.",
        *(remedies or [Remedy("Choose another time column", "time")]),
    )


def _fewer_folds(problem: Problem, reach: Reach, sizes: Floats) -> list[Remedy]:
    """Suggest the largest smaller number of folds that these rows allow, if there is one."""
    most = min(problem.folds - 1, len(sizes) - reach.least_first)
    for folds in range(most, 1, -1):
        report_progress("Looking for a number of folds that works")
        if not problem.new_groups or match_groups_to_windows(problem, _windows(reach, sizes, folds)) is not None:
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
    accepted_settings=frozenset({"folds", "seed", "size_by", "time", "gap", "window", "test_from"}),
)
