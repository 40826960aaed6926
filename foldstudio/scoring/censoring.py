"""Lets a metric score a time to an event. Each part, such as a fold, is weighted by its own censoring."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.scoring.forecast import ClassForecast, SurvivalForecast
from foldstudio.scoring.metric import BoundMetric
from foldstudio.scoring.weighting.weights import Weighting


class Statistic(Protocol):
    @property
    def value(self) -> float: ...

    @property
    def influence(self) -> Floats: ...


@dataclass(frozen=True, eq=False)
class ByPart:
    """This binds a statistic of one sample's follow-up to a forecast, and works it out for each part in turn."""

    statistic: Callable[[SurvivalForecast], Statistic]
    forecast: SurvivalForecast
    losses: Floats | None = None

    def scores(self, weighting: Weighting) -> Floats:
        scores = np.full(weighting.part_count, np.nan)
        for part, _, own in self.forecast.parts(weighting):
            report_progress("Scoring")
            scores[part] = self.statistic(own).value
        return scores

    def influence(self, weighting: Weighting) -> Floats:
        influence = np.zeros(weighting.row_count)
        for _, rows, own in self.forecast.parts(weighting):
            report_progress("Scoring")
            influence[rows] = self.statistic(own).influence
        return influence


@dataclass(frozen=True, eq=False)
class _AtHorizon:
    """This is a metric of two classes on the rows whose fate is known, which also stand for those censored earlier."""

    measure: Callable[[ClassForecast], BoundMetric]
    forecast: SurvivalForecast

    @cached_property
    def _weighting(self) -> Weighting:
        weights, own = self.forecast.censoring_weights, self.forecast.rows.weights
        return Weighting(len(weights), weights if own is None else weights * own)

    @property
    def value(self) -> float:
        if not self.forecast.rows.reaches(self.forecast.horizon):
            return np.nan
        return float(self.measure(self.forecast.at_horizon).scores(self._weighting)[0])

    @property
    def influence(self) -> Floats:
        direct = self.measure(self.forecast.at_horizon).influence(self._weighting)
        return direct + self.forecast.rows.censoring_effect(direct, self.forecast.horizon)


def at_horizon(
    measure: Callable[[ClassForecast], BoundMetric], forecast: ClassForecast | SurvivalForecast
) -> BoundMetric:
    """Apply a measure of classes, which takes a time to an event as whether the event came by the horizon."""
    if isinstance(forecast, ClassForecast):
        return measure(forecast)
    losses = measure(forecast.at_horizon).losses
    weighted = None if losses is None else losses * forecast.censoring_weights
    return ByPart(partial(_AtHorizon, measure), forecast, weighted)
