"""This test decides whether one model's lead over another is beyond chance where errors are heavy-tailed.

Such a sample usually lacks the largest outcomes, which flatters whichever model would suffer most from them. A plain
test then names a false winner up to a third of the time. So the lead must also hold in a sample that is made harsher.
"""

import math
from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.weighting.units import Unit

_ORDINARY_SHARE = 0.95


def lead_statistic(leader: Evaluation, other: Evaluation, unit: Unit) -> float:
    """Return the leader's advantage in standard errors: the lesser of that as seen and that in the harsher sample.

    For a number, the most extreme outcomes are stretched. For classes, the leader's worst group is counted twice.
    """
    seen = _advantages(leader, other, unit)
    if isinstance(leader.forecast, NumberForecast):
        actual = _stretched(leader, leader.forecast.actual)
        harsher = _advantages(_against(leader, actual), _against(other, actual), unit)
    else:
        harsher = np.append(seen, min(seen.min(), 0))
    return min(_self_normalised(seen), _self_normalised(harsher))


def _stretched(evaluation: Evaluation, actual: Floats) -> Floats:
    """Move the √n outcomes farthest from the median at least twice as far, and more where few groups differ from it."""
    median = np.median(actual)
    distances = actual - median
    count = math.isqrt(len(actual))
    extreme = np.argpartition(np.abs(distances), -count)[-count:]
    differing = evaluation.rows.count_groups_with(distances != 0)
    stretched = actual.copy()
    stretched[extreme] = median + distances[extreme] * (2 + 100 / max(differing, 1))
    # Amounts stay amounts, as a deviance needs.
    return np.maximum(stretched, actual.min()) if actual.min() >= 0 else stretched


def _against(evaluation: Evaluation, actual: Floats) -> Evaluation:
    return replace(evaluation, forecast=NumberForecast(actual, evaluation.numbers.predicted))


def _advantages(leader: Evaluation, other: Evaluation, unit: Unit) -> Floats:
    """Return how much less loss the leader has in each group."""
    assert leader.measure.losses is not None and other.measure.losses is not None
    by_row = (other.measure.losses - leader.measure.losses) * leader.row_shares(unit)
    return leader.rows.group_totals(by_row)


def _self_normalised(advantages: Floats) -> float:
    """Return the sum over its standard deviation under random signs, which needs no finite variance.

    A windfall counts for no more than the worst setback, or than an ordinary group's gap if that is larger.
    """
    capped = np.minimum(advantages, max(-advantages.min(), np.quantile(np.abs(advantages), _ORDINARY_SHARE)))
    largest = np.abs(capped).max()
    return float((capped / largest).sum() / np.linalg.norm(capped / largest)) if 0 < largest < math.inf else 0
