"""Takes a column's cells with merged ones spread out, or only those of one kind, or a sample."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.table.cells.as_text import plain_cells
from foldstudio.table.table import Column, Table

_SAMPLE_RUNS, _SAMPLE_ROWS = 4, 1000
_QUICKLY_COPIED_BYTES = 2**20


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
    if cells.get_total_buffer_size() <= _QUICKLY_COPIED_BYTES:
        return cells.take(rising_rows)
    starts = np.cumsum([0, *map(len, cells.chunks)])
    runs = np.split(rising_rows, np.searchsorted(rising_rows, starts[1:-1]))
    taken = [chunk.take(run - start) for chunk, run, start in zip(cells.chunks, runs, starts, strict=False) if len(run)]
    return pa.chunked_array(taken, cells.type)


def sample_rows(row_count: int, most: int = _SAMPLE_ROWS) -> Ints:
    """Return the positions of at most `most` rows, in runs from the top to the bottom."""
    return np.concatenate([np.arange(start, start + length) for start, length in _runs(row_count, most)])


def sample_cells(cells: pa.ChunkedArray, most: int = _SAMPLE_ROWS) -> pa.ChunkedArray:
    """Take the cells of `sample_rows`, without copying them."""
    runs = [chunk for run in _runs(len(cells), most) for chunk in cells.slice(*run).chunks]
    return plain_cells(pa.chunked_array(runs, cells.type))


def excerpt(table: Table, name: str, rising_rows: Ints) -> Table:
    """Return a table of only these rows of one column, so that reading them does not cost the whole column."""
    if len(rising_rows) == len(table):
        return table
    column = table.column(name)
    typed = None if column.typed is None else column.typed.take(rising_rows)
    few = replace(column, cells=few_cells(spread_cells(column), rising_rows), typed=typed, merged=())
    numbers = table.row_numbers[rising_rows]
    return replace(table, names=(name,), columns=[few], row_numbers=numbers, computed=(), parts=())


def _runs(row_count: int, most: int) -> list[tuple[int, int]]:
    if row_count <= most:
        return [(0, row_count)]
    length = most // _SAMPLE_RUNS
    return [((row_count - length) * run // (_SAMPLE_RUNS - 1), length) for run in range(_SAMPLE_RUNS)]
