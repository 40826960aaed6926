"""These helpers sample the columns that are not in use, so that a finding about them seldom needs a full pass."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.cells.selection import few_cells

ACTIVITY = "Checking the other columns"
_SAMPLE_ROWS = 2000


def evenly(rows: Ints) -> Ints:
    return rows[:: -(-len(rows) // _SAMPLE_ROWS)]


def comparable(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    is_plain = pa.types.is_integer(cells.type) or pa.types.is_float64(cells.type) or pa.types.is_timestamp(cells.type)
    return cells if is_plain else cell_text(cells)


def value_codes(cells: pa.ChunkedArray) -> Ints:
    """Dictionary-encode a column: equal cells get equal codes, and blanks share a code of their own."""
    encoded = pc.dictionary_encode(comparable(cells), null_encoding="encode")
    return np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])


def sampled_rows(cells: pa.ChunkedArray) -> Ints:
    """Draw a seeded random sample of rows. Every fifth row could be the same one of each patient's five visits."""
    return np.sort(np.random.default_rng(0).choice(len(cells), min(len(cells), _SAMPLE_ROWS), replace=False))


def chance_alike(cells: pa.ChunkedArray) -> float:
    """Estimate from a sample the chance that two rows have the same value in this column."""
    return share_alike(value_codes(few_cells(cells, sampled_rows(cells))))


def share_alike(codes: Ints) -> float:
    """Return Simpson's index, the share of pairs with equal codes, with one pair added so that it is never 0."""
    counts = np.bincount(codes)
    return float((counts * (counts - 1)).sum() + 1) / (len(codes) * (len(codes) - 1) + 1)
