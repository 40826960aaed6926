"""The Gini index and the area under the ROC curve judge only the order of the predictions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.survival import FollowUp
from foldstudio.scoring.censoring import ByPart, at_horizon
from foldstudio.scoring.forecast import ClassForecast, SurvivalForecast
from foldstudio.scoring.metric import BoundMetric, Metric
from foldstudio.scoring.metrics.concordance import Concordance
from foldstudio.scoring.weighting.ranks import Ordering
from foldstudio.scoring.weighting.weights import Weighting


@dataclass(frozen=True, eq=False)
class _Area:
    """With three or more classes, this is the mean of each one's area against the rest."""

    forecast: ClassForecast
    losses: None = None

    def _orderings(self) -> Iterator[Ordering]:
        if (forecast := self.forecast).is_one_quantity:
            return iter([forecast.numbers.ordering])
        return (Ordering(1.0 * (forecast.actual == at), forecast.probability_of(at)) for at in forecast.scored_classes)

    def scores(self, weighting: Weighting) -> Floats:
        total = sum((one.scores(weighting) for one in self._orderings()), np.zeros(1))
        return (1 + total / len(self.forecast.scored_classes)) / 2

    def influence(self, weighting: Weighting) -> Floats:
        total = sum((one.influence(weighting) for one in self._orderings()), np.zeros(1))
        return total / len(self.forecast.scored_classes) / 2


def _area(forecast: ClassForecast) -> BoundMetric:
    if forecast.periods is None:
        return _Area(forecast)
    # The area is the concordance of a follow-up in which all the events come first.
    rows = FollowUp(1 - forecast.numbers.actual, forecast.actual)
    return ByPart(Concordance, SurvivalForecast(rows, forecast.numbers.predicted, 0, forecast.periods))


AUC = Metric(
    "auc",
    "area under the ROC curve",
    "class",
    "The chance that a row of a class is ranked above a row of another; 0.5 is guessing. Higher is better.",
    partial(at_horizon, _area),
    higher_is_better=True,
    chance=0.5,
    takes_follow_up=True,
    is_share=True,
    undefined_when="the rows scored do not hold every class",
)
GINI = Metric(
    "gini",
    "normalised Gini index",
    "number",
    "How well predictions order the rows by outcome: 0 is guessing and 1 is perfect. Higher is better.",
    lambda forecast: forecast.numbers.ordering,
    higher_is_better=True,
    chance=0,
    takes_two_classes=True,
    undefined_when="the outcome does not vary",
)
