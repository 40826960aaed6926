"""The mean Poisson deviance is the mean of 2 (y log(y / p) - y + p), for outcomes y and predictions p."""

import numpy as np

from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.metric import MeanLoss, Metric


def _measure(forecast: NumberForecast) -> MeanLoss:
    actual, predicted = forecast.actual, forecast.predicted
    with np.errstate(divide="ignore", invalid="ignore"):
        surprise = np.where(actual > 0, actual * np.log(actual / predicted), 0)
    return MeanLoss(np.where((actual < 0) | (predicted < 0), np.nan, 2 * (surprise + forecast.errors)))


METRIC = Metric(
    "poisson-deviance",
    "mean Poisson deviance",
    "number",
    "The usual error for counts and rates: a miss counts more where little was expected. Lower is better.",
    _measure,
    loss_name="deviance",
    non_negative=True,
    undefined_when="a value is below 0, or 0 is predicted for an outcome above 0",
)
