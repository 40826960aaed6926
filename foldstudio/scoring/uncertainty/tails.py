"""These tests decide whether errors are light-tailed enough to put an upper confidence limit on a mean loss.

A sample from a heavy tail usually lacks the largest losses, so both its mean and its spread are too small.
"""

import math
from collections.abc import Sequence

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.cached import cached_method
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.uncertainty.margins import FEWEST_GROUPS
from foldstudio.scoring.weighting.units import Unit

HEAVY_TAIL = "Errors far larger than any seen here cannot be ruled out"
# Beyond this extreme-value index, a distribution has no variance.
_HEAVIEST_TAIL_INDEX = 0.5
# A total of outcomes needs less of their tail than a total of squared errors does.
_HEAVIEST_INDEX_OF_SIZES = 0.6
_FEWEST_SIZES = 30


def has_light_tails(repeats: Sequence[Evaluation], unit: Unit) -> bool:
    """Return whether, in most repeats, the errors look normal or have a variance by the Hill estimator.

    A bounded metric always passes. Other metrics of classes pass unless five rows cause over 40% of the loss.
    """
    return 2 * sum(_has_light_tail(one, unit) for one in repeats) > len(repeats)


@cached_method
def _has_light_tail(evaluation: Evaluation, unit: Unit) -> bool:
    losses, forecast, rows = evaluation.measure.losses, evaluation.forecast, evaluation.rows
    if losses is None or evaluation.metric.is_share:
        return True
    if not isinstance(forecast, NumberForecast):
        losses = losses * evaluation.row_shares(unit)
        return bool(np.partition(losses, -5)[-5:].sum() <= 0.4 * losses.sum())
    is_nonzero = forecast.actual != 0
    if is_nonzero.mean() <= 0.5 and rows.count_groups_with(is_nonzero) < FEWEST_GROUPS:
        return False
    # Where most outcomes lie far below their prediction, those like-sized errors would hide the tail.
    spread = np.abs(forecast.errors - np.median(forecast.errors))
    if rows.exposure is not None and unit.weigh(rows).weights is rows.exposure:
        # A rate on little exposure is wild, but weighs little too.
        spread *= rows.exposure
    return _look_normal(forecast.errors, rows.group_count) or _hill_estimate(spread) <= _HEAVIEST_TAIL_INDEX


def has_light_outcomes(evaluation: Evaluation, sizes: Floats) -> bool:
    """Return whether a sum of non-negative terms, one per row, that grow with the outcome can be given both limits.

    Classes always pass. Numbers pass if they or their errors look normal, or the terms pass Hill's test.
    """
    forecast = evaluation.forecast
    if not isinstance(forecast, NumberForecast):
        return True
    if any(_look_normal(one, evaluation.rows.group_count) for one in (forecast.errors, forecast.actual)):
        return True
    # Zeros say nothing about the size of the rest, so counts and amounts are judged by the rows that have one.
    sizes = sizes[forecast.actual != 0]
    return len(sizes) >= _FEWEST_SIZES and _hill_estimate(sizes) <= _HEAVIEST_INDEX_OF_SIZES


def skewness(values: Floats) -> float:
    standardised = _standardised(values)
    return float(np.square(standardised) @ standardised / len(values))


def _standardised(values: Floats) -> Floats:
    # Scaled down first, so that powers of huge errors do not overflow.
    scaled = values / (np.abs(values).max() or 1)
    spread = scaled.std()
    # Values that differ only by rounding have no shape.
    return np.asarray((scaled - scaled.mean()) / spread) if spread > 1e-9 else np.zeros(len(values))


def _look_normal(errors: Floats, group_count: int) -> bool:
    """Test for normality by moments: skewness, either way, and excess kurtosis must be under 2.4 standard errors."""
    # A group's rows are alike, so the sample is worth something between its groups and its rows.
    size = 2 / (1 / len(errors) + 1 / group_count)
    if not abs(skewness(errors)) < 2.4 * math.sqrt(6 / (size + 6)):
        return False
    return float(np.square(np.square(_standardised(errors))).mean()) - 3 < 2.4 * math.sqrt(24 / (size + 15))


def _hill_estimate(sizes: Floats) -> float:
    """Return the Hill estimator of the extreme-value index, which is larger for a heavier tail.

    It is the mean log ratio of the largest 3√n values to the next largest.
    """
    count = int(3 * math.sqrt(len(sizes)))
    largest = np.partition(sizes, -count - 1)[-count - 1 :]
    return float(np.log(largest[1:] / largest[0]).mean()) if largest[0] > 0 else math.inf
