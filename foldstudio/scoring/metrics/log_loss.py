"""Log loss, or cross-entropy, is the mean negative logarithm of the probability given to the actual class."""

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
