"""This module puts a lower limit on one model's lead over another where errors are heavy-tailed.

Such a sample usually lacks the largest outcomes, which flatters whichever model would suffer most from them. A plain
test then names a false winner up to a third of the time. So the lead must also hold in a sample that is made harsher.
"""

import math
from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.uncertainty.margins import Claims
from foldstudio.scoring.weighting.units import Unit

_ORDINARY_SHARE = 0.95


def least_lead(leader: Evaluation, other: Evaluation, unit: Unit, claims: Claims) -> float:
    """Return a lower limit for the leader's advantage in mean loss, which holds as seen and in the harsher sample.

    For a number, the most extreme outcomes are stretched. For classes, the leader's worst group is counted twice.
    """
    if not isinstance(leader.forecast, NumberForecast):
        return _lower_limit(leader, other, unit, claims, repeats_worst=True)
    actual = _stretched(leader, leader.forecast.actual)
    first, second = (replace(one, forecast=NumberForecast(actual, one.numbers.predicted)) for one in (leader, other))
    return min(_lower_limit(leader, other, unit, claims), _lower_limit(first, second, unit, claims))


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


def _lower_limit(
    leader: Evaluation, other: Evaluation, unit: Unit, claims: Claims, *, repeats_worst: bool = False
) -> float:
    """Take a margin off the groups' total advantage, by its spread under random signs, which needs no finite variance.

    A windfall counts for no more than the worst setback, or than an ordinary group's gap if that is larger.
    """
    rows, shares = leader.rows, leader.row_shares(unit)
    by_row = loss_gaps(other, leader) * shares
    by_group = np.bincount(rows.groups, by_row)
    cap = max(-by_group.min(), np.quantile(np.abs(by_group[rows.group_sizes > 0]), _ORDINARY_SHARE))
    by_row *= np.divide(cap, by_group, out=np.ones(len(by_group)), where=by_group > cap)[rows.groups]
    capped = rows.group_totals(by_row)
    if repeats_worst:
        capped = np.append(capped, min(capped.min(), 0))
    # Unlike a sum of squares, hypot does not overflow.
    margin = claims.quantile() * np.hypot.reduce(capped)
    return float(capped.sum() - max(margin, claims.crossed_margin(rows, by_row - shares * by_row.sum())))


def loss_gaps(first: Evaluation, second: Evaluation) -> Floats:
    assert first.measure.losses is not None and second.measure.losses is not None
    return first.measure.losses - second.measure.losses
