"""Divides the distinct times into consecutive periods of about equal size (the linear partition problem)."""

from itertools import pairwise

import numpy as np

from foldstudio.base.arrays import Floats, Ints

# How many times either way each cut may shift in one round.
_REACH = 32
_MOST_ROUNDS = 20
_SIZE_STEPS = 2**30


def period_starts(sizes: Floats, periods: int, least_first: int) -> Ints:
    """Return the index of the first time in each period after the first, given the size of each time.

    No period is empty, and the first holds at least `least_first` times.
    """
    reached = np.append(0, np.cumsum(sizes))
    # Small enough to square in int64. Counts of rows are left as they are.
    reached = np.rint(reached / max(1, reached[-1] / _SIZE_STEPS)).astype(np.int64)
    starts = _quantile_starts(np.diff(reached), periods, least_first)
    for _ in range(_MOST_ROUNDS):
        starts, before = _best_starts_near(starts, reached, least_first), starts
        if np.array_equal(starts, before):
            break
    return starts


def _quantile_starts(sizes: Ints, periods: int, least_first: int) -> Ints:
    """Guess the periods' starts from quantiles of size, counting an oversized time as one period's worth."""
    sizes = np.append(sizes[:least_first].sum(), sizes[least_first:])
    largest = np.sort(sizes)[::-1][:periods]
    levels = (sizes.sum() - (np.cumsum(largest) - largest)) // (periods - np.arange(periods))
    reached = np.cumsum(np.minimum(sizes, max(levels.min(), 1)))
    cuts = np.arange(1, periods)
    starts = np.searchsorted(reached, reached[-1] * cuts // periods, side="right")
    spare = np.maximum.accumulate(np.clip(starts - cuts, 0, len(sizes) - periods))
    return spare + cuts + (least_first - 1)


def _best_starts_near(starts: Ints, reached: Ints, least_first: int) -> Ints:
    """Move each start by up to _REACH times to minimise the sum of squared period sizes, by dynamic programming."""
    times = len(reached) - 1
    choices = [*np.clip(starts[:, None] + np.arange(-_REACH, _REACH + 1), least_first, times), np.array([times])]
    impossible = 2 * _SIZE_STEPS**2
    costs, came_from = reached[choices[0]] ** 2, []
    for earlier, later in pairwise(choices):
        through = costs + (reached[later, None] - reached[earlier]) ** 2
        through[later[:, None] <= earlier] = impossible
        came_from.append(through.argmin(axis=1))
        costs = through.min(axis=1)
    best, choice = np.empty_like(starts), 0
    for cut in reversed(range(len(starts))):
        choice = came_from[cut][choice]
        best[cut] = choices[cut][choice]
    return best
