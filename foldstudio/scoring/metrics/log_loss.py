"""Log loss, also called cross-entropy."""

import numpy as np

from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.metric import MeanLoss, Metric

_LEAST_PROBABILITY = 1e-15


def _measure(forecast: ClassForecast) -> MeanLoss:
    return MeanLoss(-np.log(forecast.probability_of_actual().clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)))


METRIC = Metric(
    "log-loss",
    "log loss",
    "class",
    "How unlikely the predictions made what happened; a confident mistake costs most. Lower is better.",
    _measure,
    loss_name="log loss",
    clips_at=_LEAST_PROBABILITY,
)
