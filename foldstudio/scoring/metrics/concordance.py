"""Concordance is the share of pairs in which the row that has the event first was given the higher risk.

A row with a competing event never has the event, so it is compared with every row that does, as Wolbers proposed.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_method, cached_property
from foldstudio.base.survival import COMPETING, EVENT
from foldstudio.scoring.censoring import ByPart
from foldstudio.scoring.forecast import SurvivalForecast
from foldstudio.scoring.metric import Metric


@dataclass(frozen=True, eq=False)
class Concordance:
    """This is Harrell's C, or Uno's, which ends at the horizon and weighs the pairs for censoring."""

    forecast: SurvivalForecast
    is_unos: bool = False

    @cached_property
    def _kinds_of_pair(self) -> list[tuple[int, Floats, Floats]]:
        """List for each kind the direction of time, the rows' weights as the case of a pair, and those as the other."""
        rows = self.forecast.rows
        weights = np.ones(len(rows.times)) if rows.weights is None else rows.weights
        cases = weights * rows.has_event_by(self.forecast.horizon if self.is_unos else np.inf)
        seen = rows.stays[rows.places] if self.is_unos else 1.0
        kinds = [(1, cases / seen**2, weights)]
        if (competes := rows.status == COMPETING).any():
            kinds.append((-1, cases / seen, weights * competes / seen))
        return kinds

    @cached_property
    def _as_case(self) -> Floats:
        (_, cases, _), *competing = self._kinds_of_pair
        pairs = (own * _later_rows(self.forecast, way, 1, others, own > 0) for way, own, others in competing)
        return sum(pairs, cases * _outlasting(self.forecast))

    @property
    def value(self) -> float:
        agreeing, pairs = self._as_case.sum(axis=1)
        return float(np.clip(agreeing / pairs, 0, 1)) if pairs > 0 else np.nan

    @property
    def influence(self) -> Floats:
        """Give each row's first-order effect, through the pairs that it is in."""
        as_other = (
            own * _later_rows(self.forecast, -way, -1, cases, own > 0) for way, cases, own in self._kinds_of_pair
        )
        agreeing, pairs = sum(as_other, self._as_case)
        return np.asarray((agreeing - self.value * pairs) / self._as_case[1].sum())


@cached_method
def _outlasting(forecast: SurvivalForecast) -> Floats:
    """Weigh the rows that outlast each event. This is the slow part, which Harrell's and Uno's C share."""
    return _later_rows(forecast, 1, 1, forecast.rows.weights, forecast.rows.status == EVENT)


def _later_rows(forecast: SurvivalForecast, time: int, risk: int, weights: Floats | None, asked: Bools) -> Floats:
    """Return two totals for each row that is asked: the weight of the later rows of lower risk, and of all later rows.

    A `time` or `risk` of -1 reverses that order.
    """
    # A row that is censored at the time of an event has outlasted it.
    rows, levels = forecast.rows, risk * forecast.numbers.ordering.levels
    span = 4 * len(rows.steps)
    firsts = np.zeros(len(levels), np.intp) if forecast.periods is None else forecast.periods * np.intp(span)
    keys = firsts + span // 2 - time * (2 * rows.places + (rows.status != EVENT))
    latest_first = np.argsort(keys.astype(np.min_scalar_type(keys.max())), kind="stable")
    asking = latest_first[asked[latest_first]]
    others = latest_first if weights is None else latest_first[weights[latest_first] > 0]
    ranges = np.searchsorted(keys[others], np.stack([firsts[asking], keys[asking]]))
    levels = (levels - levels.min()).astype(np.int32)
    totals = np.zeros((2, len(levels)))
    totals[:, asking] = _below(levels[others], None if weights is None else weights[others], ranges, levels[asking])
    return totals


def _below(levels: Ints, weights: Floats | None, ranges: Ints, limits: Ints) -> tuple[Floats, Floats]:
    """Weigh the rows in each range that lie below its limit, ties by half, and all the rows in it.

    The rows are partitioned by one bit of their level at a time, as in a wavelet matrix, which takes n log n steps.
    """

    def within(ranges: Ints, values: Floats) -> Floats:
        starts, ends = np.append(0, np.cumsum(values))[ranges]
        return np.asarray(ends - starts)

    whole = within(ranges, np.ones(len(levels)) if weights is None else weights)
    lower, counts = np.zeros(len(limits)), np.zeros(len(levels) + 1, np.int32)
    for bit in reversed(range(int(max(levels.max(initial=0), limits.max(initial=0))).bit_length())):
        is_low, is_above = levels & 1 << bit == 0, limits & 1 << bit > 0
        np.cumsum(is_low, out=counts[1:])
        lows = counts[ranges]
        lower += is_above * (lows[1] - lows[0] if weights is None else within(ranges, weights * is_low))
        ranges = np.where(is_above, counts[-1] + ranges - lows, lows)
        moved = np.argsort(~is_low, kind="stable")
        levels, weights = levels[moved], None if weights is None else weights[moved]
    return lower + within(ranges, np.ones(len(levels)) if weights is None else weights) / 2, whole


HARRELL = Metric(
    "c-index",
    "Harrell's C",
    "survival",
    "The chance that the row which has the event first is given the higher risk; 0.5 is guessing. Higher is better.",
    partial(ByPart, Concordance),
    higher_is_better=True,
    chance=0.5,
    is_share=True,
    undefined_when="no row outlasts another's event",
)
UNO = replace(
    HARRELL,
    name="uno-c",
    title="Uno's C",
    explanation="Harrell's C up to the horizon, weighted so that it does not depend on censoring. Higher is better.",
    measure=partial(ByPart, partial(Concordance, is_unos=True)),
)
