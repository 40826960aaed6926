"""Holds one split's training rows, which are all that a model may learn from, and divides them for tuning."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, dense_ranks
from foldstudio.base.cached import cached_property
from foldstudio.models.family import Family

# Turns rows of predictors into one column of numbers, or one column of probabilities for each class.
Predict: TypeAlias = Callable[[Floats], Floats]
INNER_FOLDS = 4
# Of several classes, only the commonest get a column of shares for each categorical predictor.
_MOST_ENCODED = 5


@dataclass(frozen=True, eq=False)
class Training(ABC):
    """Holds the training rows of one split. Each kind of outcome has a subclass."""

    # A column for each predictor: numbers, or the codes of categories. NaN where missing.
    predictors: Floats
    is_category: Bools
    # Numbers, or class codes.
    outcome: Floats
    # The columns of a prediction.
    width: int
    weights: Floats
    family: Family
    # Rows with the same value are held out together. The values are in random order.
    groups: Ints
    # Ranks in time, if tuning is to hold out the later rows.
    times: Ints | None
    # Whether the later rows must also be of groups that are not trained on.
    later_groups_are_new: bool

    def __len__(self) -> int:
        return len(self.outcome)

    def only(self, rows: Bools | Ints) -> Self:
        """Return the rows in a mask, or at some places."""
        return replace(
            self,
            predictors=self.predictors[rows],
            outcome=self.outcome[rows],
            weights=self.weights[rows],
            groups=self.groups[rows],
            times=None if self.times is None else self.times[rows],
        )

    @property
    def reach(self) -> float:
        """Return how far beyond a training range a model may go, as a multiple of that range.

        A straight line may go on, for a group far larger than any other. Under a link it would explode, and is given
        room only for a trend in time.
        """
        return 1000 if self.family.power == 0 else 0.1 if self.times is None else 1

    @cached_property
    def varies(self) -> bool:
        return bool(self.outcome.min() < self.outcome.max())

    @property
    @abstractmethod
    def mean(self) -> Floats:
        """Return the weighted mean, or each class's share, as one row of predictions."""

    @abstractmethod
    def completed(self, predicted: Floats) -> Floats:
        """Make a model's output into predictions that are within reason, and `width` columns wide."""

    @abstractmethod
    def predict_mean(self, predictors: Floats) -> Floats:
        """Predict the mean for every row, as a model does that has found nothing."""

    @abstractmethod
    def predict_with(self, estimator: Any, encoded: Floats) -> Floats:
        """Predict with a scikit-learn estimator that was fitted on the standardised outcome."""

    @property
    def standardisation(self) -> tuple[float, float]:
        """Return what to subtract from the outcome and divide it by, so that penalties do not depend on its units."""
        return 0, 1

    @property
    def information(self) -> float:
        """Return how much a row says about a coefficient, beside 1 for a standardised number."""
        return 1

    @property
    def encoded_targets(self) -> list[Floats]:
        """Return the values whose means stand for a category in the trees."""
        return [self.outcome]

    def scorable(self, held: "Training") -> "Training":
        """Return those of some held-out rows that a model of these rows can score."""
        return held

    def rebalanced(self, predict: Predict) -> Predict:
        """Scale a model of counts or amounts so that it predicts these rows' total, which a log link can miss."""
        if not self.family.power:
            return predict
        factor = self.mean[0] / np.average(predict(self.predictors)[:, 0], weights=self.weights)
        return lambda predictors: predict(predictors) * factor

    def loss(self, predicted: Floats) -> float:
        """Return the weighted total deviance of predictions for these rows."""
        return float(self.family.deviances(self.outcome, predicted) @ self.weights)

    @cached_property
    def group_places(self) -> Ints:
        """Number the groups from 0, in their random order."""
        return dense_ranks(self.groups)

    @cached_property
    def inner_folds(self) -> Ints:
        """Deal whole groups into folds. They are dealt by mean outcome, so that rare events reach every fold."""
        means = np.bincount(self.group_places, self.outcome) / np.bincount(self.group_places)
        folds = np.empty(len(means), np.intp)
        folds[np.argsort(means, kind="stable")] = np.arange(len(means)) % INNER_FOLDS
        return folds[self.group_places]

    def tuning_masks(self, most: int) -> list[tuple[Bools, Bools]]:
        """Return pairs of rows to fit and rows to hold out: up to `most` folds of whole groups, or the latest rows."""
        pairs = self._divisions(most)
        return [(fits, held) for fits, held in pairs if fits.any() and held.any() and np.ptp(self.outcome[fits])]

    def _divisions(self, most: int) -> list[tuple[Bools, Bools]]:
        # Training rows that all have one time can only be divided by group.
        if self.times is None or self.times.min() == self.times.max():
            return [(self.inner_folds != fold, self.inner_folds == fold) for fold in range(most)]
        late = self.times >= max(np.quantile(self.times, 1 - 1 / INNER_FOLDS, method="lower"), self.times.min() + 1)
        if not self.later_groups_are_new:
            return [(~late, late)]
        halves = (self.inner_folds % 2 == half for half in range(2))
        return [(~late & ~half, late & half) for half in halves]


