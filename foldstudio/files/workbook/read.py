"""Reads one sheet of a workbook into a cell grid.

It uses python-calamine, which keeps each cell's own type and parses without holding Python's lock.
"""

import hashlib
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import ZipFile

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.file_format import ZIP_FAULTS, damaged, protected, sheet_named
from foldstudio.files.workbook.binary_sheets import xls_extents, xlsb_extents
from foldstudio.files.workbook.far_cells import CompactedSheet, compact_sheet, is_mostly_empty, refuse_far_cells
from foldstudio.files.workbook.ods import ods_merges, ods_sparse_extents, ods_uncalculated
from foldstudio.files.workbook.parts import excel_tables, sheet_parts, whole_tags, with_utf8_parts
from foldstudio.files.workbook.references import Area
from foldstudio.files.workbook.uncalculated import UncalculatedFormulas
from foldstudio.table.cells.mixed_types import Values
from foldstudio.table.lazy import Lazy
from foldstudio.table.source import Source

_BATCH_CELLS = 30_000
_XLSX_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z0-9:]+)""")


def read_workbook(path: Path, format: str, wanted: str | None) -> tuple[CellGrid, Source]:
    content = path.read_bytes()
    try:
        book = _Workbook(content if format == "xls" else with_utf8_parts(io.BytesIO(content)).read(), format)
        names = book.likely_sheets() if wanted is None else [sheet_named(wanted, book.sheets)]
        if not names:
            raise InputError(f"{quoted(path.name)} has no sheet with cells.")
        sheet = max(map(book.load, names), key=_Sheet.filled_cells) if len(names) > 1 else book.load(names[0])
        grid = book.grid(sheet)
    except (CalamineError, OSError, ParseError, KeyError, *ZIP_FAULTS) as fault:
        if _is_cell_limit(fault):
            raise _too_spread_out(path) from None
        raise protected(path) if _needs_password(content, format) else damaged(path) from None
    return grid, Source(path, format, hashlib.sha256(content).hexdigest(), sheet=sheet.cells.name, sheets=book.sheets)


@dataclass(frozen=True, eq=False)
class _Sheet:
    cells: CalamineSheet
    copy: CompactedSheet | None = None

    def filled_cells(self) -> int:
        return sum(len(batch) - batch.count(None) for batch in self._batches())

    def grid(self, merges: list[Area], uncalculated: dict[int, list[int]]) -> CellGrid:
        top, left = self.cells.start or (0, 0)
        rows, columns = np.arange(self.cells.height) + top, np.arange(self.cells.width) + left
        rows, columns = (
            (self.copy.row_numbers[rows], self.copy.column_numbers[columns]) if self.copy else (rows + 1, columns)
        )
        values, width = Values.of(self._batches()), len(columns)
        # The zero that stands in for a formula's value becomes a blank.
        for column in np.flatnonzero(np.isin(columns, list(uncalculated))):
            values.pool_of[column::width][np.isin(rows, uncalculated[int(columns[column])])] = -1
        split = Lazy(width, lambda column: values.split(slice(column, None, width)))
        merged = defaultdict(list)
        for area in merges:
            merged[area.left].append((area.top, area.bottom))
        return CellGrid(
            Lazy(width, lambda column: split[column][0]),
            Lazy(width, lambda column: split[column][1]),
            rows,
            columns,
            merged,
            uncalculated=uncalculated,
        )

    def _batches(self) -> Iterator[list[Any]]:
        """Yields the cells of the rectangle around the sheet's content, row after row, in batches."""
        if self.cells.start is None:
            return
        rows = islice(self.cells.iter_rows(empty_as_none=True), self.cells.start[0], None)
        step = max(1, _BATCH_CELLS // self.cells.width)
        for done in range(0, self.cells.height, step):
            report_progress("Reading the sheet", done / self.cells.height)
            yield list(chain.from_iterable(islice(rows, step)))


class _Workbook:
    def __init__(self, content: bytes, format: str) -> None:
        self._format = format
        self._archive = None if format == "xls" else ZipFile(io.BytesIO(content))
        if not self._archive:
            refuse_far_cells(xls_extents(content))
        elif format in ("ods", "xlsb"):
            refuse_far_cells(ods_sparse_extents(self._archive) if format == "ods" else xlsb_extents(self._archive))
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self._parts = sheet_parts(self._archive) if self._archive and format in ("xlsx", "xlsm") else {}
        self._worksheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in self._worksheets)

    def likely_sheets(self) -> list[str]:
        """Returns the sheets that may hold the data: the visible ones, or all if none is visible."""
        visible = [sheet.name for sheet in self._worksheets if sheet.visible == SheetVisibleEnum.Visible]
        return visible or list(self.sheets)

    def load(self, name: str) -> _Sheet:
        report_progress("Reading the sheet")
        if not (self._archive and self._parts):
            return _Sheet(self._book.get_sheet_by_name(name, load_merged_cells=self._format != "ods"))
        part = self._parts[name].path
        if not is_mostly_empty(self._archive, part):
            try:
                return _Sheet(self._book.get_sheet_by_name(name, load_merged_cells=False))
            except CalamineError as fault:
                if not _is_cell_limit(fault):
                    raise
        copy = compact_sheet(self._archive, part)
        book = CalamineWorkbook.from_filelike(io.BytesIO(copy.workbook)) if copy else self._book
        return _Sheet(book.get_sheet_by_name(name, load_merged_cells=False), copy)

    def grid(self, sheet: _Sheet) -> CellGrid:
        name = sheet.cells.name
        if self._archive and self._format == "ods":
            return sheet.grid(ods_merges(self._archive, name), ods_uncalculated(self._archive, name))
        if not (self._archive and self._parts):
            ranges = sheet.cells.merged_cell_ranges
            return sheet.grid([Area(top + 1, left, bottom + 1, right) for (top, left), (bottom, right) in ranges], {})
        part, merges, formulas = self._parts[name].path, [], UncalculatedFormulas(self._archive)
        # calamine would parse the whole sheet again for each of these.
        for piece in whole_tags(self._archive, part):
            merges += [Area.parse(found.decode()) for found in _XLSX_MERGE.findall(piece)]
            formulas.feed(piece)
        return replace(sheet.grid(merges, formulas.rows_by_column()), tables=list(excel_tables(self._archive, part)))


def _needs_password(content: bytes, format: str) -> bool:
    """Returns whether a workbook is encrypted.

    calamine tells that only for a file whose suffix names its format, and an encrypted XLSX looks like XLS, so both
    are tried.
    """
    with TemporaryDirectory() as folder:
        for path in (Path(folder, f"book.{suffix}") for suffix in {format, "xlsx"}):
            try:
                path.write_bytes(content)
                CalamineWorkbook.from_path(path).close()
            except (CalamineError, OSError) as fault:
                if isinstance(fault, PasswordError):
                    return True
    return False


def _is_cell_limit(fault: Exception) -> bool:
    return "Cell limit exceeded" in str(fault)


def _too_spread_out(path: Path) -> InputError:
    return InputError(
        f"A sheet of {quoted(path.name)} spans more than the limit of 100 million cells. "
        "Delete any stray cell far from the data (Ctrl+End goes to it), or save the data as CSV."
    )
