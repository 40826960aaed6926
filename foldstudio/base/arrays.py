"""Defines the NumPy array types that pass between packages, and two operations on them."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
_Item = TypeVar("_Item", bound=np.generic)


def end_to_end(parts: Sequence[NDArray[_Item]]) -> NDArray[_Item]:
    """Concatenate arrays as np.concatenate does, but return a single one without copying it."""
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def look_up(values: NDArray[_Item], codes: Ints, missing: float) -> NDArray[_Item]:
    """Return `values[codes]`, with `missing` wherever a code is -1. The result has the type of `values`."""
    return np.append(values, np.array(missing, values.dtype))[codes]
