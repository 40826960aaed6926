"""Assigns groups to folds for a back-test on new groups, so that every split has rows on both sides."""

from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.variables import Classes
from foldstudio.engine.parts import row_codes
from foldstudio.engine.plan import fold_shares
from foldstudio.engine.problem import Problem
from foldstudio.engine.search.balancer import Balancer
from foldstudio.engine.time.windows import Windows


def group_folds(problem: Problem, windows: Windows) -> Ints | None:
    """Return the fold of each row's group, stratified by period, or None if some split must have an empty side."""
    pinned = match_groups_to_windows(problem, windows)
    if pinned is None:
        return None
    count = len(windows)
    periods = np.where(windows.times >= 0, windows.of_rows() + 1, -1)
    by_period = Classes("period", periods, tuple(map(str, range(count + 1))))
    balancer = Balancer(replace(problem, variables=(by_period,)), fold_shares(count))
    folds = row_codes(problem, balancer.best(np.full(problem.group_count, -1)).parts)
    if all((split.codes == 0).any() and (split.codes == 1).any() for split in replace(windows, folds=folds)):
        return folds
    # If no window needs one of the two earliest groups, it joins no fold, so that every split can train on it.
    parts = balancer.best(pinned).parts
    earliest = _earliest_groups(problem, windows)[0]
    parts[earliest[pinned[earliest] < 0]] = -1
    return row_codes(problem, parts)


def match_groups_to_windows(problem: Problem, windows: Windows) -> Ints | None:
    """Give each validation window a group of its own by bipartite matching, or return None if that is impossible.

    The result holds each group's window, or -1. No window gets the only group that it could train on.
    """
    earliest, first_times = _earliest_groups(problem, windows)
    if len(earliest) < 2:
        return None
    window_of_row = windows.of_rows()
    pairs = np.sort((window_of_row * problem.group_count + problem.groups)[window_of_row >= 0])
    window, group = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], problem.group_count)
    usable = (group != earliest[0]) | (first_times[1] < windows.ends[window])
    present = np.split(group[usable], np.searchsorted(window[usable], np.arange(1, len(windows))))
    pinned = np.full(problem.group_count, -1)
    return pinned if all(_augment_matching(one, present, pinned) for one in range(len(windows))) else None


def _earliest_groups(problem: Problem, windows: Windows) -> tuple[Ints, Ints]:
    """Return the two groups that appear first in time, and the time at which each first appears."""
    timed = windows.times >= 0
    first_times = np.full(problem.group_count, np.iinfo(windows.times.dtype).max, windows.times.dtype)
    np.minimum.at(first_times, problem.groups[timed], windows.times[timed])
    earliest = np.argsort(first_times, kind="stable")[:2]
    return earliest, first_times[earliest]


def _augment_matching(window: int, present: list[Ints], pinned: Ints) -> bool:
    """Add `window` to the matching in `pinned` along an augmenting path, and tell whether there was one.

    `present` lists the groups that each window may take. The path is found by breadth-first search.
    """
    # For each window reached: the window that wants its group, and that group.
    wanted_by = {window: (-1, -1)}
    queue = [window]
    for asking in queue:
        groups = present[asking]
        free = groups[pinned[groups] < 0]
        if len(free):
            group = int(free[0])
            while asking >= 0:
                pinned[group] = asking
                asking, group = wanted_by[asking]
            return True
        for group, holder in zip(groups.tolist(), pinned[groups].tolist(), strict=True):
            if holder not in wanted_by:
                wanted_by[holder] = (asking, group)
                queue.append(holder)
    return False
