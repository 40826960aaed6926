"""This module checks the row positions that a splitter yields, before they are turned into labels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def fault_in_pairs(pairs: Sequence[tuple[NDArray[np.generic], NDArray[np.generic]]], rows: int) -> str | None:
    """Say what is wrong with the first faulty split, or return None if all are sound."""
    for number, sides in enumerate(pairs, start=1):
        uses = np.zeros(rows, dtype=np.int64)
        for name, side in zip(("training", "validation"), sides, strict=True):
            if side.size == 0:
                return f"Split {number} has no {name} rows."
            if side.ndim != 1 or side.dtype.kind not in "iu":
                return f"Split {number} gives its {name} rows as something other than whole-number positions."
            positions = side.astype(np.int64)
            if positions.min() < 0 or positions.max() >= rows:
                return f"Split {number} has a {name} position outside 0 to {rows - 1:,}."
            counts = np.bincount(positions, minlength=rows)
            if counts.max() > 1:
                return f"Split {number} lists a {name} row twice."
            uses += counts
        if uses.max() > 1:
            return f"Split {number} both trains and validates on {np.count_nonzero(uses > 1):,} of its rows."
    return None
