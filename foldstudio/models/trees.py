"""Fits gradient-boosted trees, whose number is chosen by early stopping on held-out groups or later rows."""

from typing import Any

import numpy as np
from sklearn._loss import HalfTweedieLoss
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from foldstudio.base.arrays import Floats
from foldstudio.models.family import TWEEDIE
from foldstudio.models.target_encoding import TargetEncoding
from foldstudio.models.training import INNER_FOLDS, Predict, Training

_MOST_TREES = 150
_PATIENCE = 8
_LEARNING_RATE = 0.2
# From this many rows, a second fit that includes the held-out groups gains too little for its time.
_ROWS_FOR_ONE_FIT = 10_000
_MANY_PREDICTORS = 20
_BINS = 255


def fit_trees(training: Training) -> Predict:
    """Find how many trees help on held-out rows, then grow that many on all the training rows."""
    curves = []
    # A few large amounts decide a Tweedie loss, so every group takes its turn at being held out.
    is_small = len(training) < _ROWS_FOR_ONE_FIT
    for fits, held in training.tuning_masks(INNER_FOLDS if training.family == TWEEDIE and is_small else 1):
        trial = _Trees(training.only(fits))
        curves.append(trial.grow_until_no_gain(training.only(held)))
        # The trees past the best number do little harm only where they are few beside the rest.
        if not is_small and training.times is None and np.argmin(curves[0]) >= 5 * _PATIENCE:
            return trial.predict
    losses = [sum(parts) for parts in zip(*curves, strict=False)]
    if not losses or not (count := int(np.argmin(losses))):
        return training.predict_mean
    trees = _Trees(training)
    trees.grow(count)
    return trees.predict


class _Trees:
    """Holds a booster of some training rows, with the encoding and the scale that it learned from them."""

    def __init__(self, training: Training) -> None:
        self._training, self._encoding, self._booster = training, TargetEncoding(training), _booster(training)
        self._shift, self._scale = training.standardisation
        self._encoded = self._encoding.of_training_rows()
        self._edges = {at: edges for at, one in enumerate(self._encoded.T) if (edges := _bin_edges(one)) is not None}

    def grow(self, count: int) -> None:
        self._booster.set_params(max_iter=count, early_stopping=False)
        self._fit()

    def grow_until_no_gain(self, held: Training) -> Floats:
        """Stop early by the loss on `held`, and return that loss for each number of trees from 0 up."""
        if held.class_count:
            # The booster cannot score a class that it has not seen.
            held = held.only(self._training.mean[held.outcome.astype(np.intp)] > 0)
        if not len(held):
            return np.zeros(1)
        self._booster.set_params(max_iter=_MOST_TREES, early_stopping=True, n_iter_no_change=_PATIENCE, tol=1e-4)
        predictors = self._binned(self._encoding.of_new_rows(held.predictors))
        self._fit(X_val=predictors, y_val=self._scaled(held), sample_weight_val=_weights(held))
        return np.asarray(-self._booster.validation_score_ * held.weights.sum())

    def predict(self, predictors: Floats) -> Floats:
        encoded = self._binned(self._encoding.of_new_rows(predictors))
        if self._training.class_count:
            return self._training.completed(self._booster.predict_proba(encoded))
        return self._training.completed(self._booster.predict(encoded) * self._scale + self._shift)

    def _fit(self, **held_out: object) -> None:
        rows = self._training
        self._booster.fit(self._binned(self._encoded.copy()), self._scaled(rows), _weights(rows), **held_out)

    def _binned(self, encoded: Floats) -> Floats:
        """Replace values by their bins in place. The booster's own weighted binning takes longer than its trees."""
        for at, edges in self._edges.items():
            encoded[:, at] = np.where(np.isnan(encoded[:, at]), np.nan, np.searchsorted(edges, encoded[:, at]))
        return encoded

    def _scaled(self, rows: Training) -> Floats:
        return (rows.outcome - self._shift) / self._scale


def _bin_edges(column: Floats) -> Floats | None:
    """Return the quantiles between bins, or None if there are few enough values to give each a bin."""
    values = np.sort(column[~np.isnan(column)])
    if np.count_nonzero(np.diff(values)) < _BINS:
        return None
    return np.unique(values[np.arange(1, _BINS) * len(values) // _BINS])


def _weights(training: Training) -> Floats | None:
    """Return weights that average 1, or None if they are equal, which is faster."""
    return training.weights / training.weights.mean() if np.ptp(training.weights) else None


def _booster(training: Training) -> Any:
    """Make a booster whose trees have more leaves, the more rows there are to learn from."""
    options = {
        "learning_rate": _LEARNING_RATE,
        "max_leaf_nodes": int(np.clip(np.sqrt(len(training)) / 5, 4, 16)),
        "min_samples_leaf": int(np.clip(len(training) // 10, 2, 10)),
        "l2_regularization": 1 if training.family.power == 0 else 5,
        "max_features": 0.4 if len(training.is_category) > _MANY_PREDICTORS else 1.0,
        "random_state": 0,
    }
    power = training.family.power
    if power is None:
        return HistGradientBoostingClassifier(**options)
    # The booster has no name for the Tweedie loss, but takes the object.
    loss = {0.0: "squared_error", 1.0: "poisson"}.get(power) or HalfTweedieLoss(power=power)
    return HistGradientBoostingRegressor(loss=loss, **options)
