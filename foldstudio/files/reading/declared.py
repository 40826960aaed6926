"""What an Excel table says about where the data lies."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.files.reading.grid import Grid
from foldstudio.files.reading.sample import Row, Sample, filled_count, has_digit, is_value, is_word
from foldstudio.files.workbook_parts import ExcelTable

_SAMPLE_ROWS = 50


def main_table(grid: Grid, header_row: int | None) -> ExcelTable | None:
    """The one that holds most of the sheet's cells, unless the user has chosen another header."""
    if not grid.tables:
        return None
    filled = {column: grid.filled(column) for column in filter(grid.has_cells, range(grid.width))}
    count = sum(map(np.count_nonzero, filled.values()))
    for table in grid.tables:
        rows = (grid.row_numbers >= table.area.top) & (grid.row_numbers <= table.area.bottom)
        inside = sum(np.count_nonzero(filled[column][rows]) for column in _own_columns(grid, table) if column in filled)
        if 2 * inside > count and header_row in (None, table.header_row):
            return table
    return None


def columns_around(grid: Grid, table: ExcelTable, columns: range, rows: Ints) -> range:
    """Those of `columns` that no empty column parts from the table."""
    own = _own_columns(grid, table)
    empty = [column for column in columns if column not in own and not grid.filled(column)[rows].any()]
    start = max((column + 1 for column in empty if column < own[0]), default=columns.start)
    return range(start, min((column for column in empty if column > own[-1]), default=columns.stop))


def rows_of_table(grid: Grid, table: ExcelTable, columns: range, data: Ints) -> Ints:
    """Its own but the totals, and those typed under it, but for last blocks of rows that are unlike its own."""
    numbers = grid.row_numbers[data]
    own_count = np.count_nonzero(numbers < (table.totals_row or table.area.bottom + 1))
    sample = Sample(grid.trimmed_rows(data[: np.clip(own_count, 1, _SAMPLE_ROWS)], columns))
    after_gap = np.flatnonzero((np.diff(numbers, prepend=numbers[0]) > 1) & (numbers > table.area.bottom))
    end = len(data)
    for start in after_gap[::-1]:
        block = grid.trimmed_rows(data[start:end][:_SAMPLE_ROWS], columns)
        if 2 * sum(_is_like(sample, row) for row in block) >= len(block):
            break
        end = start
    return np.compress(numbers[:end] != table.totals_row, data[:end])


def _own_columns(grid: Grid, table: ExcelTable) -> range:
    return range(*np.searchsorted(grid.column_numbers, [table.area.left, table.area.right + 1]))


def _is_like(sample: Sample, row: Row) -> bool:
    """With no value among words, and begun by an ID such as P004 where the others are, or else fairly full."""
    for cell, others in zip(row, sample.columns, strict=True):
        if is_value(cell) and any(map(is_word, others)) and not any(map(is_value, others)):
            return False
    if row[0] and all(map(has_digit, filter(None, sample.columns[0]))):
        return has_digit(row[0])
    return 2 * filled_count(row) > sample.usual_count
