"""Turns categories into numbers for the trees: each category's mean outcome in the training rows."""

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.models.design import category_codes
from foldstudio.models.training import INNER_FOLDS, Training

# A category's mean is drawn towards the overall mean, as if by this many more rows.
_PRIOR_ROWS = 10
# With more categories than this, a row's own outcome would show through its category's mean.
_FEW_CATEGORIES = 16


class TargetEncoding:
    """Replaces each category by its smoothed mean outcome, less the overall mean. An unseen category gets 0."""

    def __init__(self, training: Training) -> None:
        self._training = training
        self._weights = training.weights / training.weights.mean()
        self._targets = training.encoded_targets
        # scikit-learn cannot bin a column that has no value.
        self._numbers = ~training.is_category & ~np.isnan(training.predictors).all(axis=0)
        self._codes = [category_codes(one) for one in training.predictors.T[training.is_category]]
        self._means = [self._category_means(codes, np.ones(len(codes), bool)) for codes in self._codes]

    def of_new_rows(self, predictors: Floats) -> Floats:
        """Encode rows that were not trained on."""
        columns = zip(predictors.T[self._training.is_category], self._means, strict=True)
        encoded = [means[category_codes(one).clip(max=len(means) - 1)] for one, means in columns]
        return self._joined(predictors, encoded)

    def of_training_rows(self) -> Floats:
        """Encode the training rows. Where categories are many, a row's mean comes from other groups (cross-fitting)."""
        encoded = []
        for codes, means in zip(self._codes, self._means, strict=True):
            encoded.append(means[codes])
            if np.count_nonzero(np.bincount(codes)) > _FEW_CATEGORIES and self._training.group_places.max():
                for fold in range(INNER_FOLDS):
                    own = self._training.inner_folds == fold
                    encoded[-1][own] = self._category_means(codes, ~own)[codes[own]]
        return self._joined(self._training.predictors, encoded)

    def _joined(self, predictors: Floats, encoded: list[Floats]) -> Floats:
        columns = np.hstack([predictors[:, self._numbers], *encoded])
        return columns if columns.shape[1] else np.zeros((len(columns), 1))

    def _category_means(self, codes: Ints, rows: Bools) -> Floats:
        """Return a row of means for each code, and a last row of zeros for any larger code."""
        weights, count = self._weights * rows, codes.max() + 2
        gaps = (target - np.average(target, weights=weights) for target in self._targets)
        sums = np.column_stack([np.bincount(codes, gap * weights, count) for gap in gaps])
        return np.asarray(sums / (np.bincount(codes, weights, count) + _PRIOR_ROWS)[:, None])
