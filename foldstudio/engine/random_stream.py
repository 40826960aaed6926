"""Provides random numbers and sort orders that are the same on every machine and in every NumPy release."""

import numpy as np

from foldstudio.base.arrays import Floats, Ints

KEY_BITS = 32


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
