"""The Brier score is the squared error of the positive class's probability, or its sum over three or more classes."""

import numpy as np

from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.metric import MeanLoss, Metric

# Up to this many, going through the classes is the quicker way.
_FEW_CLASSES = 6


def _measure(forecast: ClassForecast) -> MeanLoss:
    if forecast.summed_squares is not None and forecast.class_count > _FEW_CLASSES:
        return MeanLoss(np.maximum(forecast.summed_squares() - 2 * forecast.probability_of_actual() + 1, 0))
    losses = np.zeros(len(forecast.actual))
    for code in forecast.scored_classes:
        losses += (forecast.probability_of(code) - (forecast.actual == code)) ** 2
    return MeanLoss(losses)


METRIC = Metric(
    "brier",
    "Brier score",
    "class",
    "The average squared gap between the predicted probability and what happened. Lower is better.",
    _measure,
    loss_name="squared error",
)
