"""The calibration slope of a risk is its coefficient, on the log cumulative hazard scale, in a Cox model.

Follow-up ends at the horizon, and ties are Efron's. Competing events stay at risk with Fine and Gray's weights.
"""

from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.survival import COMPETING
from foldstudio.scoring.forecast import SurvivalForecast

_CLIP, _NEWTON_STEPS = 1e-15, 40


def hazard_slope(forecast: SurvivalForecast, shares: Floats) -> tuple[float, Floats] | None:
    """Return the slope and each row's effect on it, or None if Newton's method does not converge."""
    rows = replace(forecast.rows, weights=shares)
    inputs = np.log(-np.log1p(-forecast.predicted.clip(_CLIP, 1 - _CLIP)))
    inputs, is_case = inputs - shares @ inputs, rows.has_event_by(forecast.horizon)
    uncensored = rows.stays[:-1]
    stays = (rows.status == COMPETING) / uncensored[rows.places]
    # Each event has a term, whose risk set lacks a growing fraction of the events that are tied with it.
    at, ties = np.sort(rows.places[is_case]), np.bincount(rows.places, is_case)
    gone, weights = (np.arange(len(at)) - np.searchsorted(at, at)) / ties[at], rows.ending(is_case)[at] / ties[at]

    def at_risk(values: Floats) -> Floats:
        stayed = uncensored * np.append(0, np.cumsum(rows.ending(values * stays))[:-1])
        remaining = np.cumsum(rows.ending(values)[::-1])[::-1]
        return np.asarray((remaining + stayed)[at] - gone * rows.ending(values * is_case)[at])

    def while_at_risk(terms: Floats) -> Floats:
        by_step, missed = (np.bincount(at, one, len(ties)) for one in (terms, terms * gone))
        later = (by_step @ uncensored - np.cumsum(by_step * uncensored))[rows.places]
        return np.asarray(np.cumsum(by_step)[rows.places] - is_case * missed[rows.places] + stays * later)

    slope = 0.0
    for _ in range(_NEWTON_STEPS):
        risks = np.exp(slope * inputs)
        totals = at_risk(risks)
        means = at_risk(risks * inputs) / totals
        information = weights @ (at_risk(risks * inputs**2) / totals - means**2)
        step = float(((shares * is_case) @ inputs - weights @ means) / information)
        if abs(step) < 1e-9:
            own = is_case * (inputs - (np.bincount(at, means, len(ties)) / ties.clip(1))[rows.places])
            expected = risks * (inputs * while_at_risk(weights / totals) - while_at_risk(weights * means / totals))
            return slope, shares * (own - expected) / information
        # A full step from far away can overshoot.
        slope += step / max(1, abs(step) * float(inputs.std()))
    return None
