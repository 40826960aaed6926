"""The mean absolute error is the mean distance between prediction and outcome."""

from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.metric import MeanLoss, Metric


def _measure(forecast: NumberForecast) -> MeanLoss:
    return MeanLoss(abs(forecast.errors))


METRIC = Metric(
    "mae",
    "mean absolute error",
    "number",
    "The average size of an error, in the outcome's own units. Lower is better.",
    _measure,
    loss_name="absolute error",
    has_bounded_gaps=True,
    rewards_median=True,
)
