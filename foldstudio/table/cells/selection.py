"""Takes a column's cells with merged ones spread out, or only those of one kind, or a sample."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.as_text import plain_cells
from foldstudio.table.table import Column

_SAMPLE_RUNS, _SAMPLE_RUN_ROWS = 4, 250
_SHORT_COLUMN = 50_000


def spread_cells(column: Column) -> pa.ChunkedArray:
    """Return the cells, with each merged cell's value on all the rows that it covers."""
    if not column.merged:
        return plain_cells(column.cells)
    sources = np.arange(len(column.cells))
    for first, last in column.merged:
        sources[first : last + 1] = first
    return plain_cells(column.cells).take(sources)


def cells_of_kind(column: Column, kind: str) -> pa.ChunkedArray | None:
    """Return the cells of one kind, number or date, that a workbook holds among a column's text."""
    if column.typed is None or column.typed.type.get_field_index(kind) < 0:
        return None
    return spread_cells(replace(column, cells=pa.chunked_array([column.typed.field(kind)])))


def few_cells(cells: pa.ChunkedArray, rising_rows: Ints) -> pa.ChunkedArray:
    """Take the cells at ascending rows, chunk by chunk, since Arrow's `take` first copies the whole column."""
    if len(cells) <= _SHORT_COLUMN:
        return cells.take(rising_rows)
    starts = np.cumsum([0, *map(len, cells.chunks)])
    runs = np.split(rising_rows, np.searchsorted(rising_rows, starts[1:-1]))
    taken = [chunk.take(run - start) for chunk, run, start in zip(cells.chunks, runs, starts, strict=False) if len(run)]
    return pa.chunked_array(taken, cells.type)


def sample_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Take at most a thousand cells, in runs from the top to the bottom."""
    if len(cells) > _SAMPLE_RUNS * _SAMPLE_RUN_ROWS:
        starts = np.linspace(0, len(cells) - _SAMPLE_RUN_ROWS, _SAMPLE_RUNS, dtype=int)
        runs = [chunk for start in starts for chunk in cells.slice(start, _SAMPLE_RUN_ROWS).chunks]
        cells = pa.chunked_array(runs, cells.type)
    return plain_cells(cells)
