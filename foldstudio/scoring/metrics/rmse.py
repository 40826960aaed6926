"""The root mean squared error is the square root of the mean squared error, in the outcome's own units."""

from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.metric import MeanLoss, Metric


def _measure(forecast: NumberForecast) -> MeanLoss:
    return MeanLoss(forecast.errors**2, power=0.5)


METRIC = Metric(
    "rmse",
    "root mean squared error",
    "number",
    "The typical size of an error, in the outcome's own units, with large errors counting most. Lower is better.",
    _measure,
    loss_name="squared error",
    root_of="mse",
)
