"""Works out which times may be trained on before a held-out period, given the gap and the window."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from foldstudio.base.arrays import Ints, count_codes, look_up
from foldstudio.base.settings.durations import Duration, Moments
from foldstudio.engine.problem import Problem


@dataclass(frozen=True, eq=False)
class Reach:
    """If the held-out rows start at time t, then training runs from time `firsts[t]` up to just before `ends[t]`."""

    # Each row's place among the distinct times of the included rows; -1 if it is excluded or has no time.
    times: Ints
    # For each of those times, its place among all of the problem's times.
    ranks: Ints
    firsts: Ints
    ends: Ints

    @classmethod
    def of(cls, problem: Problem) -> Self:
        assert problem.times is not None
        times = np.where(problem.groups >= 0, problem.times, -1)
        occurs = count_codes(times) > 0
        ranks = np.flatnonzero(occurs)
        gap, window, calendar = problem.gap, problem.window, problem.calendar
        if isinstance(gap, Duration):
            assert calendar is not None
            starts, lasts = (moments[ranks] for moments in calendar.periods(gap))
            # A later start must never train on less, as it could where clocks go back or a month is short.
            ends = np.minimum.accumulate(_ranks_of(_before(starts, gap), lasts)[::-1])[::-1]
        else:
            ends = (np.arange(len(ranks)) - min(gap, len(ranks))).clip(0)
        if isinstance(window, Duration):
            assert calendar is not None
            starts, lasts = (moments[ranks] for moments in calendar.periods(window))
            # A gap that starts within a period takes all of it.
            gap_starts = np.minimum(_before(starts, gap), starts[ends]) if isinstance(gap, Duration) else starts[ends]
            last_trained = np.maximum.accumulate(lasts)[(ends - 1).clip(0)]
            firsts = _ranks_of(_before(np.maximum(gap_starts, last_trained), window), starts)
        else:
            firsts = np.zeros_like(ends) if window is None else (ends - min(window, len(ranks))).clip(0)
        return cls(look_up((np.cumsum(occurs) - 1).astype(np.int32), times, missing=-1), ranks, firsts, ends)

    @property
    def least_first(self) -> int:
        """Count the times that must pass before a held-out period can start and have something to train on."""
        return max(1, int(np.searchsorted(self.ends, 1)))


def _ranks_of(limits: Moments, moments: Moments) -> Ints:
    """Count the leading moments that are all before each limit."""
    return np.searchsorted(np.maximum.accumulate(moments), limits)


def _before(moments: Moments, duration: Duration) -> Moments:
    """Go back by a duration. A day that the earlier month lacks becomes its last: 31 March gives 28 February."""
    if not duration.months:
        return moments - np.timedelta64(duration.minutes + 1440 * duration.days, "m")
    days, months = moments.astype("M8[D]"), moments.astype("M8[M]")
    earlier = months - duration.months
    day = np.minimum(earlier + (days - months), (earlier + 1).astype("M8[D]") - 1)
    shifted: Moments = day + (moments - days)
    return shifted
