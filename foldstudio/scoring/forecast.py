"""What happened and what was predicted, for the rows that a score covers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property


@dataclass(frozen=True, eq=False)
class NumberForecast:
    actual: Floats
    predicted: Floats

    @cached_property
    def errors(self) -> Floats:
        return self.predicted - self.actual


@dataclass(frozen=True, eq=False)
class ClassForecast:
    """Probabilities come one class at a time, so that memory does not grow as rows times classes."""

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
        """The classes whose probabilities tell everything: of two, the positive one."""
        return range(self.class_count) if self.positive is None else range(self.positive, self.positive + 1)


Forecast: TypeAlias = NumberForecast | ClassForecast
