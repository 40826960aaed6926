"""This module declares what a metric must provide, and implements the usual kind, a mean of one loss per row."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.outcomes import Outcome
from foldstudio.scoring.weighting.weights import Weighting


class BoundMetric(Protocol):
    """This is a metric bound to one forecast, which can then be scored under any weighting."""

    @property
    def losses(self) -> Floats | None:
        """Return each row's loss, or None for a metric such as the AUC that is not a mean over rows."""

    def scores(self, weighting: Weighting) -> Floats:
        """Return the score of each part of the weighting. An undefined score is NaN or infinite."""

    def influence(self, weighting: Weighting) -> Floats:
        """Return the empirical influence function: each row's first-order effect on the score of its part."""


@dataclass(frozen=True)
class Metric:
    """A metric has a name, a way to measure a forecast, and the traits that intervals and findings depend on."""

    name: str
    title: str
    kind: Literal["number", "class", "survival"]
    explanation: str
    # Takes a NumberForecast or a ClassForecast, as `kind` says.
    measure: Callable[[Any], BoundMetric]
    higher_is_better: bool = False
    # What guessing scores, where that does not depend on the data.
    chance: float | None = None
    # Whether a score lies between 0 and 1.
    is_share: bool = False
    # Whether predicted class labels will do in place of probabilities.
    takes_labels: bool = False
    # Whether an outcome or a prediction below 0 is impossible.
    non_negative: bool = False
    # Whether an outcome or a prediction of 0 is impossible too.
    refuses_zero: bool = False
    # Whether a metric of numbers also scores two classes, as 1 for the positive class and 0 for the other.
    takes_two_classes: bool = False
    # Whether a metric of classes also scores a time to an event, at the horizon.
    takes_follow_up: bool = False
    # Probabilities below this are raised to it.
    clips_at: float | None = None
    # What a row's loss is called, as in "five policies cause half of the ...".
    loss_name: str = "error"
    # The name of the metric that this one is the square root of.
    root_of: str | None = None
    # Whether two models' losses on a row differ by no more than their predictions do, however large the outcome.
    has_bounded_gaps: bool = False
    # Whether the best constant prediction is the median, which is 0 for an outcome that is mostly 0.
    rewards_median: bool = False
    # What leaves a score undefined, as the end of "Undefined, because ...".
    undefined_when: str = "the errors are too large to add up"

    def suits(self, outcome: Outcome) -> bool:
        """Return whether the metric can score this kind of outcome."""
        if outcome.follow_up and self.takes_follow_up:
            return True
        return self.kind == outcome.kind or (self.takes_two_classes and outcome.positive is not None)


@dataclass(frozen=True, eq=False)
class MeanLoss:
    """This scores a forecast by the weighted mean of its rows' losses, raised to a power."""

    losses: Floats
    # 0.5 for the root of the mean.
    power: float = 1

    def scores(self, weighting: Weighting) -> Floats:
        return weighting.means(self.losses) ** self.power

    def influence(self, weighting: Weighting) -> Floats:
        """Return each row's weighted deviation from the mean loss, carried through the power by the delta method."""
        means = weighting.means(self.losses)
        slopes = self.power * np.where(means > 0, means, 1) ** (self.power - 1)
        return weighting.shares * (self.losses - weighting.per_row(means)) * weighting.per_row(slopes)
