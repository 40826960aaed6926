"""A forecast pairs the actual outcomes of the scored rows with their predictions. It is what a metric takes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property


@dataclass(frozen=True, eq=False)
class NumberForecast:
    """This holds the actual and the predicted value of a numeric outcome for each scored row."""

    actual: Floats
    predicted: Floats

    @cached_property
    def errors(self) -> Floats:
        return self.predicted - self.actual

    def only(self, rows: Bools | Ints) -> "NumberForecast":
        return NumberForecast(self.actual[rows], self.predicted[rows])


@dataclass(frozen=True, eq=False)
class ClassForecast:
    """This holds the actual class and the predicted probabilities for each scored row.

    Probabilities are worked out one class at a time, so that memory does not grow as rows times classes.
    """

    actual: Ints
    class_count: int
    # Only for two classes.
    positive: int | None
    # Each row's probability of the given class.
    probability_of: Callable[[int], Floats]
    # Each row's probability of the class that it turned out to have.
    probability_of_actual: Callable[[], Floats]
    # Each row's sum of squared probabilities, where that can be had without going through the classes.
    summed_squares: Callable[[], Floats] | None = None

    @property
    def scored_classes(self) -> range:
        """Return the classes that a metric has to look at: the positive one of two, or else all of them."""
        return range(self.class_count) if self.positive is None else range(self.positive, self.positive + 1)

    def only(self, rows: Bools | Ints) -> "ClassForecast":
        return ClassForecast(
            self.actual[rows],
            self.class_count,
            self.positive,
            lambda code: self.probability_of(code)[rows],
            lambda: self.probability_of_actual()[rows],
        )


Forecast: TypeAlias = NumberForecast | ClassForecast


def cancels_out(actual: Floats | Ints) -> bool:
    """Return whether outcomes of opposite signs cancel over half of each other, as changes from a baseline do."""
    return bool(abs(actual.sum()) < np.abs(actual).sum() / 2)


def as_numbers(forecast: Forecast) -> NumberForecast:
    """Return a forecast as numbers. One of classes becomes an event, as 1 or 0, and its predicted probability.

    Of two classes, the event is the positive class. Of more, it is that the likeliest class was the right one.
    """
    if isinstance(forecast, NumberForecast):
        return forecast
    if forecast.positive is not None:
        is_positive = forecast.actual == forecast.positive
        return NumberForecast(is_positive.astype(float), forecast.probability_of(forecast.positive))
    highest, is_right = np.full(len(forecast.actual), -1.0), np.zeros(len(forecast.actual))
    for code in forecast.scored_classes:
        probability = forecast.probability_of(code)
        is_right = np.where(probability > highest, forecast.actual == code, is_right)
        highest = np.maximum(highest, probability)
    return NumberForecast(is_right, highest)
