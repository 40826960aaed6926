"""Estimates curves from follow-up that may be censored, with the conventions of R's survival and riskRegression."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property

CENSORED, EVENT, COMPETING = 0, 1, 2
# Up to this many ranks per row, counting them is quicker than sorting.
_SPARSE_FROM = 10


@dataclass(frozen=True, eq=False)
class FollowUp:
    """Holds how long each row was followed, and how that ended: censored, in the event, or in a competing one."""

    times: Floats
    status: Ints
    # None where the rows count equally.
    weights: Floats | None = None
    # Codes that rise with the times, from a whole that is sorted already.
    ranks: Ints | None = None

    def only(self, rows: Bools | Ints) -> Self:
        weights = None if self.weights is None else self.weights[rows]
        return type(self)(self.times[rows], self.status[rows], weights, self.places[rows])

    @cached_property
    def _steps(self) -> tuple[Floats, Ints]:
        if self.ranks is None or self.ranks.max(initial=0) >= _SPARSE_FROM * len(self.ranks):
            return np.unique(self.times, return_inverse=True)
        renumbered = np.cumsum(np.bincount(self.ranks) > 0) - 1
        steps, places = np.empty(renumbered[-1] + 1), renumbered[self.ranks]
        steps[places] = self.times
        return steps, places

    @property
    def steps(self) -> Floats:
        """These are the distinct times, in rising order."""
        return self._steps[0]

    @property
    def places(self) -> Ints:
        """Give each row's place among the steps."""
        return self._steps[1]

    def ending(self, values: Floats | Bools) -> Floats:
        """Return the weighted total of the values of the rows that end at each step."""
        return np.bincount(self.places, values if self.weights is None else values * self.weights).astype(float)

    @cached_property
    def _ended(self) -> Floats:
        """Weigh the rows that end at each step, in a row for each status."""
        count = len(self.steps)
        totals = np.bincount(self.status * np.intp(count) + self.places, self.weights, 3 * count)
        return totals.reshape(3, count).astype(float)

    @cached_property
    def at_risk(self) -> Floats:
        return np.cumsum(self._ended.sum(axis=0)[::-1])[::-1]

    def incidence(self, times: Floats | float) -> Floats:
        """Return the Aalen-Johansen risk of the event. Without competing events, that is 1 less Kaplan-Meier."""
        free = np.append(1, np.cumprod(1 - self._ended[EVENT:].sum(axis=0) / self.at_risk))
        curve = np.append(0, np.cumsum(free[:-1] * self._ended[EVENT] / self.at_risk))
        return np.asarray(curve[np.searchsorted(self.steps, times, "right")].clip(0, 1))

    def risk_by(self, horizon: float) -> float:
        """Return the risk by the horizon. Beyond the longest follow-up, events go on at their average rates."""
        risk, ended = float(self.incidence(horizon)), self._ended[EVENT:].sum(axis=0)
        if horizon <= self.steps[-1] or not ended.any() or not self.steps[-1]:
            return risk
        rate = ended.sum() / self.ending(self.times).sum()
        later = np.prod(1 - ended / self.at_risk) * -np.expm1(-rate * (horizon - self.steps[-1]))
        return risk + float(later * self._ended[EVENT].sum() / ended.sum())

    @cached_property
    def _censoring_hazard(self) -> Floats:
        """At a tied time, the events come first, and so are not at risk of censoring."""
        censored = self._ended[CENSORED]
        return np.asarray(censored / (np.append(self.at_risk[1:], 0) + censored).clip(1e-300))

    @cached_property
    def stays(self) -> Floats:
        """Give the chance of not being censored before each step, and then after the last."""
        return np.append(1, np.cumprod(1 - self._censoring_hazard))

    def uncensored(self, time: float, side: Literal["left", "right"] = "left") -> float:
        """Return the chance of not being censored before this time, or with "right", up to and including it."""
        return float(self.stays[np.searchsorted(self.steps, time, side)])

    @property
    def median(self) -> float | None:
        """This is the median follow-up by the reverse Kaplan-Meier method, or None if it is not reached."""
        reached = self.steps[self.stays[1:] <= 0.5 + 1e-12]
        return float(reached[0]) if len(reached) else None

    def has_event_by(self, horizon: float) -> Bools:
        return np.asarray((self.status == EVENT) & (self.times <= horizon))

    def _steps_outlasted(self, horizon: float) -> tuple[Ints, Bools]:
        """Count the steps at which each row escaped censoring, and mask the rows whose fate at the horizon is known."""
        # Where a study ends at the horizon, those who are followed to its end count as having come through.
        last = int(np.searchsorted(self.steps, horizon, "right" if self.steps[-1] > horizon else "left"))
        return np.minimum(self.places, last), (self.status != CENSORED) | (self.places >= last)

    def censoring_weights(self, horizon: float) -> Floats:
        """Weigh each row by 1 over its chance of not being censored, or by 0 if it was censored before the horizon."""
        outlasted, is_known = self._steps_outlasted(horizon)
        return np.asarray(is_known / self.stays[outlasted])

    def reaches(self, horizon: float) -> bool:
        """Say whether the risk by the horizon can be estimated, which it cannot if all were lost before it."""
        return bool(len(self.times) and (self.steps[-1] >= horizon or self.uncensored(horizon, "right") > 0))

    def censoring_effect(self, terms: Floats, horizon: float) -> Floats:
        """Return each row's influence on a sum of terms that hold censoring weights, through those weights."""
        outlasted, count = self._steps_outlasted(horizon)[0], len(self.steps)
        later = np.cumsum(np.bincount(outlasted, terms, count + 1)[::-1])[::-1][1:] / np.append(self.at_risk[1:], 1)
        is_censored = self.status == CENSORED
        expected = np.append(0, np.cumsum(later * self._censoring_hazard))[self.places + is_censored]
        return np.asarray((is_censored * later[self.places] - expected) * (1 if self.weights is None else self.weights))
