"""Names for the NumPy array types that pass between packages."""

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
_Item = TypeVar("_Item", bound=np.generic)


def end_to_end(parts: Sequence[NDArray[_Item]]) -> NDArray[_Item]:
    """Like np.concatenate, but a single part is not copied."""
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
