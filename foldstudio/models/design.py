"""Builds a linear model's design matrix, with imputation, scaling and categories learned from training rows alone."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from foldstudio.base.arrays import Floats, Ints
from foldstudio.models.family import GAMMA
from foldstudio.models.training import Training

# A dense array, or a sparse one where there are many categories.
Matrix: TypeAlias = Any
_MOST_CATEGORIES = 250
_MOST_DENSE_INDICATORS = 60
_SKEWED = 2
# A skewed amount, such as a firm's investment, tends to grow in proportion to other sizes, not exponentially with them.
_SKEWED_FOR_GAMMA = 0.5


class Design:
    """Turns predictors into standardised numbers and one indicator for each category.

    A missing number becomes the mean and gets an indicator. A skewed, non-negative number enters as its logarithm too.
    Numbers are kept within the model's reach. A category that training lacks has no effect.
    """

    def __init__(self, training: Training) -> None:
        predictors = training.predictors
        missing = np.isnan(predictors)
        self._numbers = np.flatnonzero(~training.is_category & ~missing.all(axis=0))
        numbers = predictors[:, self._numbers]
        self._least, self._most = np.nanmin(numbers, axis=0), np.nanmax(numbers, axis=0)
        self._reach = (self._most - self._least) * training.reach
        self._gappy = self._numbers[missing[:, self._numbers].any(axis=0)]
        scores = (numbers - np.nanmean(numbers, axis=0)) / _spread(numbers)
        least_skew = _SKEWED_FOR_GAMMA if training.family == GAMMA else _SKEWED
        is_skewed = np.nanmean(scores * scores * scores, axis=0) > least_skew
        has_middle = ((numbers > self._least) & (numbers < self._most)).any(axis=0)
        self._logged = np.flatnonzero(is_skewed & has_middle & (self._least >= 0))
        self._offsets = np.array([np.quantile(one[one > 0], 0.05) for one in numbers.T[self._logged]])
        # Under a log link, the largest values of a skewed number would multiply a prediction without bound.
        self._plain = np.setdiff1d(np.arange(len(self._numbers)), self._logged if training.family.power else [])
        terms = self._terms(predictors)
        self._means, self._spreads = np.nanmean(terms, axis=0), _spread(terms)
        self._categories = {int(at): _commonest(predictors[:, at]) for at in np.flatnonzero(training.is_category)}

    def matrix(self, predictors: Floats) -> Matrix:
        """Return the design matrix of any rows."""
        terms = self._terms(predictors)
        scaled = (terms - self._means) / self._spreads
        scaled[np.isnan(scaled)] = 0
        # The column of zeros keeps the matrix from being empty.
        dense = np.hstack([scaled, np.isnan(predictors[:, self._gappy]), np.zeros((len(terms), 1))])
        rows, columns, width = [np.empty(0, np.intp)], [np.empty(0, np.intp)], 0
        for at, known in self._categories.items():
            codes = category_codes(predictors[:, at])
            places = np.searchsorted(known, codes).clip(max=len(known) - 1)
            rows.append(np.flatnonzero(known[places] == codes))
            columns.append(places[rows[-1]] + width)
            width += len(known)
        cells = np.concatenate(rows), np.concatenate(columns)
        if width > _MOST_DENSE_INDICATORS:
            indicators = sparse.csr_array((np.ones(len(cells[0])), cells), shape=(len(dense), width))
            return sparse.hstack([sparse.csr_array(dense), indicators], format="csr")
        matrix = np.hstack([np.zeros((len(dense), width)), dense])
        matrix[cells] = 1
        return matrix

    def _terms(self, predictors: Floats) -> Floats:
        numbers = predictors[:, self._numbers].clip(self._least - self._reach, self._most + self._reach)
        logged = np.maximum(numbers[:, self._logged], self._least[self._logged])
        return np.hstack([numbers[:, self._plain], np.log(logged + self._offsets)])


def ridge_path(
    matrix: Matrix, responses: Floats, weights: Floats, penalties: Iterable[float]
) -> list[tuple[Floats, Floats]]:
    """Fit weighted ridge regressions. Return the slopes and intercepts for each penalty."""
    scaled = matrix * np.sqrt(weights)[:, None]
    gram = (scaled.T @ scaled).toarray() if sparse.issparse(scaled) else scaled.T @ scaled
    centres, means = weights @ matrix / weights.sum(), weights @ responses / weights.sum()
    gram -= weights.sum() * np.outer(centres, centres)
    moments = matrix.T @ (weights * (responses - means).T).T
    factors = (cho_factor(gram + one * np.eye(len(gram)), check_finite=False) for one in penalties)
    path = (cho_solve(factor, moments, check_finite=False) for factor in factors)
    return [(slopes, means - centres @ slopes) for slopes in path]


def category_codes(column: Floats) -> Ints:
    """Return a column of categories as whole numbers, among which 0 stands for missing."""
    return np.fmax(column + 1, 0).astype(np.intp)


def _spread(numbers: Floats) -> Floats:
    spread = np.nanstd(numbers, axis=0)
    return np.where(spread > 0, spread, 1)


def _commonest(column: Floats) -> Ints:
    codes, counts = np.unique(category_codes(column), return_counts=True)
    return np.sort(codes[np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]])
