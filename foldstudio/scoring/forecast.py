"""A forecast pairs the actual outcomes of the scored rows with their predictions. It is what a metric takes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property


@dataclass(frozen=True, eq=False)
class NumberForecast:
    """This holds the actual and the predicted value of a numeric outcome for each scored row."""

    actual: Floats
    predicted: Floats

    @cached_property
    def errors(self) -> Floats:
        return self.predicted - self.actual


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


Forecast: TypeAlias = NumberForecast | ClassForecast
