"""These metrics of classes average a loss of each row's predicted probabilities."""

from functools import partial

import numpy as np

from foldstudio.scoring.censoring import at_horizon
from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.metric import MeanLoss, Metric

_LEAST_PROBABILITY = 1e-15
# Up to this many, going through the classes is the quicker way.
_FEW_CLASSES = 6


def _log_losses(forecast: ClassForecast) -> MeanLoss:
    probability = forecast.probability_of_actual()
    probability = np.where(probability == 0, forecast.if_unseen, probability)
    return MeanLoss(-np.log(probability.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)))


def _squared_errors(forecast: ClassForecast) -> MeanLoss:
    """Square the error of the positive class's probability, or sum such squares over three or more classes."""
    if forecast.summed_squares is not None and forecast.class_count > _FEW_CLASSES:
        return MeanLoss(np.maximum(forecast.summed_squares() - 2 * forecast.probability_of_actual() + 1, 0))
    losses = np.zeros(len(forecast.actual))
    for code in forecast.scored_classes:
        losses += (forecast.probability_of(code) - (forecast.actual == code)) ** 2
    return MeanLoss(losses)


def _mistakes(forecast: ClassForecast) -> MeanLoss:
    """Mark the rows whose likeliest class is wrong. A tie goes to the negative class, or to the first of several."""
    numbers = forecast.numbers
    return MeanLoss(np.abs(numbers.actual - (numbers.predicted > 0.5 if forecast.is_one_quantity else 1)))


LOG_LOSS = Metric(
    "log-loss",
    "log loss",
    "class",
    "A penalty for wrong probabilities, in which a confident mistake costs most. Lower is better.",
    _log_losses,
    loss_name="log loss",
    clips_at=_LEAST_PROBABILITY,
)
BRIER = Metric(
    "brier",
    "Brier score",
    "class",
    "The average squared gap between the predicted probability and what happened. Lower is better.",
    partial(at_horizon, _squared_errors),
    takes_follow_up=True,
    loss_name="squared error",
)
ERROR_RATE = Metric(
    "error-rate",
    "error rate",
    "class",
    "The share of rows for which the class predicted as likeliest is wrong. Lower is better.",
    _mistakes,
    loss_name="wrong predictions",
    is_share=True,
    takes_labels=True,
)
