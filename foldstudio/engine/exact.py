"""Sums that do not depend on the order of their terms.

One addition, product, quotient or root is rounded alike on every machine, but a sum of many floats is not:
it varies with row order and with the CPU. Whole numbers held in float64 add and multiply without any
rounding below 2**53, so the engine rounds to whole numbers before every sum and every matrix product.
"""

import numpy as np

from foldstudio.base.arrays import Floats

# Steps to a unit. It leaves room to add up 2**27 rows that average one unit.
GRAIN = 2.0**25
_SUM_GRAIN = 2.0**35


def steady_sum(values: Floats) -> float:
    """The sum of non-negative values, each taken to ten digits of the largest."""
    largest = float(values.max(initial=0))
    if largest == 0:
        return 0
    return int((values / largest * _SUM_GRAIN).astype(np.int64).sum()) / _SUM_GRAIN * largest


def whole_weights(weights: Floats) -> Floats:
    """Non-negative weights as whole numbers in the same proportions, GRAIN on average."""
    if not weights.any():
        return weights
    relative = weights / weights.max()
    return np.rint(relative * (GRAIN * np.count_nonzero(weights) / steady_sum(relative)))
