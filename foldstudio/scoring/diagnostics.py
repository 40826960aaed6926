"""These tests spot predictions that are probably a mistake: reversed, too good, or on another scale."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.survival import CENSORED, FollowUp
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import ClassForecast, NumberForecast, SurvivalForecast, cancels_out
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.metrics.concordance import Concordance
from foldstudio.scoring.uncertainty.intervals import margin_of_sum, upward_widening
from foldstudio.scoring.weighting.units import UNITS

# In 95% margins, so about three standard errors.
_BEYOND_CHANCE = 1.5
_OFF_BY = 1.3
_NEXT_TO_NOTHING = 0.25
_NEAR_PERFECT = 0.995
_SPREAD_OFF_BY = 3
# The share censored before the horizon, times the concordance with censoring beyond 0.5, is about what the AUC gains.
_CENSORING_BIAS = 0.03
_FEWEST_ROWS, _ENOUGH_ROWS, _FEWEST_OF_A_CLASS = 20, 100_000, 5


def is_reversed(evaluation: Evaluation) -> bool:
    """Return whether the predictions run against the outcome, as when they are of the wrong class.

    They do if their within-split covariance with the outcome is negative by about three cluster-robust standard errors.
    For two classes any negative covariance is enough if the mean probability matches the other class's share.
    """
    products = np.zeros(len(evaluation.rows))
    mirrors = False
    with np.errstate(over="ignore", invalid="ignore"):
        for actual, predicted in _actual_and_predicted(evaluation):
            # Measured within each split, since a fold that is rich in a class trains on rows that are poor in it.
            means = replace(evaluation.rows.by_split, weights=None).means
            products += (actual - means(actual)[evaluation.rows.splits]) * (
                predicted - means(predicted)[evaluation.rows.splits]
            )
            if evaluation.forecast.has_probabilities and evaluation.forecast.is_one_quantity:
                gap = abs(predicted.mean() - actual.mean())
                mirrors = gap > 0.3 and abs(1 - predicted.mean() - actual.mean()) < gap / 4
        if np.count_nonzero(products) < len(products) / 4:
            products = _products_beyond_training_mean(evaluation)
        total = float(products.sum())
        if not -math.inf < total <= 0:
            return False
        return bool(mirrors) or total < -_BEYOND_CHANCE * margin_of_sum(evaluation, products - products.mean())


def _products_beyond_training_mean(evaluation: Evaluation) -> Floats:
    """Return each row's term of the covariance between the outcome and the prediction less the other splits' mean.

    This replaces the within-split covariance where there is little variation within a split, as in leave-one-out.
    """
    splits, products = evaluation.rows.splits, np.zeros(len(evaluation.rows))
    for actual, predicted in _actual_and_predicted(evaluation):
        others = (len(actual) - np.bincount(splits)).clip(1)
        lift = predicted - ((actual.sum() - np.bincount(splits, actual)) / others)[splits]
        products += (actual - actual.mean()) * (lift - lift.mean()).round(12)
    return products


def foretells_censoring(evaluation: Evaluation) -> bool:
    """Return whether rows of higher risk are censored sooner, so that too few of them are seen to reach the horizon."""
    if isinstance(evaluation.forecast, SurvivalForecast) and len(evaluation.rows) > _ENOUGH_ROWS:
        evaluation = evaluation.only(np.random.default_rng(0).choice(len(evaluation.rows), _ENOUGH_ROWS, replace=False))
    forecast = evaluation.forecast
    if not isinstance(forecast, SurvivalForecast) or len(evaluation.rows) < _FEWEST_ROWS:
        return False
    rows, horizon = forecast.rows, forecast.horizon
    leaves = FollowUp(rows.times, 1 * ((rows.status == CENSORED) & (rows.times < horizon)))
    leaving = Concordance(SurvivalForecast(leaves, forecast.predicted, horizon))
    lead = leaving.value - 0.5
    is_large = lead * (1 - rows.uncensored(horizon)) > _CENSORING_BIAS
    return is_large and lead > _BEYOND_CHANCE * margin_of_sum(evaluation, leaving.influence)


def is_near_perfect(evaluation: Evaluation) -> bool:
    """Return whether R², or for classes the AUC, is at least 0.995 on enough rows for that to be no fluke."""
    forecast = evaluation.forecast
    if len(evaluation.rows) < _FEWEST_ROWS:
        return False
    if isinstance(forecast, NumberForecast):
        with np.errstate(over="ignore", invalid="ignore"):
            return bool(np.square(forecast.errors).mean() < (1 - _NEAR_PERFECT) * forecast.actual.var())
    if len(forecast.actual) - np.unique_counts(forecast.actual).counts.max() < _FEWEST_OF_A_CLASS:
        return False
    return (replace(evaluation, metric=METRICS["auc"]).score(UNITS["record"]).value or 0) >= _NEAR_PERFECT


def scale_error(evaluation: Evaluation) -> float | None:
    """Return the ratio of the predicted total to the actual total if it shows miscalibration, or else None.

    The ratio must be beyond 1.3 either way, and its logarithm about three cluster-robust standard errors from 0.
    Near 0 or below it, the difference of the totals is tested too.
    """
    if not evaluation.forecast.is_one_quantity:
        return None
    actual, predicted = evaluation.numbers.actual, evaluation.numbers.predicted
    if evaluation.rows.exposure is not None:
        actual, predicted = actual * evaluation.rows.exposure, predicted * evaluation.rows.exposure
    if actual.sum() < 0:
        actual, predicted = -actual, -predicted
    have_totals = 0 < actual.sum() < math.inf and 0 < abs(predicted.sum()) < math.inf
    if cancels_out(evaluation.forecast.actual) or not have_totals:
        return None
    ratio = float(predicted.sum() / actual.sum())
    if ratio < _NEXT_TO_NOTHING:
        # Such a total has no useful logarithm. It comes of predictions left on a model's log scale, for one.
        gaps = actual - predicted
        if gaps.sum() > _BEYOND_CHANCE * margin_of_sum(evaluation, gaps - gaps.mean()):
            return ratio
    if ratio < 0:
        return None
    margin = margin_of_sum(evaluation, predicted / predicted.sum() - actual / actual.sum())
    if ratio > 1 and not evaluation.forecast.has_probabilities:
        # The sample may just lack its largest outcomes.
        margin *= upward_widening(evaluation)
    return ratio if abs(math.log(ratio)) > max(math.log(_OFF_BY), _BEYOND_CHANCE * margin) else None


def spread_error(evaluation: Evaluation) -> float | None:
    """Return how many times too widely the predictions vary, for an outcome of both signs, whose total says little.

    It is None unless they vary over 3 times as much as the outcome, or under a third as much as would fit it best.
    """
    forecast = evaluation.forecast
    if (
        not isinstance(forecast, NumberForecast)
        or len(evaluation.rows) < _FEWEST_ROWS
        or not cancels_out(forecast.actual)
    ):
        return None
    actual, predicted = forecast.actual - forecast.actual.mean(), forecast.predicted - forecast.predicted.mean()
    with np.errstate(over="ignore", invalid="ignore"):
        variation = float(predicted @ predicted)
        if not 0 < variation < math.inf or not (slope := float(actual @ predicted) / variation) > 0:
            return None
        margin = _BEYOND_CHANCE * margin_of_sum(evaluation, predicted * (actual - slope * predicted) / variation)
        too_wide = slope > margin and predicted.std() > _SPREAD_OFF_BY * actual.std()
    return 1 / slope if too_wide or slope - margin > _SPREAD_OFF_BY else None


def _actual_and_predicted(evaluation: Evaluation) -> Iterator[tuple[Floats, Floats]]:
    """Yield the actual and predicted numbers, or each scored class's 0/1 indicator and predicted probability."""
    forecast = evaluation.forecast
    if not isinstance(forecast, ClassForecast):
        yield forecast.actual, forecast.predicted
        return
    for code in forecast.scored_classes:
        yield (forecast.actual == code).astype(float), forecast.probability_of(code)
