"""Calibration asks whether predictions are the right size: in total, in their spread, and tenth by tenth."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.words import Noun
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import SurvivalForecast, cancels_out
from foldstudio.scoring.measures.hazard_slope import hazard_slope
from foldstudio.scoring.measures.values import Estimate
from foldstudio.scoring.uncertainty.ratios import ratio_interval, slope_interval
from foldstudio.scoring.weighting.units import Unit

_CLIP = 1e-15
_NEWTON_STEPS = 40


def undefined(reason: str) -> Estimate:
    return Estimate(None, Interval(None, reason))


def actual_over_expected(repeats: Sequence[Evaluation], unit: Unit, noun: Noun) -> Estimate:
    """Return the weighted total of the outcome over that of the predictions, averaged over the repeats."""
    totals = []
    for one in repeats:
        if reason := why_no_ratio(one, unit):
            return undefined(reason)
        shares = one.row_shares(unit)
        totals.append((one, shares * one.numbers.actual, shares * one.numbers.as_given))
    ratio = fmean(float(actual.sum() / expected.sum()) for _, actual, expected in totals)
    return Estimate(ratio, ratio_interval(totals, ratio, noun))


def why_no_ratio(one: Evaluation, unit: Unit) -> str | None:
    shares = one.row_shares(unit)
    if not 0 < abs((shares * one.numbers.as_given).sum()) < math.inf:
        return "The predictions add up to 0."
    if isinstance(one.forecast, SurvivalForecast) and not one.forecast.rows.reaches(one.forecast.horizon):
        return "No row is followed to the horizon."
    if cancels_out(shares * one.numbers.actual):
        return "Outcomes above and below 0 mostly cancel, so a ratio of totals means little."
    return None


def calibration_slope(repeats: Sequence[Evaluation], unit: Unit, noun: Noun) -> Estimate:
    """Return the slope of the outcome on the prediction: by least squares, or for classes logistic on the log odds."""
    fits = []
    for one in repeats:
        if isinstance(fit := slope_fit(one, unit), str):
            return undefined(fit)
        fits.append((one, *fit))
    slope = fmean(value for _, value, _ in fits)
    return Estimate(slope, slope_interval([(one, influence) for one, _, influence in fits], slope, noun))


def slope_fit(one: Evaluation, unit: Unit) -> tuple[float, Floats] | str:
    """Return one repeat's slope and each row's effect on it, or else why there is none."""
    shares, is_number = one.row_shares(unit), not one.forecast.has_probabilities
    inputs = one.numbers.predicted
    if not is_number:
        inputs = np.log(inputs.clip(_CLIP)) - np.log((1 - inputs).clip(_CLIP))
    if not np.ptp(inputs[shares > 0]):
        return "The predictions do not vary."
    with np.errstate(all="ignore"):
        if isinstance(one.forecast, SurvivalForecast):
            fit = hazard_slope(one.forecast, shares)
        else:
            fit = (_linear if is_number else _logistic)(inputs - shares @ inputs, one.numbers.actual, shares)
    if fit is None or not math.isfinite(fit[0]):
        return "No slope fits best, as when the predictions separate the classes completely."
    return fit


def _linear(inputs: Floats, actual: Floats, shares: Floats) -> tuple[float, Floats]:
    """Return the least-squares slope on centred inputs, and each row's effect on it."""
    slope = float(shares @ (inputs * actual) / (shares @ inputs**2))
    return slope, _effects(inputs, actual - shares @ actual - slope * inputs, shares, shares)


def _logistic(inputs: Floats, actual: Floats, shares: Floats) -> tuple[float, Floats] | None:
    """Return the logistic slope by Newton's method, and each row's effect on it, or None if it does not converge."""
    if not 0 < (mean := float(shares @ actual)) < 1:
        return None
    log_odds, slope = np.full(len(inputs), math.log(mean / (1 - mean))), 0.0
    for _ in range(_NEWTON_STEPS):
        fitted = 1 / (1 + np.exp(-log_odds))
        curvature, residuals = shares * fitted * (1 - fitted), actual - fitted
        centred = inputs - curvature @ inputs / curvature.sum()
        step = float(shares @ (centred * residuals) / (curvature @ centred**2))
        change = shares @ residuals / curvature.sum() + step * centred
        # A full step from far away can overshoot.
        damping = min(1.0, 2 / (math.sqrt(curvature @ change**2 / curvature.sum()) or 1))
        log_odds, slope = log_odds + damping * change, slope + damping * step
        if np.abs(change).max() < 1e-7:
            return slope, _effects(inputs, residuals, shares, curvature)
    return None


def _effects(inputs: Floats, residuals: Floats, shares: Floats, curvature: Floats) -> Floats:
    """Return how far leaving out each row would move a slope: its influence value, corrected for its leverage."""
    centred = inputs - curvature @ inputs / curvature.sum()
    variation = curvature @ centred**2
    leverage = curvature * (1 / curvature.sum() + centred**2 / variation)
    return np.asarray(shares * centred * residuals / variation / (1 - leverage).clip(0.01))
