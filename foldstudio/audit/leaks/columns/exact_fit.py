"""Tests whether a sum of some terms gives a target more exactly than nature or chance would."""

import numpy as np
import scipy

from foldstudio.base.arrays import Floats, Ints

# Each test of formulas raises a false alarm on at most this share of tables whose columns are unrelated.
FALSE_ALARMS = 0.001
# The share of the variation that rounding may leave unexplained, and the share of rows that may be slips.
EXACT, SLIPS = 0.002, 0.02
# One fit is clearly better than another if it leaves this many times less.
CLEARLY = 20
FEWEST_ROWS, FEWEST_CASES = 20, 5
# So many columns, those that correlate best, are tried as made from outcomes.
MOST_TRIED = 20


def residuals(target: Floats, terms: Floats) -> Floats:
    """Return what least squares leaves of a target, or of several side by side."""
    terms, target = standardised(terms), target - target.mean(axis=0)
    return np.asarray(target - terms @ np.linalg.lstsq(terms, target, rcond=1e-10)[0])


def standardised(values: Floats) -> Floats:
    """Centre each column and scale it to a length of 1. Blanks become 0."""
    filled = np.isfinite(values)
    scaled = np.where(filled, values, 0)
    means = scaled.sum(axis=0) / filled.sum(axis=0).clip(min=1)
    np.subtract(scaled, means, out=scaled, where=filled)
    lengths = np.sqrt(np.einsum("ij,ij->j", scaled, scaled))
    scaled /= np.where(lengths > 1e-11 * np.abs(means), lengths, np.inf)
    return scaled


def unexplained(target: Floats, terms: Floats, groups: Ints, tries: float = 0) -> float:
    """Return the share of the target that the terms leave, or 1 if the best of so many tries could do that by luck.

    It is the square of a ratio of absolute errors, so that fitting one giant row is not enough.
    """
    rows = np.flatnonzero(np.isfinite(target) & np.isfinite(terms).all(axis=1))
    count, share = terms.shape[1], 1.0
    for _ in range(3):
        spread = np.abs(target[rows] - np.median(target[rows])) if len(rows) >= FEWEST_ROWS + count else np.zeros(1)
        if np.count_nonzero(spread) < FEWEST_CASES + count:
            return 1.0
        errors = np.abs(residuals(target[rows], terms[rows]))
        share = float(errors.sum() / spread.sum()) ** 2
        if not 1e-12 < share < 0.5:
            break
        rows = rows[np.argsort(errors)[: len(rows) - int(len(rows) * SLIPS / 2)]]
    if CLEARLY * share > 1 or not tries:
        return share
    # Rows that repeat their terms, or their group's target, are no further evidence.
    cases = min(len(np.unique(terms[rows], axis=0)), len(np.unique(groups[rows] + 1j * target[rows])))
    free = cases - count - 1
    return share if free > 1 and tries * scipy.special.betainc(free / 2, count / 2, share) < FALSE_ALARMS else 1.0


def closest(values: Floats, targets: Floats, most: int, least: float = 0.0) -> Ints:
    """Return the places, rising, of the columns that correlate best with any of the targets."""
    targets = standardised(targets)
    # Blocks stay in the processor's cache.
    blocks = np.array_split(values, values.shape[1] // 32 + 1, axis=1)
    strengths = np.concatenate([np.abs(standardised(block).T @ targets).max(axis=1) for block in blocks])
    best = np.argsort(-strengths, kind="stable")[:most]
    return np.sort(best[strengths[best] >= least])
