"""Chooses between the normal family and one for skewed amounts, by how they fit the training rows."""

from dataclasses import replace

import numpy as np

from foldstudio.models.design import Design, ridge_path
from foldstudio.models.family import GAMMA, NORMAL, TWEEDIE
from foldstudio.models.training import Training

# The logarithm must leave this share of the squared error or less. Where both scales do alike, normal stays.
_CLEARLY_LESS = 0.9


def with_fitting_family(training: Training) -> Training:
    """Leave the normal family if a linear model suits the outcome's logarithm better, by Box and Cox's likelihood."""
    is_positive = training.outcome > 0
    if training.family != NORMAL or training.outcome.min() < 0 or not training.varies:
        return training
    rows = training.only(is_positive)
    matrix, weights = Design(rows).matrix(rows.predictors), rows.weights / rows.weights.mean()
    logs = np.log(rows.outcome)
    # In units of the geometric mean, the two scales' errors can be compared.
    scales = np.column_stack([np.exp(logs - logs.mean()), logs])
    [(slopes, intercepts)] = ridge_path(matrix, scales, weights, [1])
    plain, logged = weights @ np.square(scales - matrix @ slopes - intercepts)
    if logged >= _CLEARLY_LESS * plain:
        return training
    return replace(training, family=GAMMA if is_positive.all() else TWEEDIE)
