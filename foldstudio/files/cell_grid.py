"""Holds all the cells of a sheet or text file, before it is known where the table lies among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.findings import Finding
from foldstudio.files.workbook.parts import ExcelTable
from foldstudio.table.cells.arrow import flags
from foldstudio.table.cells.mixed_types import as_text, fields_in_use, typed_column
from foldstudio.table.read_settings import row_ranges
from foldstudio.table.table import Column

# Past this, one copy of the cells is cheaper than a view of each run.
_MOST_RUNS_VIEWED = 64


@dataclass(frozen=True, eq=False)
class RowSelection:
    """A row selection picks some of a grid's rows, by position and in order, out of any of its columns."""

    positions: Ints

    def of(self, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        if len(self._runs) > _MOST_RUNS_VIEWED:
            return cells[self.positions[0] : self.positions[-1] + 1].filter(self._mask)
        views = [cells.slice(first, last + 1 - first) for first, last in self._runs.tolist()]
        if len(views) == 1:
            return views[0]
        return pa.chunked_array([chunk for view in views for chunk in view.chunks if len(chunk)], cells.type)

    @cached_property
    def _runs(self) -> Ints:
        return runs(self.positions)

    @cached_property
    def _mask(self) -> pa.Array:
        mask = np.zeros(self.positions[-1] + 1, np.bool_)
        mask[self.positions] = True
        return pa.array(mask[self.positions[0] :])


def runs(numbers: Ints) -> Ints:
    """Returns the first and last of each run of consecutive numbers."""
    breaks = np.flatnonzero(np.diff(numbers) != 1)
    return np.column_stack([np.append(numbers[:1], numbers[breaks + 1]), np.append(numbers[breaks], numbers[-1:])])


def as_ranges(numbers: Ints) -> tuple[str, ...]:
    """Returns row numbers in the form that keep_rows and drop_rows take, such as ("3,5-7",)."""
    parts = [str(first) if first == last else f"{first}-{last}" for first, last in runs(numbers).tolist()]
    return (",".join(parts),) if parts else ()


def in_ranges(numbers: Ints, setting: tuple[str, ...]) -> Bools:
    """Returns which row numbers a setting such as ("3,5-7",) names."""
    if not setting:
        return np.zeros(len(numbers), np.bool_)
    firsts, lasts = np.sort(np.array(row_ranges(",".join(setting))), axis=0).T
    return np.searchsorted(firsts, numbers, side="right") > np.searchsorted(lasts, numbers)


@dataclass(frozen=True, eq=False)
class CellGrid:
    """A cell grid holds a sheet or text file column by column, with its titles, header and notes still in it."""

    # Each column's text cells, and its other cells if it has any, as in Column.typed.
    texts: Sequence[pa.ChunkedArray]
    typed: Sequence[pa.StructArray | None]
    # Where the rows (from 1) and the columns (from 0) lie in the sheet. Any that are skipped are empty.
    row_numbers: Ints
    column_numbers: Ints
    # By sheet column: the first and last row number of each merged cell.
    merged: Mapping[int, Sequence[tuple[int, int]]] = field(default_factory=dict)
    # For a text file: how many cells each row has, and whether the last lacks its line end.
    cell_counts: Ints | None = None
    ends_mid_line: bool = False
    # Whether spaces line up its columns, and what was noticed while its cells were told apart.
    is_aligned: bool = False
    findings: tuple[Finding, ...] = ()
    # The number of the row that the file itself marks as its header.
    header_row: int | None = None
    # For a printed report: the positions of the lines that do not keep to its columns. Each is one cell.
    misfits: Ints | None = None
    # For XLSX: its Excel tables, and by sheet column the row numbers of formulas that have no stored value.
    tables: Sequence[ExcelTable] = ()
    uncalculated: Mapping[int, Sequence[int]] = field(default_factory=dict)

    @property
    def width(self) -> int:
        return len(self.texts)

    def has_cells(self, column: int) -> bool:
        return bool(self.texts[column].null_count < len(self.row_numbers)) or self.typed[column] is not None

    def filled(self, column: int) -> Bools:
        """Returns which of a column's cells hold more than spaces."""
        text = self.texts[column]
        filled = np.zeros(len(text), np.bool_)
        if text.null_count < len(text):
            filled |= ~flags(pc.utf8_is_space(text).fill_null(True))
        for values in fields_in_use(self.typed[column]):
            filled |= flags(values.is_valid())
        return filled

    def filled_rows(self, columns: range) -> Bools:
        filled = np.zeros(len(self.row_numbers), np.bool_)
        for column in filter(self.has_cells, columns):
            filled |= self.filled(column)
            if filled.all():
                break
        return filled

    def text_rows(self, positions: Ints, columns: range) -> list[tuple[str, ...]]:
        """Returns a few rows as untrimmed text, with "" for a blank cell."""
        rows = RowSelection(positions)
        cells = ([cell or "" for cell in as_text(*self._cells(column, rows)).to_pylist()] for column in columns)
        return list(zip(*cells, strict=True))

    def trimmed_rows(self, positions: Ints, columns: range) -> list[tuple[str, ...]]:
        return [tuple(map(str.strip, row)) for row in self.text_rows(positions, columns)]

    def column(self, position: int, name: str, rows: RowSelection) -> Column:
        column = typed_column(name, *self._cells(position, rows))
        spans = self.merged.get(int(self.column_numbers[position]))
        return (
            replace(column, merged=_merged_runs(np.array(spans), self.row_numbers[rows.positions])) if spans else column
        )

    def _cells(self, column: int, rows: RowSelection) -> tuple[pa.ChunkedArray, pa.StructArray | None]:
        typed = self.typed[column]
        return rows.of(self.texts[column]), None if typed is None else typed.take(rows.positions)


def _merged_runs(spans: Ints, row_numbers: Ints) -> tuple[tuple[int, int], ...]:
    """Returns each merged cell's first and last position in the table, leaving out any that starts outside the data."""
    firsts = np.searchsorted(row_numbers, spans[:, 0])
    lasts = np.searchsorted(row_numbers, spans[:, 1], side="right") - 1
    kept = (lasts > firsts) & np.isin(spans[:, 0], row_numbers)
    return tuple(sorted(zip(firsts[kept].tolist(), lasts[kept].tolist(), strict=True)))
