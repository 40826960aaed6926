"""Fits a ridge-penalised generalised linear model, whose penalty is chosen on held-out groups or later rows."""

from typing import Any

import numpy as np
from scipy import sparse, special
from scipy.linalg import cho_factor, cho_solve
from sklearn.linear_model import LogisticRegression, TweedieRegressor

from foldstudio.base.arrays import Bools, Floats
from foldstudio.models.design import Design, Matrix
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
    """Fit a pilot model, use it to choose the penalty, and fit again from where it ended."""
    model = _Model(training)
    # Least squares has the same curvature everywhere, and so needs no pilot.
    if training.family.power == 0:
        model.solve(model.best_penalty())
        return model.predict
    model.fit(_PILOT_PENALTY)
    if (penalty := model.best_penalty()) != _PILOT_PENALTY:
        model.fit(penalty)
    return training.rebalanced(model.predict)


class _Model:
    """Holds a linear model of some training rows. Each fit starts from the coefficients of the one before."""

    def __init__(self, training: Training) -> None:
        self._training, self._power = training, training.family.power
        self._design = Design(training)
        self._matrix = self._design.matrix(training.predictors)
        self._weights = training.weights / training.weights.mean()
        self._shift, self._scale = training.standardisation
        self._outcome = (training.outcome - self._shift) / self._scale
        # A row says less about log odds than it does about a standardised number.
        self._information = float(1 - training.mean @ training.mean) / 2 if training.class_count else 1
        size = self._matrix.shape[1] * (training.class_count if training.class_count > 2 else 1)
        solver = "newton-cholesky" if size <= _MOST_FOR_NEWTON else "lbfgs"
        options = {"solver": solver, "warm_start": True, "tol": 3e-4, "max_iter": 200}
        self._estimator: Any = (
            LogisticRegression(**options) if self._power is None else TweedieRegressor(power=self._power, **options)
        )

    def fit(self, penalty: float) -> None:
        if self._power is None:
            self._estimator.C = 1 / (penalty * self._information)
        else:
            self._estimator.alpha = penalty / len(self._training)
        self._estimator.fit(self._matrix, self._outcome, self._weights)
        self._slopes, self._intercepts = np.atleast_2d(self._estimator.coef_).T, self._estimator.intercept_

    def solve(self, penalty: float) -> None:
        """Fit by least squares, which takes one step."""
        self._slopes, self._intercepts = self._ridge_path(slice(None), self._outcome, self._weights, (penalty,))

    def predict(self, predictors: Floats) -> Floats:
        return self._from_scores(self._scores(self._design.matrix(predictors)))

    def best_penalty(self) -> float:
        """Return the penalty with the least loss on held-out rows, or the pilot's if none can be held out.

        Each candidate is one Newton step from the pilot model on the other rows, which is a weighted ridge regression.
        """
        training = self._training
        is_small = len(training) * self._matrix.shape[1] <= _MOST_CELLS_FOR_ALL_FOLDS
        masks = training.tuning_masks(INNER_FOLDS if is_small else 1)
        if not masks:
            return _PILOT_PENALTY
        problems, losses = self._working_problems(), np.zeros(len(_PENALTIES))
        for fits, held in masks:
            matrix, rows = self._matrix[held], training.only(held)
            paths = [self._ridge_path(fits, *problem, _PENALTIES) for problem in problems]
            scores = np.stack([matrix @ slopes + intercepts for slopes, intercepts in paths], axis=2)
            losses += [rows.loss(self._from_scores(scores[:, place])) for place in range(len(_PENALTIES))]
        to_gain = np.array(_ROWS_TO_GAIN) / sum(held.sum() for _, held in masks)
        return _PENALTIES[int(np.argmin(losses * (1 + to_gain)))]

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

    def _ridge_path(
        self, rows: Bools | slice, response: Floats, weights: Floats, penalties: tuple[float, ...]
    ) -> tuple[Floats, Floats]:
        """Return a column of slopes and an intercept for each penalty."""
        matrix, response, weights = self._matrix[rows], response[rows], weights[rows]
        scaled = matrix * np.sqrt(weights)[:, None]
        gram = (scaled.T @ scaled).toarray() if sparse.issparse(scaled) else scaled.T @ scaled
        centres, mean = weights @ matrix / weights.sum(), np.average(response, weights=weights)
        gram -= weights.sum() * np.outer(centres, centres)
        moments, unit = (weights * (response - mean)) @ matrix, np.eye(len(gram)) * self._information
        factors = (cho_factor(gram + penalty * unit, check_finite=False) for penalty in penalties)
        slopes = np.column_stack([cho_solve(factor, moments, check_finite=False) for factor in factors])
        return slopes, mean - centres @ slopes
