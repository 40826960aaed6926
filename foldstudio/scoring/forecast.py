"""A forecast pairs the actual outcomes of the scored rows with their predictions. It is what a metric takes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, rows_of_each
from foldstudio.base.cached import cached_method, cached_property
from foldstudio.base.survival import FollowUp
from foldstudio.scoring.weighting.ranks import Ordering
from foldstudio.scoring.weighting.weights import Weighting


@dataclass(frozen=True, eq=False)
class NumberForecast:
    """This holds the actual and the predicted value of a numeric outcome for each scored row."""

    has_probabilities: ClassVar[bool] = False
    # Whether each row's prediction is one number: an amount, or the probability of one event.
    is_one_quantity: ClassVar[bool] = True

    actual: Floats
    predicted: Floats
    # A tariff as the table has it, where `predicted` is that tariff rebased.
    unbased: Floats | None = None

    @property
    def as_given(self) -> Floats:
        """Return the predictions before any rebasing, whose factor differs by split and would break up ties."""
        return self.predicted if self.unbased is None else self.unbased

    @cached_property
    def errors(self) -> Floats:
        return self.predicted - self.actual

    @property
    def numbers(self) -> "NumberForecast":
        return self

    @cached_property
    def ordering(self) -> Ordering:
        return Ordering(self.actual, self.as_given)

    def only(self, rows: Bools | Ints) -> "NumberForecast":
        unbased = None if self.unbased is None else self.unbased[rows]
        return NumberForecast(self.actual[rows], self.predicted[rows], unbased)


@dataclass(frozen=True, eq=False)
class ClassForecast:
    """This holds the actual class and the predicted probabilities for each scored row.

    Probabilities are worked out one class at a time, so that memory does not grow as rows times classes.
    """

    has_probabilities: ClassVar[bool] = True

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
    # What log loss takes in place of a probability of 0, where that only means a class that training lacked.
    if_unseen: float = 0.0
    # Only for a risk by a horizon: see SurvivalForecast.
    periods: Ints | None = None

    @property
    def is_one_quantity(self) -> bool:
        return self.positive is not None

    @property
    def scored_classes(self) -> range:
        """Return the classes that a metric has to look at: the positive one of two, or else all of them."""
        return range(self.class_count) if self.positive is None else range(self.positive, self.positive + 1)

    @cached_property
    def numbers(self) -> NumberForecast:
        """This is an event, as 1 or 0, and its probability: the positive class, or that the likeliest is right."""
        if self.positive is not None:
            return NumberForecast(1.0 * (self.actual == self.positive), self.probability_of(self.positive))
        highest, is_right = np.full(len(self.actual), -1.0), np.zeros(len(self.actual))
        for code in self.scored_classes:
            probability = self.probability_of(code)
            is_right = np.where(probability > highest, self.actual == code, is_right)
            highest = np.maximum(highest, probability)
        return NumberForecast(is_right, highest)

    def only(self, rows: Bools | Ints) -> "ClassForecast":
        return ClassForecast(
            self.actual[rows],
            self.class_count,
            self.positive,
            lambda code: self.probability_of(code)[rows],
            lambda: self.probability_of_actual()[rows],
            if_unseen=self.if_unseen,
        )


@dataclass(frozen=True, eq=False)
class SurvivalForecast:
    """This holds each scored row's follow-up, and its predicted risk by the horizon or a score that ranks the rows."""

    has_probabilities: ClassVar[bool] = True
    is_one_quantity: ClassVar[bool] = True

    rows: FollowUp
    predicted: Floats
    horizon: float
    # In a back-test, each row's split. A ranking compares only the rows of one split.
    periods: Ints | None = None

    @cached_property
    def censoring_weights(self) -> Floats:
        return self.rows.censoring_weights(self.horizon) if len(self.predicted) else self.predicted

    @cached_property
    def actual(self) -> Floats:
        """Weigh the events by the horizon for censoring, so that their mean is the observed risk."""
        return self.censoring_weights * self.rows.has_event_by(self.horizon)

    @cached_property
    def numbers(self) -> NumberForecast:
        return NumberForecast(self.actual, self.predicted)

    @cached_property
    def at_horizon(self) -> ClassForecast:
        """This takes whether the event came by the horizon as two classes. They need the censoring weights."""
        had_event, both = self.rows.has_event_by(self.horizon), (1 - self.predicted, self.predicted)
        readers = (lambda code: both[code], lambda: np.where(had_event, both[1], both[0]))
        return ClassForecast(had_event.astype(np.intp), 2, 1, *readers, periods=self.periods)

    def only(self, rows: Bools | Ints) -> "SurvivalForecast":
        periods = None if self.periods is None else self.periods[rows]
        return SurvivalForecast(self.rows.only(rows), self.predicted[rows], self.horizon, periods)

    @cached_method
    def parts(self, weighting: Weighting) -> list[tuple[int, Ints | slice, "SurvivalForecast"]]:
        """List each part that has rows, with their places and their weighted forecast."""
        weighted = replace(self, rows=replace(self.rows, weights=weighting.weights))
        if weighting.parts is None:
            return [(0, slice(None), weighted)]
        each = enumerate(rows_of_each(weighting.parts, weighting.part_count))
        return [(part, rows, weighted.only(rows)) for part, rows in each if len(rows)]


Forecast: TypeAlias = NumberForecast | ClassForecast | SurvivalForecast


def cancels_out(actual: Floats | Ints) -> bool:
    """Return whether outcomes of opposite signs cancel over half of each other, as changes from a baseline do."""
    return bool(abs(actual.sum()) < np.abs(actual).sum() / 2)
