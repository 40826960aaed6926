"""Measures permutation importance: how much a model's loss rises when one predictor's values are shuffled."""

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.models.training import Predict, Training

_MOST_CELLS_AT_ONCE = 2_000_000


def rows_to_permute(predictor_count: int) -> int:
    """Return how many validation rows to use in all. The work grows with the square of the number of predictors."""
    return int(np.clip(5_000_000 // predictor_count**2, 100, 5000))


def permuted_losses(predict: Predict, validation: Training, donors: Floats) -> Floats:
    """Return the total loss with each predictor in turn taken from `donors`, followed by the loss with none changed.

    `donors` holds as many other validation rows, from any split, since a predictor may not vary within one group.
    """
    rows, width = validation.predictors.shape
    losses: list[float] = []
    step = max(_MOST_CELLS_AT_ONCE // (rows * width), 1)
    for start in range(0, width + 1, step):
        changed = np.arange(start, min(start + step, width + 1))[:, None, None] == np.arange(width)
        predicted = predict(np.where(changed, donors, validation.predictors).reshape(-1, width))
        losses += map(validation.loss, np.split(predicted, len(changed)))
    return np.array(losses)
