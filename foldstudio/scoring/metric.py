"""What a metric is, and the usual kind: a mean of one loss per row."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.scoring.weighting.weights import Weighting


class BoundMetric(Protocol):
    """A metric applied to one forecast, ready to be weighted in any way."""

    @property
    def losses(self) -> Floats | None:
        """One per row; None for a metric that is no mean over rows."""

    def scores(self, weighting: Weighting) -> Floats:
        """One per part; not finite where it is undefined."""

    def influence(self, weighting: Weighting) -> Floats:
        """How far each row moves its part's score, to first order. Intervals are built on these."""


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    kind: Literal["number", "class"]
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


@dataclass(frozen=True, eq=False)
class MeanLoss:
    losses: Floats
    # 0.5 for the root of the mean.
    power: float = 1

    def scores(self, weighting: Weighting) -> Floats:
        return weighting.means(self.losses) ** self.power

    def influence(self, weighting: Weighting) -> Floats:
        means = weighting.means(self.losses)
        slopes = self.power * np.where(means > 0, means, 1) ** (self.power - 1)
        return weighting.shares * (self.losses - weighting.per_row(means)) * weighting.per_row(slopes)
