"""Adds numbers in fixed-point arithmetic, so that a sum does not depend on the order of its terms.

One addition, product, quotient or root is rounded alike on every machine, but a sum of many floats is not: it varies
with row order and with the CPU. Whole numbers held in float64 add and multiply without any rounding below 2**53, so the
engine rounds to whole numbers before every sum and every matrix product.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from foldstudio.base.arrays import Floats

_Float = TypeVar("_Float", np.float32, np.float64)

# Steps to a unit. It leaves room to add up 2**27 rows that average one unit.
FIXED_POINT = 2.0**25
_SUM_FIXED_POINT = 2.0**35
# OpenBLAS shares larger products among threads, which then wait on each other whenever the machine is busy.
_ONE_THREAD_PRODUCT = 2**18


def reproducible_sum(values: Floats) -> float:
    """Add non-negative values in fixed point, keeping ten digits of the largest, so that order does not matter."""
    largest = float(values.max(initial=0))
    if largest == 0:
        return 0
    return int((values * (_SUM_FIXED_POINT / largest)).sum(dtype=np.int64)) / _SUM_FIXED_POINT * largest


def integer_weights(weights: Floats) -> Floats:
    """Scale and round non-negative weights to integers, so that the positive ones average FIXED_POINT."""
    if not weights.any():
        return weights
    relative: Floats = weights / weights.max()
    relative *= FIXED_POINT * np.count_nonzero(weights) / reproducible_sum(relative)
    return relative.round()


def products(left: NDArray[_Float], right: NDArray[_Float]) -> NDArray[_Float]:
    """Compute `left @ right` for stacks of integer-valued matrices, in blocks small enough for one BLAS thread."""
    result = np.empty((*left.shape[:-1], right.shape[-1]), left.dtype)
    rows = max(1, (_ONE_THREAD_PRODUCT - 1) // (right.shape[-2] * right.shape[-1]))
    for top in range(0, left.shape[-2], rows):
        np.matmul(left[..., top : top + rows, :], right, out=result[..., top : top + rows, :])
    return result