class NumberTraining(Training):
    @cached_property
    def mean(self) -> Floats:
        return np.array([np.average(self.outcome, weights=self.weights)])

    @cached_property
    def standardisation(self) -> tuple[float, float]:
        mean = float(self.mean[0])
        if self.family.power:
            return 0, mean
        return mean, float(np.sqrt(np.average(np.square(self.outcome - mean), weights=self.weights))) or 1

    def completed(self, predicted: Floats) -> Floats:
        return np.asarray(np.clip(predicted.reshape(-1, 1), *self._limits))

    def predict_mean(self, predictors: Floats) -> Floats:
        return self.completed(np.tile(self.mean, (len(predictors), 1)))

    def predict_with(self, estimator: Any, encoded: Floats) -> Floats:
        shift, scale = self.standardisation
        return self.completed(estimator.predict(encoded) * scale + shift)

    @cached_property
    def _limits(self) -> tuple[float, float]:
        """Return the least and the largest prediction. An amount stays above 0, where its deviances are finite."""
        least, most, mean = self.outcome.min(), self.outcome.max(), self.mean[0]
        width = (most - least) * self.reach
        if least < 0:
            return least - width, most + width
        # A straight line can cross 0, and a deviance would punish a prediction that is merely just above it.
        small = min(np.quantile(self.outcome, 0.25), mean / 5) if self.family.power == 0 else least / 2
        return max(least - width, small or mean / 1000), most + width


class ClassTraining(Training):
    @cached_property
    def mean(self) -> Floats:
        totals = np.bincount(self.outcome.astype(np.intp), self.weights, self.width)
        return np.asarray(totals / totals.sum())

    @property
    def information(self) -> float:
        return float(1 - self.mean @ self.mean) / 2

    @property
    def encoded_targets(self) -> list[Floats]:
        classes = np.argsort(-self.mean, kind="stable")[: min(self.width - 1, _MOST_ENCODED)]
        return [(self.outcome == one).astype(float) for one in classes]

    def scorable(self, held: Training) -> Training:
        return held.only(self.mean[held.outcome.astype(np.intp)] > 0)

    def completed(self, predicted: Floats) -> Floats:
        """Give every class a column and some chance. `predicted` has a column for each class in these rows."""
        probabilities = np.full((len(predicted), self.width), 0.5 / (len(self) + 1))
        probabilities[:, self.mean > 0] = predicted
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))

    def predict_mean(self, predictors: Floats) -> Floats:
        return self.completed(np.tile(self.mean[self.mean > 0], (len(predictors), 1)))

    def predict_with(self, estimator: Any, encoded: Floats) -> Floats:
        return self.completed(estimator.predict_proba(encoded))
