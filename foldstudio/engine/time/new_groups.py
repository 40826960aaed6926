"""Group-folds for a back-test on new groups, chosen so that no split has an empty side."""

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
    """Each row's group-fold, with every period spread evenly over the folds; None if no folds will do."""
    pinned = safe_pins(problem, windows)
    if pinned is None:
        return None
    count = len(windows)
    periods = np.where(windows.times >= 0, windows.of_rows() + 1, -1)
    by_period = Classes("period", periods, tuple(map(str, range(count + 1))))
    balancer = Balancer(replace(problem, variables=(by_period,)), fold_shares(count))
    folds = row_codes(problem, balancer.best(np.full(problem.group_count, -1)).parts)
    if all((split.codes == 0).any() and (split.codes == 1).any() for split in replace(windows, folds=folds)):
        return folds
    # A founder that no window needs joins no fold, so that every split can train on it.
    parts = balancer.best(pinned).parts
    founders = _founders(problem, windows)[0]
    parts[founders[pinned[founders] < 0]] = -1
    return row_codes(problem, parts)


def safe_pins(problem: Problem, windows: Windows) -> Ints | None:
    """One group for each window to validate, never the only one that it could train on; None if there are none."""
    founders, first_times = _founders(problem, windows)
    if len(founders) < 2:
        return None
    window_of_row = windows.of_rows()
    pairs = np.sort((window_of_row * problem.group_count + problem.groups)[window_of_row >= 0])
    window, group = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], problem.group_count)
    usable = (group != founders[0]) | (first_times[1] < windows.starts[window] - windows.gap)
    present = np.split(group[usable], np.searchsorted(window[usable], np.arange(1, len(windows))))
    pinned = np.full(problem.group_count, -1)
    return pinned if all(_match(one, present, pinned) for one in range(len(windows))) else None


def _founders(problem: Problem, windows: Windows) -> tuple[Ints, Ints]:
    """The two groups that appear first, and when they do."""
    timed = windows.times >= 0
    first_times = np.full(problem.group_count, np.iinfo(windows.times.dtype).max, windows.times.dtype)
    np.minimum.at(first_times, problem.groups[timed], windows.times[timed])
    founders = np.argsort(first_times, kind="stable")[:2]
    return founders, first_times[founders]


def _match(window: int, present: list[Ints], pinned: Ints) -> bool:
    """Pins a group to the window, if need be by passing other windows' groups along a chain."""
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
