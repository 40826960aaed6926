"""Fits a time to an event as a piecewise-exponential model: a Poisson model of each row's pieces of follow-up."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.survival import CENSORED, COMPETING, EVENT, FollowUp
from foldstudio.models.family import POISSON
from foldstudio.models.training import Predict, Training

PIECES = 6
# An event counts at least this share of its piece as time at risk, or one at the very start would be an endless rate.
_LEAST_SHARE = 0.1


def fit_risk(fit: Callable[[Training], Predict], training: Training, rows: FollowUp, horizon: float) -> Predict:
    """Fit each cause's hazard, and predict the cumulative incidence of the event by the horizon."""
    ended = rows.times[(rows.status != CENSORED) & (rows.times > 0)]
    if not len(ended) or not (rows.status == EVENT).any():
        return lambda predictors: np.full((len(predictors), 1), rows.risk_by(horizon))
    cuts = np.unique(np.quantile(ended, np.arange(1, PIECES) / PIECES, method="lower"))
    starts = np.append(0, cuts[cuts < ended.max()])
    causes = [cause for cause in (EVENT, COMPETING) if (rows.status == cause).any()]
    hazards = [_fit_hazard(fit, training, rows, cause, starts) for cause in causes]
    # The last piece has no end, so its hazard carries on to a horizon that no training row has reached.
    lengths = np.diff(starts[starts < horizon], append=horizon)

    def predict(predictors: Floats) -> Floats:
        by_cause = [hazard(predictors, len(lengths)) * lengths for hazard in hazards]
        total = np.sum(by_cause, axis=0)
        ending = np.exp(total - np.cumsum(total, axis=1)) * -np.expm1(-total)
        return np.asarray((ending * by_cause[0] / total).sum(axis=1, keepdims=True).clip(0, 1))

    return predict


def _fit_hazard(
    fit: Callable[[Training], Predict], training: Training, rows: FollowUp, cause: int, starts: Floats
) -> Callable[[Floats, int], Floats]:
    """Return a function that gives rows of predictors their hazard in each of the first so many pieces."""
    last = np.searchsorted(starts[1:], rows.times)
    row, piece = np.nonzero(
        (np.arange(len(starts)) <= last[:, None]) & ((rows.times > 0) | (rows.status == cause))[:, None]
    )
    widths = np.diff(starts, append=rows.times[rows.status != CENSORED].max())
    is_event = (piece == last[row]) & (rows.status[row] == cause)
    spent = np.minimum(rows.times[row], np.append(starts[1:], np.inf)[piece]) - starts[piece]
    spent = np.maximum(spent, is_event * _LEAST_SHARE * widths[piece])
    # Each piece's overall rate is an offset, so that no penalty flattens the baseline hazard.
    overall = np.bincount(piece, is_event).clip(0.1) / np.bincount(piece, spent)
    expected = spent * overall[piece]
    pieces = replace(
        training.only(row),
        predictors=np.column_stack([training.predictors[row], piece]),
        is_category=np.append(training.is_category, False),
        outcome=is_event / expected,
        weights=expected,
        family=POISSON,
    )
    relative = fit(pieces) if pieces.varies else pieces.predict_mean

    def hazards(predictors: Floats, count: int) -> Floats:
        each = np.column_stack([np.repeat(predictors, count, axis=0), np.tile(np.arange(count), len(predictors))])
        return np.asarray(relative(each).reshape(-1, count) * overall[:count])

    return hazards
