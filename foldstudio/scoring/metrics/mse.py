"""The mean squared error is the mean of the squared differences between prediction and outcome."""

from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.metric import MeanLoss, Metric


def _measure(forecast: NumberForecast) -> MeanLoss:
    return MeanLoss(forecast.errors**2)


METRIC = Metric(
    "mse",
    "mean squared error",
    "number",
    "The average of the squared errors, so large errors count most. Lower is better.",
    _measure,
    loss_name="squared error",
)
