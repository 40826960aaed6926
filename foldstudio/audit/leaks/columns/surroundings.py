"""Lays out the outcomes before and after some rows of a series, in the forms that features are made of."""

from collections.abc import Iterator

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property

# The windows whose outcomes may have any weights, as rows back and rows ahead.
_REACH = 12
_WINDOWS = ((1, 0), (0, 1), (1, 1), (2, 0), (0, 2), (2, 2), (4, 0), (0, 4), (3, 3), (6, 6), (12, 0), (0, 12), (12, 12))
# A weighted sum of exponential means with these decays comes close to one with any other, over so many rows.
_DECAYS, _MEMORY = np.array([0.15, 0.4, 0.6, 0.75, 0.87, 0.94]), 48
ROWS_MATCHED = 400


class Surroundings:
    """Holds the outcomes around some places of rows that are sorted by series and time.

    Terms are fitted together. Of a window's summaries, one for each length, any may equal the column.
    """

    def __init__(self, outcome: Floats, series: Ints, places: Ints) -> None:
        near = places[:, None] + np.arange(-_MEMORY, _REACH + 1)
        starts, ends = (np.searchsorted(series, series[places], side) for side in ("left", "right"))
        window = np.where((near >= starts[:, None]) & (near < ends[:, None]), outcome.take(near, mode="clip"), np.nan)
        sums, counts = (np.append(0, np.cumsum(one)) for one in (np.nan_to_num(outcome), np.isfinite(outcome)))
        self._before, so_far, in_all = (
            np.column_stack([sums[end] - sums[starts], (sums[end] - sums[starts]) / (counts[end] - counts[starts])])
            for end in (places, places + 1, ends)
        )
        firsts = np.flatnonzero(np.diff(series, prepend=-2))
        self._highest = np.fmax.reduceat(outcome, firsts)[np.searchsorted(firsts, starts), None]
        self._window, self._last = window, outcome[ends - 1, None]
        self._past, self._with_own = window[:, _MEMORY - 1 :: -1], window[:, _MEMORY::-1]
        self._totals = np.hstack([outcome[places, None], so_far, in_all, self._highest])
        # A group's total follows its size, which is made from no outcome.
        self.plain = np.column_stack([outcome[places], ends - starts])
        # A column that is made from any of the terms correlates with one of these.
        nearest = window[:, _MEMORY - _REACH :]
        self.signs = np.hstack([nearest, self._totals, np.diff(nearest, axis=1)])

    @cached_property
    def earlier_terms(self) -> list[Floats]:
        lags = (self._past[:, :back] for back in {back for back, _ in _WINDOWS if back})
        return [*lags, self._before, _exponential_means(self._past)]

    @cached_property
    def other_terms(self) -> list[Floats]:
        windows = (self._window[:, _MEMORY - back : _MEMORY + ahead + 1] for back, ahead in _WINDOWS)
        return [*windows, self._highest, self._last, self._totals, _exponential_means(self._with_own)]

    @cached_property
    def earlier_windows(self) -> list[Floats]:
        return list(_running(self._past[:ROWS_MATCHED]))

    @cached_property
    def other_windows(self) -> list[Floats]:
        window = self._window[:ROWS_MATCHED]
        centred = window[:, _MEMORY + np.array(sorted(range(-_REACH, _REACH + 1), key=abs))]
        ways = self._with_own[:ROWS_MATCHED], window[:, _MEMORY:], window[:, _MEMORY + 1 :], centred
        return [summaries for outcomes in ways for summaries in _running(outcomes)]


def _running(outcomes: Floats) -> Iterator[Floats]:
    """Yield the total, mean, spread, extremes and median of each row's first outcome, of its first two, and so on."""
    counts = np.isfinite(outcomes).cumsum(axis=1)
    totals = np.where(counts > 0, np.nancumsum(outcomes, axis=1), np.nan)
    squares = np.nancumsum(np.square(outcomes), axis=1) - np.square(totals) / counts
    yield from (totals, totals / counts, np.sqrt(squares.clip(min=0) / (counts - 1)))
    yield from (extreme.accumulate(outcomes, axis=1) for extreme in (np.fmin, np.fmax))
    medians = []
    for length in range(1, _REACH + 1):
        middle = np.column_stack([(counts[:, length - 1] - 1) // 2, counts[:, length - 1] // 2])
        medians.append(np.take_along_axis(np.sort(outcomes[:, :length]), middle, axis=1).mean(axis=1))
    yield np.column_stack(medians)


def _exponential_means(outcomes: Floats) -> Floats:
    """Give each row's means with fading weights, as they are rescaled at a series' start, and as a recursion is."""
    is_filled, weights = np.isfinite(outcomes), _DECAYS ** np.arange(outcomes.shape[1])[:, None]
    sums, mass = np.where(is_filled, outcomes, 0) @ weights, is_filled @ weights
    oldest = np.take_along_axis(outcomes, is_filled.cumsum(axis=1).argmax(axis=1)[:, None], axis=1)
    return np.hstack([sums / mass, oldest + (1 - _DECAYS) * (sums - mass * oldest)])
