"""The error rate is the share of rows whose likeliest class is not the actual one."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.metric import MeanLoss, Metric


def _likeliest(forecast: ClassForecast) -> Ints:
    """Return each row's likeliest class. A tie goes to the negative class, or to the first of several."""
    if forecast.positive is not None:
        is_positive = forecast.probability_of(forecast.positive) > 0.5
        return np.where(is_positive, forecast.positive, 1 - forecast.positive)
    likeliest = np.zeros(len(forecast.actual), np.intp)
    highest = forecast.probability_of(0)
    for code in range(1, forecast.class_count):
        probability = forecast.probability_of(code)
        likeliest[probability > highest] = code
        highest = np.maximum(highest, probability)
    return likeliest


def _measure(forecast: ClassForecast) -> MeanLoss:
    return MeanLoss((_likeliest(forecast) != forecast.actual).astype(float))


METRIC = Metric(
    "error-rate",
    "error rate",
    "class",
    "The share of rows for which the class predicted as likeliest is wrong. Lower is better.",
    _measure,
    loss_name="wrong predictions",
    is_share=True,
    takes_labels=True,
)
