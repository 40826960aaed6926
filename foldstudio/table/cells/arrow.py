"""Small steps from Arrow's results to plain arrays."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools


def one_array(cells: pa.ChunkedArray) -> pa.Array:
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def flags(marks: pa.Array) -> Bools:
    return np.asarray(marks.to_numpy(zero_copy_only=False), dtype=bool)


def matches(texts: pa.Array, pattern: str) -> Bools:
    """Which texts are of this form from end to end."""
    return flags(pc.match_substring_regex(texts, f"^(?:{pattern})$"))
