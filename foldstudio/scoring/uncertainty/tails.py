"""These tests decide whether errors are light-tailed enough to put an upper confidence limit on a mean loss.

A sample from a heavy tail usually lacks the largest losses, so both its mean and its spread are too small.
"""

import math

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.weighting.units import Unit

_HEAVIEST_TAIL_INDEX = 0.6
# Below this many rows, Hill's estimate cannot tell squared normal errors from a heavy tail.
_FEWEST_ROWS_FOR_HILL = 200
_FEWEST_GROUPS_ABOVE_ZERO = 20
_FEWEST_SIZES = 30
_FEW = 5


def has_light_tail(evaluation: Evaluation, unit: Unit) -> bool:
    """Return whether the errors look normal, or are many and have a light tail by the Hill estimator.

    A bounded metric always passes. Other metrics of classes pass unless five rows cause over 40% of the loss.
    """
    losses, forecast = evaluation.measure.losses, evaluation.forecast
    if losses is None or evaluation.metric.is_share:
        return True
    if not isinstance(forecast, NumberForecast):
        return _share_of_largest(losses * evaluation.row_shares(unit)) <= 0.4
    is_nonzero = forecast.actual != 0
    if is_nonzero.mean() <= 0.5 and evaluation.rows.count_groups_with(is_nonzero) < _FEWEST_GROUPS_ABOVE_ZERO:
        return False
    # A rate on little exposure is wild, but weighs little too.
    by_exposure = (
        evaluation.rows.exposure is not None and unit.weigh(evaluation.rows).weights is evaluation.rows.exposure
    )
    weights = evaluation.row_shares(unit) if by_exposure else 1.0
    if _look_normal(forecast.errors, evaluation.rows.group_count):
        return True
    # Where most outcomes lie far below their prediction, those like-sized errors hide the tail from the losses.
    spread = np.abs(forecast.errors - np.median(forecast.errors))
    return passes_hill_test(evaluation, losses * weights) and _hill_estimate(spread * weights) <= _HEAVIEST_TAIL_INDEX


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
    return len(sizes) >= _FEWEST_SIZES and _hill_estimate(sizes) <= _HEAVIEST_TAIL_INDEX


def passes_hill_test(evaluation: Evaluation, sizes: Floats) -> bool:
    """Return whether non-negative values, one per row, are light-tailed by the Hill estimator.

    There must be enough of them to tell, and no five groups may hold over half of their total.
    """
    return (
        len(sizes) >= _FEWEST_ROWS_FOR_HILL
        and _hill_estimate(sizes) <= _HEAVIEST_TAIL_INDEX
        and _share_of_largest(np.bincount(evaluation.rows.groups, sizes).astype(float)) <= 0.5
    )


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
    excess_kurtosis = float(np.square(np.square(_standardised(errors))).mean()) - 3
    return abs(skewness(errors)) < 2.4 * math.sqrt(6 / (size + 6)) and excess_kurtosis < 2.4 * math.sqrt(
        24 / (size + 15)
    )


def _hill_estimate(sizes: Floats) -> float:
    """Return the Hill estimator of the extreme-value index, which is larger for a heavier tail.

    It is the mean log ratio of the largest 3√n values to the next largest.
    """
    count = int(3 * math.sqrt(len(sizes)))
    largest = np.partition(sizes, -count - 1)[-count - 1 :]
    return float(np.log(largest[1:] / largest[0]).mean()) if largest[0] > 0 else math.inf


def _share_of_largest(sizes: Floats) -> float:
    return float(np.partition(sizes, -_FEW)[-_FEW:].sum() / (sizes.sum() or 1))
