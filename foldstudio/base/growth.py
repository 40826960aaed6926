"""Measures how a column grows with the exposure, which tells a total from a rate."""

import math

import numpy as np

from foldstudio.base.arrays import Floats, Ints

# With fewer groups on either side of the mean exposure, a standard error cannot be trusted.
_FEWEST_GROUPS = 10
_BEYOND_CHANCE = 3


def seems_to_be(values: Floats, exposure: Floats, groups: Ints) -> str | None:
    """Return "total" or "rate" if the size of the values clearly shows which they are, or else None.

    A total grows in proportion to the exposure, an elasticity of 1, and a rate has an elasticity of 0. Only values
    other than 0 are compared, because real claims are often not in proportion. Where nearly all are 0, exposure makes
    a total commoner and not larger, so the two elasticities fall to 0 and -1.
    """
    known = (exposure > 0) & ~np.isnan(values)
    rows = np.flatnonzero(known & (values != 0))
    if not len(rows):
        return None
    is_long = exposure[rows] > exposure[rows].mean()
    if min(np.count_nonzero(np.bincount(groups[rows[side]])) for side in (is_long, ~is_long)) < _FEWEST_GROUPS:
        return None
    sizes, influence, growth, span = np.abs(values[rows]), np.zeros(len(rows)), 0.0, 0.0
    sizes /= sizes.max()
    for sign, side in ((1, is_long), (-1, ~is_long)):
        growth += sign * np.log(sizes[side].mean())
        span += sign * math.log(exposure[rows[side]].mean())
        influence[side] = sign * (sizes[side] / sizes[side].sum() - 1 / np.count_nonzero(side))
    margin = _BEYOND_CHANCE * float(np.linalg.norm(np.bincount(groups[rows], influence)))
    of_total = span * len(rows) / np.count_nonzero(known)
    from_rate, from_total = growth - (of_total - span), of_total - growth
    # It must be twice as near to one reading as to the other, which chance must rule out.
    if from_total > max(2 * from_rate, margin):
        return "rate"
    return "total" if from_rate > max(2 * from_total, margin) else None
