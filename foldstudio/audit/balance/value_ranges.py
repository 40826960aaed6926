"""This module bins a number into a few ranges with round limits, finer in the tails, and counts each fold's rows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from foldstudio.audit.balance.fold_outcomes import MANY_ZEROS, SLACK, rounded
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.words import figure
from foldstudio.engine.plan import Membership

_BOTH_TAILS = (3, 15, 38, 62, 85, 97)
_UPPER_TAIL = (25, 50, 75, 90, 97)
_LOWER_TAIL = (3, 10, 25, 50, 75)
# The limit that parts zero from all that is above it.
_ABOVE_ZERO = float(np.finfo(np.float64).tiny)
# Rounding may move a limit by this share of the way to the next.
_LEEWAY = 0.2


@dataclass(frozen=True, eq=False)
class ValueRanges:
    # From the lowest range to the highest.
    labels: tuple[str, ...]
    # Rows by fold and range.
    counts: Ints


def value_ranges(values: Floats, membership: Membership, *, skewed: bool) -> ValueRanges:
    """Each range includes its lower limit, and none is empty. Many zeros get a range of their own."""
    held = values.take(membership.rows)
    known = ~np.isnan(held)
    held, folds = held[known], membership.folds[known].astype(np.intp)
    ordered = np.sort(held)
    limits = _limits(ordered, skewed)
    thresholds = np.minimum(limits * SLACK, limits / SLACK) if skewed else limits
    starts, firsts = np.unique(np.searchsorted(ordered, thresholds), return_index=True)
    parting = firsts[(starts > 0) & (starts < len(ordered))]
    limits, starts = limits[parting], starts[(starts > 0) & (starts < len(ordered))]
    cells = folds * (len(limits) + 1)
    for threshold in thresholds[parting]:
        cells += held >= threshold
    counts = np.bincount(cells, minlength=len(membership.labels) * (len(limits) + 1))
    bounds = pairwise([None, *limits.tolist(), None])
    labels = (_label(part, *ends) for part, ends in zip(np.split(ordered, starts), bounds, strict=True))
    return ValueRanges(tuple(labels), counts.reshape(len(membership.labels), -1))


def _limits(ordered: Floats, skewed: bool) -> Floats:
    nonzero = ordered[ordered != 0]
    zeros_apart = 0 < len(nonzero) <= (1 - MANY_ZEROS) * len(ordered)
    rest = nonzero if zeros_apart or (skewed and len(nonzero)) else ordered
    one_tail = skewed and not rest[0] < 0 < rest[-1]
    percentiles = (_UPPER_TAIL if rest[0] >= 0 else _LOWER_TAIL) if one_tail else _BOTH_TAILS
    exact = np.unique(rest[len(rest) * np.array(percentiles) // 100])
    steps = np.diff(exact, prepend=-np.inf, append=np.inf)
    limits = [_round_within(*pair) for pair in zip(exact, _LEEWAY * np.minimum(steps[:-1], steps[1:]), strict=True)]
    return np.unique([*limits, *([0.0, _ABOVE_ZERO] if zeros_apart else [])])


def _round_within(value: float, leeway: float) -> float:
    candidates = (rounded(value, digits) for digits in range(2, 18))
    return next(candidate for candidate in candidates if abs(candidate - value) <= leeway)


def _label(ordered: Floats, low: float | None, high: float | None) -> str:
    """Name the range that holds these values. A range of small whole numbers is named by its first and last."""
    least, most = rounded(ordered[0], 13), rounded(ordered[-1], 13)
    if ordered[0] == ordered[-1] or (least == most and abs(most) < 1e12):
        return figure(least, 6)
    if high is None and low is not None:
        return "Over 0" if low == _ABOVE_ZERO else f"{figure(low, 15)} or more"
    if low is None or high is None:
        return "All" if high is None else f"Under {figure(high, 15)}"
    if most - least < 100 and np.abs(ordered - ordered.round()).max() < 1e-9:
        return f"{figure(least, 15)} to {figure(most, 15)}"
    return f"{'Over 0' if low == _ABOVE_ZERO else figure(low, 15)} to {figure(high, 15)}"
