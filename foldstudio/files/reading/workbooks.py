"""A workbook's sheet to a grid.

python-calamine is the binding that keeps each cell's own type, and it parses without holding Python's lock.
"""

import hashlib
import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import python_calamine as calamine

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.files.reading.formats import damaged, protected
from foldstudio.files.reading.grid import Grid
from foldstudio.table.lazy import Lazy
from foldstudio.table.source import Source
from foldstudio.table.typed_cells import Values

_BATCH_CELLS = 50_000


def read_workbook(path: Path, format: str, wanted: str | None) -> tuple[Grid, Source]:
    content = path.read_bytes()
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        loaded = (
            book.get_sheet_by_name(name, load_merged_cells=format != "ods")
            for name in _candidates(path, sheets, wanted)
        )
        sheet = max(loaded, key=_filled_cells)
        grid = _grid(sheet, format)
    except calamine.PasswordError:
        raise protected(path) from None
    except (calamine.CalamineError, OSError, zipfile.BadZipFile, zlib.error):
        raise damaged(path) from None
    names = tuple(sheet.name for sheet in sheets)
    return grid, Source(path, format, hashlib.sha256(content).hexdigest(), sheet=sheet.name, sheets=names)


def _candidates(path: Path, sheets: list[calamine.SheetMetadata], wanted: str | None) -> list[str]:
    names = [sheet.name for sheet in sheets]
    if not names:
        raise InputError(f"{quoted(path.name)} has no sheet with cells.")
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible] or names
    alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    if not alike:
        raise InputError(
            f"There is no sheet {quoted(wanted)}. The sheets are {listing([quoted(name) for name in names], most=12)}.",
            Remedy("Choose the sheet", "sheet"),
        )
    return [wanted] if wanted in alike else alike[:1]


def _filled_cells(sheet: calamine.CalamineSheet) -> int:
    return sum(len(batch) - batch.count(None) for batch in _batches(sheet))


def _batches(sheet: calamine.CalamineSheet) -> Iterator[list[Any]]:
    """The cells from the first that is filled to the last, row after row."""
    if sheet.start is None:
        return
    rows = islice(sheet.iter_rows(empty_as_none=True), sheet.start[0], None)
    step = max(1, _BATCH_CELLS // sheet.width)
    for done in range(0, sheet.height, step):
        report_progress("Reading the sheet", done / sheet.height)
        yield list(chain.from_iterable(islice(rows, step)))


def _grid(sheet: calamine.CalamineSheet, format: str) -> Grid:
    top, left = sheet.start or (0, 0)
    height, width = (sheet.height, sheet.width) if sheet.start else (0, 0)
    values = Values.of(_batches(sheet))
    columns = Lazy(width, lambda column: values.split(slice(column, None, width)))
    merged = defaultdict(list)
    for (first, column), (last, _) in sheet.merged_cell_ranges if format != "ods" else ():
        merged[column].append((first + 1, last + 1))
    return Grid(
        Lazy(width, lambda column: columns[column][0]),
        Lazy(width, lambda column: columns[column][1]),
        np.arange(height) + top + 1,
        np.arange(width) + left,
        merged,
    )
