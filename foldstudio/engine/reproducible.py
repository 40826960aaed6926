"""Gives random numbers, sort orders and sums that are the same on every machine and in every NumPy release.

One addition, product, quotient or root is rounded alike on every machine, but a sum of many floats is not: it varies
with row order and with the CPU. Whole numbers held in float64 add and multiply without any rounding below 2**53, so the
engine rounds to whole numbers before every sum and every matrix product.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from foldstudio.base.arrays import Floats, Ints

KEY_BITS = 32

_Float = TypeVar("_Float", np.float32, np.float64)

# Steps to a unit. It leaves room to add up 2**27 rows that average one unit.
FIXED_POINT = 2.0**25
_SUM_FIXED_POINT = 2.0**35
# OpenBLAS shares larger products among threads, which then wait on each other whenever the machine is busy.
_ONE_THREAD_PRODUCT = 2**18


class RandomStream:
    """Draws random numbers from PCG64's raw stream, the only one that NumPy promises not to change."""

    def __init__(self, seed: int) -> None:
        self._stream = np.random.PCG64(seed)

    def keys(self, *shape: int) -> Ints:
        """Draw uniform random integers of KEY_BITS bits."""
        return (self._stream.random_raw(shape) >> np.uint64(64 - KEY_BITS)).view(np.int64)

    def below(self, limit: int, *shape: int) -> Ints:
        """Draw random integers from 0 to `limit` - 1."""
        return self.keys(*shape) * limit >> KEY_BITS

    def fractions(self, *shape: int) -> Floats:
        """Draw uniform random numbers that are at least 0 and below 1."""
        return self.keys(*shape).astype(np.float64) / (1 << KEY_BITS)

    def shuffled(self, values: Ints) -> Ints:
        return values[stable_order(self.keys(len(values)))]


def stable_order(keys: Ints) -> Ints:
    """Return the stable argsort along the last axis of integer keys from 0 to 2**KEY_BITS.

    With its position packed in, each key is unique, so NumPy's far quicker unstable sort has only one answer.
    """
    position_bits = 62 - KEY_BITS
    packed = keys << position_bits
    packed |= np.arange(keys.shape[-1])
    packed.sort()
    packed &= (1 << position_bits) - 1
    return packed


def sort_keys(values: Floats) -> Ints:
    """Turn non-negative floats into integer keys for `stable_order`, keeping their order to seven digits."""
    return values.astype(np.float32).view(np.int32).astype(np.int64)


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
