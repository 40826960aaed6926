"""Gathers the cells of a table that is parsed cell by cell, and turns them into a cell grid."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from foldstudio.base.errors import InputError
from foldstudio.base.words import quoted
from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.file_format import sheet_named
from foldstudio.table.cells.mixed_types import Values
from foldstudio.table.lazy import Lazy
from foldstudio.table.size_limits import check_shape

_BATCH_CELLS = 30_000
_MOST_CELLS = 100_000_000
# Past this many cells, a rectangle must be filled to one part in _SPARSEST, or a small file could take gigabytes.
_MOST_SPARSE_CELLS, _SPARSEST = 5_000_000, 200
_DEEPEST = 2_000


class Sheet:
    """A sheet lists its filled cells with their rows, from 1, and their columns, from 0."""

    def __init__(self, name: str, is_visible: bool = True) -> None:
        self.name, self.is_visible = name, is_visible
        self.values: list[object] = []
        self.rows: list[int] = []
        self.columns: list[int] = []
        # By column: the first and last row of each merged cell, and the rows of formulas that have no value.
        self.merged: dict[int, list[tuple[int, int]]] = defaultdict(list)
        self.uncalculated: dict[int, list[int]] = defaultdict(list)
        self.header_row: int | None = None
        # For HTML: by tag, class and ID, the first row with text in such an element, and the first row on which an
        # element with a class or an ID holds a part of a cell's text.
        self.styled_rows: dict[str, int] = {}
        self.partly_styled_row: int | None = None

    @classmethod
    def joined(cls, name: str, sheets: Sequence[Self], starts: Sequence[int]) -> Self:
        """Returns these sheets one under the other, each from the cell at its position in `starts` on."""
        whole = cls(name)
        for sheet, start in zip(sheets, starts, strict=True):
            top, bottom = sheet.rows[start], sheet.rows[-1]
            shift = whole.rows[-1] + 1 - top if whole.rows else 0
            if not whole.rows:
                whole.header_row = sheet.header_row
            for style, row in sheet.styled_rows.items():
                whole.styled_rows.setdefault(style, row + shift)
            if sheet.partly_styled_row and not whole.partly_styled_row:
                whole.partly_styled_row = sheet.partly_styled_row + shift
            whole.values += sheet.values[start:]
            whole.columns += sheet.columns[start:]
            whole.rows += [row + shift for row in sheet.rows[start:]]
            for column, spans in sheet.merged.items():
                kept = [(first, min(last, bottom)) for first, last in spans if top <= first < bottom]
                whole.merged[column] += [(first + shift, last + shift) for first, last in kept]
        return whole

    def add(self, row: int, column: int, value: object) -> None:
        self.values.append(value)
        self.rows.append(row)
        self.columns.append(column)

    def take_index_names(self, row: int) -> None:
        """Makes the head's last row the header if it only names the first columns, as pandas names an index.

        The other columns' names, in the row above, then reach down into it.
        """
        above, start = bisect_left(self.rows, row - 1), bisect_left(self.rows, row)
        if above < start < len(self.rows) and self.columns[-1] <= self.columns[above]:
            for column in self.columns[above:start]:
                if column > self.columns[-1]:
                    self.header_row = row
                    self.merged[column].append((row - 1, row))

    def grid(self) -> CellGrid:
        check_shape(max(self.rows), max(self.columns) + 1)
        rows, columns = np.array(self.rows), np.array(self.columns)
        # An empty row or column is kept after each filled one, to show a gap. Longer gaps take no room.
        row_numbers, column_numbers = (_with_gaps(one) for one in (rows, columns))
        _check_area(len(row_numbers) * len(column_numbers), len(rows))
        given = Values.of(self.values[first : first + _BATCH_CELLS] for first in range(0, len(rows), _BATCH_CELLS))
        places = np.searchsorted(column_numbers, columns), np.searchsorted(row_numbers, rows)
        pool_of = np.full((len(column_numbers), len(row_numbers)), -1, np.int8)
        in_pool = np.zeros(pool_of.shape, np.int32)
        pool_of[places], in_pool[places] = given.pool_of, given.places
        width = len(column_numbers)
        split = Lazy(width, lambda column: Values(given.pools, pool_of[column], in_pool[column]).split(slice(None)))
        texts, typed = Lazy(width, lambda column: split[column][0]), Lazy(width, lambda column: split[column][1])
        return CellGrid(
            texts,
            typed,
            row_numbers,
            column_numbers,
            self.merged,
            uncalculated=self.uncalculated,
            header_row=self.header_row,
        )


def chosen_sheet(path: Path, sheets: Sequence[Sheet], wanted: str | None) -> tuple[Sheet, tuple[str, ...]]:
    """Returns the sheet asked for, or else the fullest that is visible, and the names of all that have cells."""
    filled = [sheet for sheet in sheets if sheet.values]
    if not filled:
        raise InputError(f"{quoted(path.name)} is a web page or XML with no table in it. Save the data as XLSX or CSV.")
    names = tuple(sheet.name for sheet in filled)
    if wanted is None:
        return max(filled, key=lambda sheet: (sheet.is_visible, len(sheet.values))), names
    return filled[names.index(sheet_named(wanted, names))], names


def check_depth(depth: int, deepest: int = _DEEPEST) -> None:
    if depth > deepest:
        raise InputError(f"The file's tags are nested deeper than the limit of {deepest:,}. Save its data as CSV.")


def _check_area(cells: int, filled: int) -> None:
    if cells > _MOST_CELLS:
        raise InputError("The table spans more than the limit of 100 million cells. Save its data as CSV.")
    if cells > max(_MOST_SPARSE_CELLS, _SPARSEST * filled):
        raise InputError(
            "The table is nearly empty, and spans more than the limit of 5 million cells. Save its data as CSV."
        )


def _with_gaps(numbers: np.typing.NDArray[np.int64]) -> np.typing.NDArray[np.int64]:
    is_used = np.bincount(numbers) > 0
    return np.flatnonzero(is_used | np.append(False, is_used[:-1]))
