"""Pools estimates from several sites by random effects, as a meta-analysis does.

The variance between sites is Paule and Mandel's. The interval is Hartung and Knapp's, but never narrower than the plain
one, and the prediction interval is that of Higgins, Thompson and Spiegelhalter.
"""

import math
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.scoring.uncertainty.margins import ONE_CLAIM

_HALVINGS = 60


@dataclass(frozen=True)
class RandomEffects:
    mean: float
    variance_between: float
    # Half the width of the 95% interval for the mean, and of that for a new site's true value.
    margin: float
    new_margin: float


def cochran_q(values: Floats, variances: Floats) -> float:
    return float(((values - np.average(values, weights=1 / variances)) ** 2 / variances).sum())


def pool(values: Floats, variances: Floats) -> RandomEffects:
    """Pool three or more estimates, given their sampling variances."""
    freedom, between, too_much = len(values) - 1, 0.0, float(values.var(ddof=1))
    for _ in range(_HALVINGS):
        middle = (between + too_much) / 2
        if cochran_q(values, variances + middle) > freedom:
            between = middle
        else:
            too_much = middle
    weights = 1 / (variances + between)
    return RandomEffects(
        float(np.average(values, weights=weights)),
        between,
        ONE_CLAIM.quantile(freedom) / math.sqrt(weights.sum()),
        ONE_CLAIM.quantile(freedom - 1) * math.sqrt(between + 1 / weights.sum()),
    )
