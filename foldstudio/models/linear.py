"""Fits a ridge-penalised generalised linear model, whose penalty is chosen on held-out groups or later rows."""

from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression, TweedieRegressor

from foldstudio.base.arrays import Floats
from foldstudio.base.cached import cached_property
from foldstudio.models.curves import Curve, find_curves
from foldstudio.models.design import Design, Matrix, ridge_path
from foldstudio.models.training import INNER_FOLDS, Predict, Training

# In rows' worth of evidence that a coefficient is 0, weakest first.
_PENALTIES = (0.1, 1.0, 4.0, 16.0, 64.0, 256.0, 2000.0, 100_000.0)
_PILOT_PENALTY = 4.0
# On few rows the least loss is mostly luck, so each penalty must beat the pilot's by this many rows' worth of deviance.
# The pilot has seen the held-out rows, which favours the weak ones.
_ROWS_TO_GAIN = (30, 20, 0, 5, 8, 8, 8, 8)
# Newton's method needs few steps, but each costs the cube of the number of coefficients.
_MOST_FOR_NEWTON = 400
_MOST_CELLS_FOR_ALL_FOLDS = 200_000


def fit_linear(training: Training) -> Predict:
    """Fit a straight pilot model, add the curves that it misses, choose the penalty, and fit again."""
    model = _Model(training)
    model.fit(_PILOT_PENALTY)
    curved = model.with_curves()
    # A curve that fits the past may mislead about the future, so in time order it must win on the latest rows.
    if curved and (training.times is None or curved.tuning.loss < model.tuning.loss):
        model = curved
    if (penalty := model.tuning.penalty) != _PILOT_PENALTY or training.family.power == 0:
        model.fit(penalty)
    return training.rebalanced(model.predict)


class _Tuning(NamedTuple):
    penalty: float
    loss: float


class _Model:
    """Holds a linear model of some training rows. Each fit starts from the coefficients of the one before."""

    def __init__(self, training: Training) -> None:
        self._training, self._power = training, training.family.power
        self._design = Design(training)
        self._curves: list[Curve] = []
        self._matrix = self._design.matrix(training.predictors)
        self._weights = training.weights / training.weights.mean()
        self._shift, self._scale = training.standardisation
        self._outcome = (training.outcome - self._shift) / self._scale
        self._information = training.information
        options = {"warm_start": True, "tol": 3e-4, "max_iter": 200}
        self._estimator: Any = (
            LogisticRegression(**options) if self._power is None else TweedieRegressor(power=self._power, **options)
        )

    def fit(self, penalty: float) -> None:
        ridge, estimator = penalty * self._information, self._estimator
        if self._power == 0:
            path = ridge_path(self._matrix, self._outcome[:, None], self._weights, [ridge])
            [(self._slopes, self._intercepts)] = path
            return
        size = self._matrix.shape[1] * (self._training.width if self._training.width > 2 else 1)
        estimator.solver = "newton-cholesky" if size <= _MOST_FOR_NEWTON else "lbfgs"
        if self._power is None:
            estimator.C = 1 / ridge
        else:
            estimator.alpha = ridge / len(self._training)
        estimator.fit(self._matrix, self._outcome, self._weights)
        self._slopes, self._intercepts = np.atleast_2d(estimator.coef_).T, estimator.intercept_

    def with_curves(self) -> Self | None:
        """Return a pilot that has the curves which this one misses, or None if it misses none."""
        problems = zip(self._working_problems(), self._scores(self._matrix).T, strict=True)
        curves = find_curves(self._training, [(aim - score, weights) for (aim, weights), score in problems])
        if not curves:
            return None
        model = copy(self)
        model._curves, model._estimator = curves, copy(self._estimator)
        model._matrix = model._extended(self._matrix, self._training.predictors)
        # Least squares has the same curvature everywhere, and so needs no new pilot.
        if self._power != 0:
            start = np.pad(self._slopes, ((0, model._matrix.shape[1] - len(self._slopes)), (0, 0))).T
            model._estimator.coef_ = start if self._power is None else start[0]
            model.fit(_PILOT_PENALTY)
        return model

    def predict(self, predictors: Floats) -> Floats:
        return self._from_scores(self._scores(self._extended(self._design.matrix(predictors), predictors)))

    def _extended(self, matrix: Matrix, predictors: Floats) -> Matrix:
        """Append the curves' terms, scaled so that the pilot's penalty comes to each curve's own."""
        ridge = _PILOT_PENALTY * self._information
        blocks = [matrix, *(one.terms(predictors) * np.sqrt(ridge / one.penalty) for one in self._curves)]
        return sparse.hstack(blocks, format="csr") if sparse.issparse(matrix) else np.hstack(blocks)

    @cached_property
    def tuning(self) -> _Tuning:
        """Give the penalty with the least loss on held-out rows, or the pilot's if none can be held out.

        Each candidate is one Newton step from the pilot model on the other rows, which is a weighted ridge regression.
        """
        training = self._training
        is_small = len(training) * self._matrix.shape[1] <= _MOST_CELLS_FOR_ALL_FOLDS
        masks = training.tuning_masks(INNER_FOLDS if is_small else 1)
        if not masks:
            return _Tuning(_PILOT_PENALTY, 0)
        problems, losses = self._working_problems(), np.zeros(len(_PENALTIES))
        penalties = [one * self._information for one in _PENALTIES]
        for fits, held in masks:
            matrix, rows = self._matrix[held], training.only(held)
            paths = [ridge_path(self._matrix[fits], aim[fits], weights[fits], penalties) for aim, weights in problems]
            for place, lines in enumerate(zip(*paths, strict=True)):
                scores = np.column_stack([matrix @ slopes + intercept for slopes, intercept in lines])
                losses[place] += rows.loss(self._from_scores(scores))
        to_gain = np.array(_ROWS_TO_GAIN) / sum(held.sum() for _, held in masks)
        best = int(np.argmin(losses * (1 + to_gain)))
        return _Tuning(_PENALTIES[best], losses[best])

    def _scores(self, matrix: Matrix) -> Floats:
        """Return the linear predictor, with a column for each class if there are more than two."""
        return np.asarray(matrix @ self._slopes + self._intercepts)

    def _means(self, scores: Floats) -> Floats:
        """Apply the inverse of the link function."""
        if self._power is not None:
            return np.exp(scores.clip(-50, 50)) if self._power else scores
        return np.asarray(special.expit(scores) if scores.shape[1] == 1 else special.softmax(scores, axis=1))

    def _from_scores(self, scores: Floats) -> Floats:
        means = self._means(scores)
        if self._power is not None:
            return self._training.completed(means * self._scale + self._shift)
        return self._training.completed(np.hstack([1 - means, means]) if means.shape[1] == 1 else means)

    def _working_problems(self) -> list[tuple[Floats, Floats]]:
        """Return the working response and weights of iteratively reweighted least squares, for each score."""
        if self._power == 0:
            return [(self._outcome, self._weights)]
        scores = self._scores(self._matrix)
        means = self._means(scores).clip(1e-6)
        if self._power is None:
            actual = self._outcome[:, None] == self._estimator.classes_[-scores.shape[1] :]
            slopes = curvatures = (means * (1 - means)).clip(1e-6)
        else:
            actual, slopes, curvatures = self._outcome[:, None], means, means ** (2 - self._power)
        return list(zip((scores + (actual - means) / slopes).T, curvatures.T * self._weights, strict=True))
