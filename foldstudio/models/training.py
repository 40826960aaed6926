"""Holds one split's training rows, which are all that a model may learn from, and divides them for tuning."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.models.family import Family

# Turns rows of predictors into one column of numbers, or one column of probabilities for each class.
Predict: TypeAlias = Callable[[Floats], Floats]
INNER_FOLDS = 4


@dataclass(frozen=True, eq=False)
class Training:
    """Holds the training rows of one split."""

    # A column for each predictor: numbers, or the codes of categories. NaN where missing.
    predictors: Floats
    is_category: Bools
    # Numbers, or class codes.
    outcome: Floats
    # 0 for numbers.
    class_count: int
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

    def only(self, rows: Bools) -> Self:
        """Return the rows in the mask `rows`."""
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

    @cached_property
    def mean(self) -> Floats:
        """Return the weighted mean, or each class's share, as one row of predictions."""
        if self.class_count:
            totals = np.bincount(self.outcome.astype(np.intp), self.weights, self.class_count)
            return np.asarray(totals / totals.sum())
        return np.array([np.average(self.outcome, weights=self.weights)])

    @cached_property
    def standardisation(self) -> tuple[float, float]:
        """Return what to subtract from the outcome and divide it by, so that penalties do not depend on its units."""
        if self.family.power is None:
            return 0, 1
        mean = float(self.mean[0])
        if self.family.power:
            return 0, mean
        return mean, float(np.sqrt(np.average(np.square(self.outcome - mean), weights=self.weights))) or 1

    def predict_mean(self, predictors: Floats) -> Floats:
        """Predict the mean for every row, as a model does that has found nothing."""
        mean = self.mean[self.mean > 0] if self.class_count else self.mean
        return self.completed(np.tile(mean, (len(predictors), 1)))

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
        return np.unique(self.groups, return_inverse=True)[1]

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

    def completed(self, predicted: Floats) -> Floats:
        """Keep numbers within `reach`, and give every class a column and some chance.

        `predicted` holds numbers, or a column of probabilities for each class that occurs in these rows.
        """
        if not self.class_count:
            return np.asarray(np.clip(predicted.reshape(-1, 1), *self._limits))
        probabilities = np.full((len(predicted), self.class_count), 0.5 / (len(self) + 1))
        probabilities[:, self.mean > 0] = predicted
        return np.asarray(probabilities / probabilities.sum(axis=1, keepdims=True))
