"""Computes the Tweedie deviance, which the models minimise and the scores report."""

import numpy as np

from foldstudio.base.arrays import Floats


def tweedie_deviances(actual: Floats, predicted: Floats, power: float) -> Floats:
    """Return each row's deviance for a power of 1 (Poisson) or more. It is not finite where a value is impossible."""
    with np.errstate(divide="ignore", invalid="ignore"):
        if power == 1:
            half = np.where(actual > 0, actual * np.log(actual / predicted), 0) + (predicted - actual)
        elif power == 2:
            half = np.log(predicted / actual) + actual / predicted - 1
        else:
            cross = np.where(actual > 0, actual * predicted ** (1 - power), 0)
            half = (actual ** (2 - power) / (2 - power) - cross) / (1 - power) + predicted ** (2 - power) / (2 - power)
    # Rounding can take a perfect prediction's deviance just below 0.
    return np.where((actual < 0) | (predicted < 0), np.nan, 2 * half.clip(0))
