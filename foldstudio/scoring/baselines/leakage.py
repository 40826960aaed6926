"""The leakage check measures how much better a rule that memorises groups scores on row-wise folds."""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.outcomes import Outcome
from foldstudio.scoring.baselines.rules import GROUP_MEAN, OVERALL_MEAN, Known, Rule
from foldstudio.scoring.baselines.training_means import baseline_forecast
from foldstudio.scoring.baselines.training_totals import SplitRows
from foldstudio.scoring.forecast import Forecast
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Leakage
from foldstudio.scoring.weighting.weights import Weighting

_USUAL_FOLDS, _MOST_FOLDS = 5, 10


@dataclass(frozen=True, eq=False)
class LeakageFolds:
    """These are two ways to divide the same rows into folds: one that ignores the groups, and one that keeps them."""

    row_wise: SplitRows
    grouped: SplitRows
    # Whether the grouped folds are those of the plan.
    are_own: bool


def check_leakage(outcome: Outcome, groups: Ints, own: SplitRows, seed: int) -> Leakage | None:
    """Score each group's training mean as a predictor, under random row-wise folds and under grouped folds."""
    folds = leakage_folds(groups, own, seed)
    if folds is None:
        return None
    exposure = None if outcome.exposure is None else outcome.exposure[folds.row_wise.rows]

    def forecast(rule: Rule, rows: SplitRows) -> Forecast:
        return baseline_forecast([rule.fit(Known(rows, outcome, rows.at_rows(groups), exposure))], outcome)[0]

    # Under grouped folds no group has been seen, so its mean is the overall one.
    grouped = forecast(OVERALL_MEAN, folds.grouped)
    return leakage_score(outcome, folds.row_wise.rows, forecast(GROUP_MEAN, folds.row_wise), grouped)


def leakage_folds(groups: Ints, own: SplitRows, seed: int) -> LeakageFolds | None:
    """Divide the rows that `own` trains on or validates, keeping its folds if they are grouped k folds.

    It returns None if no group has two rows, or there is only one group.
    """
    in_use = slice(None) if own.trains is None else own.trains | (own.splits < own.split_count)
    rows = own.rows[in_use]
    groups_in_use = own.at_rows(groups)[in_use]
    present = np.bincount(groups_in_use) > 0
    group_count = int(np.count_nonzero(present))
    if not 1 < group_count < len(rows):
        return None
    folds = min(own.split_count, _MOST_FOLDS) if own.split_count > 1 else _USUAL_FOLDS
    splits = own.splits[in_use]
    grouped = SplitRows(rows, splits, own.split_count, None, None)
    is_k_fold = splits.min() < splits.max() < own.split_count
    are_own = bool(is_k_fold and grouped.keeps_whole(groups_in_use))
    if not are_own:
        dealt = _random_folds(group_count, folds, seed)[np.cumsum(present) - 1]
        grouped = SplitRows(rows, dealt[groups_in_use], folds, None, None)
    return LeakageFolds(SplitRows(rows, _random_folds(len(rows), folds, seed), folds, None, None), grouped, are_own)


def leakage_score(outcome: Outcome, rows: Ints, row_wise: Forecast, grouped: Forecast) -> Leakage:
    """Score two forecasts of these rows by squared error."""
    metric = METRICS[outcome.squared_error]
    # Unweighted, the wild rates of rows with little exposure would drown the comparison.
    exposure = outcome.exposure
    weighting = Weighting(len(rows), None if exposure is None else exposure[rows])
    scores = (float(metric.measure(forecast).scores(weighting)[0]) for forecast in (row_wise, grouped))
    return Leakage(metric.name, next(scores), next(scores))


def _random_folds(count: int, folds: int, seed: int) -> Ints:
    """Assign `count` items to folds of equal size at random.

    It shuffles by sorting random numbers that carry their index in their low bits, which is faster than an argsort.
    """
    cards = np.random.PCG64(seed).random_raw(count) << np.uint64(32) | np.arange(count, dtype=np.uint64)
    cards.sort()
    return (cards.astype(np.uint32) % np.uint32(folds)).view(np.int32)
