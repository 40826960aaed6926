"""Fits gradient-boosted trees, whose number is chosen by early stopping on held-out groups or later rows."""

from typing import Any

import numpy as np
from sklearn._loss import HalfTweedieLoss
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from foldstudio.base.arrays import Floats
from foldstudio.models.target_encoding import TargetEncoding
from foldstudio.models.training import Predict, Training

_MOST_TREES = 300
_PATIENCE = 6
_LEARNING_RATE = 0.2


def fit_trees(training: Training) -> Predict:
    """Find how many trees help on held-out rows, then grow that many on all the training rows."""
    count = _best_count(training)
    if not count:
        return training.predict_mean
    encoding, (shift, scale) = TargetEncoding(training), training.standardisation
    booster = _booster(training, max_iter=count, early_stopping=False)
    booster.fit(encoding.of_training_rows(), (training.outcome - shift) / scale, _weights(training))

    def predict(predictors: Floats) -> Floats:
        encoded = encoding.of_new_rows(predictors)
        if training.class_count:
            return training.completed(booster.predict_proba(encoded))
        return training.completed(booster.predict(encoded) * scale + shift)

    return predict


def _best_count(training: Training) -> int:
    counts = []
    for fitted, held in training.tuning_splits(1):
        if training.class_count:
            # The booster cannot score a class that it has not seen.
            held = held.only(fitted.mean[held.outcome.astype(np.intp)] > 0)
        if not len(held):
            continue
        encoding, (shift, scale) = TargetEncoding(fitted), fitted.standardisation
        booster = _booster(fitted, max_iter=_MOST_TREES, early_stopping=True, n_iter_no_change=_PATIENCE, tol=1e-4)
        booster.fit(
            encoding.of_training_rows(),
            (fitted.outcome - shift) / scale,
            _weights(fitted),
            X_val=encoding.of_new_rows(held.predictors),
            y_val=(held.outcome - shift) / scale,
            sample_weight_val=_weights(held),
        )
        counts.append(np.argmax(booster.validation_score_))
    return round(np.mean(counts)) if counts else 0


def _weights(training: Training) -> Floats | None:
    """Return weights that average 1, or None if they are equal, which scikit-learn bins much faster."""
    return training.weights / training.weights.mean() if np.ptp(training.weights) else None


def _booster(training: Training, **stopping: object) -> Any:
    """Make a booster whose trees have more leaves, the more groups there are to learn from."""
    groups = int(training.group_places.max()) + 1
    options = {
        "learning_rate": _LEARNING_RATE,
        "max_leaf_nodes": int(np.clip(np.sqrt(groups) / 4, 4, 16)),
        "min_samples_leaf": int(np.clip(len(training) // 10, 2, 20)),
        "l2_regularization": 5,
        "max_bins": 127,
        "random_state": 0,
        **stopping,
    }
    power = training.family.power
    if power is None:
        return HistGradientBoostingClassifier(**options)
    # The booster has no name for the Tweedie loss, but takes the object.
    loss = {0.0: "squared_error", 1.0: "poisson"}.get(power) or HalfTweedieLoss(power=power)
    return HistGradientBoostingRegressor(loss=loss, **options)
