"""Uses a sheet's Excel table, if it has one, to decide where the data lies."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.workbook.parts import ExcelTable


def main_table(grid: CellGrid, header_row: int | None) -> ExcelTable | None:
    """Returns the Excel table that holds most of the sheet's cells, unless the user has chosen another header row."""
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


def columns_around(grid: CellGrid, table: ExcelTable, columns: range, rows: Ints) -> range:
    """Narrows `columns` to the Excel table and its neighbours, up to the first empty column on each side."""
    own = _own_columns(grid, table)
    empty = [column for column in columns if column not in own and not grid.filled(column)[rows].any()]
    start = max((column + 1 for column in empty if column < own[0]), default=columns.start)
    return range(start, min((column for column in empty if column > own[-1]), default=columns.stop))


def _own_columns(grid: CellGrid, table: ExcelTable) -> range:
    return range(*np.searchsorted(grid.column_numbers, [table.area.left, table.area.right + 1]))
