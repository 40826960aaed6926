"""A table to browse: its columns as Arrow arrays, and the rows that a query picks, in order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.progress import report_progress
from foldstudio.base.words import ROW, Noun
from foldstudio.table.cells.as_text import cell_text

Emphasis = Literal["strong", "weak"]


@dataclass(frozen=True, eq=False)
class GridColumn:
    name: str
    cells: pa.ChunkedArray
    numeric: bool = False
    # What to sort by, where the cells would not sort as people expect.
    order: Callable[[], pa.Array | pa.ChunkedArray] | None = None
    # Words a figure of ours. Cells without it are the user's: they show as they are, and can be searched.
    wording: Callable[[float], str] | None = None
    # The colour of a row's fold.
    colour: Callable[[int], str | None] | None = None

    def texts(self, rows: Ints) -> list[str]:
        """Return the text of one screenful of cells, by slicing, since `take` would first join the column's chunks."""
        if not len(rows):
            return []
        pieces = [chunk for row in rows.tolist() for chunk in self.cells.slice(row, 1).chunks]
        cells = pa.chunked_array([pa.concat_arrays(pieces)])
        if self.wording is None:
            return [text or "" for text in cell_text(cells).to_pylist()]
        return ["" if value is None else self.wording(value) for value in cells.to_pylist()]


@dataclass(frozen=True, eq=False)
class GridData:
    columns: tuple[GridColumn, ...]
    # What stands beside each row.
    row_numbers: Ints
    noun: Noun = ROW
    # Each row's group.
    groups: Ints | None = None
    # The folds to filter by, and which rows are in the one at a place.
    folds: tuple[str, ...] = ()
    in_fold: Callable[[int], Ints] | None = None
    emphasis: Callable[[int], Emphasis | None] | None = None


@dataclass(frozen=True)
class Query:
    search: str = ""
    fold: int | None = None
    groups: tuple[int, ...] | None = None
    sort_by: str | None = None
    descending: bool = False


def select(grid: GridData, query: Query) -> Ints:
    wanted = np.ones(len(grid.row_numbers), bool)
    if query.fold is not None and grid.in_fold is not None:
        wanted = np.zeros_like(wanted)
        wanted[grid.in_fold(query.fold)] = True
    if query.groups is not None and grid.groups is not None:
        wanted &= np.isin(grid.groups, query.groups)
    if query.search:
        wanted &= _containing(grid, query.search)
    rows = np.flatnonzero(wanted)
    for column in grid.columns:
        if column.name == query.sort_by:
            return _sorted(rows, column, query.descending)
    return rows


def _containing(grid: GridData, search: str) -> Bools:
    found = np.zeros(len(grid.row_numbers), bool)
    for place, column in enumerate(grid.columns):
        report_progress("Searching", place / len(grid.columns))
        if column.wording is None:
            matches = pc.match_substring(cell_text(column.cells), search, ignore_case=True)
            found |= matches.fill_null(False).to_numpy()
    return found


def _sorted(rows: Ints, column: GridColumn, descending: bool) -> Ints:
    report_progress("Sorting")
    keys = (column.order() if column.order else column.cells).take(rows)
    order: Ints = pc.sort_indices(keys, [("", "descending" if descending else "ascending")]).to_numpy()
    return rows[order]
