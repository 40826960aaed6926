"""Indexes the rows and cells of a sheet's XML by byte position, so that it can be edited without being parsed."""

import re
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO

import numpy as np

from foldstudio.base.arrays import Bools, Bytes, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.files.file_format import OTHER_FORMATS
from foldstudio.files.workbook.references import SHEET_COLUMNS
from foldstudio.files.workbook.xlsx.tags import Tags

_BLOCK_BYTES = 1 << 20
_SHEET_DATA = re.compile(rb"<([\w.-]+:|)sheetData\s*>")


class UnusualSheet(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The sheet is stored in an unusual way, so a column cannot safely be added to it. "
            f"Save the workbook again in a spreadsheet program, or write {OTHER_FORMATS}."
        )


@dataclass(frozen=True, eq=False)
class CellIndex:
    # Row number times SHEET_COLUMNS, plus column; rising.
    addresses: Ints
    starts: Ints
    ends: Ints
    styles: Ints
    # False for a cell that has a format and nothing else.
    filled: Bools


@dataclass(frozen=True, eq=False)
class RowBlock:
    data: Bytes
    # Each row's number, the span of its start tag, and where its end tag starts.
    numbers: Ints
    starts: Ints
    tag_ends: Ints
    closes: Ints
    cells: CellIndex


@dataclass(frozen=True, eq=False)
class SheetXml:
    # Of the namespace, with its colon; usually empty.
    prefix: str
    # What comes before the rows and after them.
    head: str
    blocks: tuple[RowBlock, ...]
    tail: str


def read_sheet(part: IO[bytes], first_column: int) -> SheetXml:
    """Reads and indexes a sheet's XML. Cells to the left of `first_column` are left out of the index."""
    chunks = iter(partial(part.read, _BLOCK_BYTES), b"")
    start = b""
    while not (opening := _SHEET_DATA.search(start)):
        if not (chunk := next(chunks, b"")):
            raise UnusualSheet
        start += chunk
    prefix = opening[1].decode()
    blocks: list[RowBlock] = []
    pending, last_row = b"", 0
    for chunk in chain([start[opening.end() :]], chunks):
        report_progress("Finding the sheet's rows")
        rows, row_end, pending = (pending + chunk).rpartition(f"</{prefix}row>".encode())
        if row_end:
            blocks.append(_indexed(Tags.of(rows + row_end), prefix, last_row, first_column))
            last_row = int(blocks[-1].numbers[-1])
    return SheetXml(prefix, start[: opening.end()].decode(), tuple(blocks), pending.decode())


def _indexed(tags: Tags, prefix: str, last_row: int, first_column: int) -> RowBlock:
    rows, cells, closes = (tags.named(name) for name in (f"{prefix}row", f"{prefix}c", f"/{prefix}row"))
    closes = closes[np.searchsorted(closes, rows)]
    cell_rows = np.searchsorted(rows, cells) - 1
    firsts = np.flatnonzero(np.diff(cell_rows, prepend=-1))
    references = tags.values(np.sort(np.concatenate([rows, cells]), kind="stable"), "r")
    is_row = np.zeros(len(references), np.bool_)
    is_row[np.searchsorted(cells, rows) + np.arange(len(rows))] = True

    columns, letters_end = tags.letters(references[~is_row])
    columns[firsts] = np.maximum(columns[firsts], 1)
    columns = _counted_on(columns, 0) - 1
    numbers = tags.digits(references[is_row])
    numbers[cell_rows[firsts]] = np.maximum(numbers[cell_rows[firsts]], tags.digits(letters_end[firsts]))
    numbers = _counted_on(numbers, last_row)
    addresses = numbers[cell_rows] * SHEET_COLUMNS + columns
    if np.any(np.diff(numbers, prepend=last_row) <= 0) or np.any(np.diff(addresses) <= 0):
        raise UnusualSheet

    kept = np.flatnonzero(columns >= first_column)
    starts = cells[kept]
    ends = np.minimum(np.append(cells, len(tags.data))[kept + 1], closes[cell_rows[kept]])
    # An empty cell is one tag, or a start tag and an end tag.
    filled = tags.count_between(starts, ends) > 2
    index = CellIndex(addresses[kept], starts, ends, tags.digits(tags.values(starts, "s")), filled)
    return RowBlock(tags.data, numbers, rows, tags.ends(rows), closes, index)


def _counted_on(numbers: Ints, before: int) -> Ints:
    """Fills in the numbers that rows or cells omit, given as 0, by counting on from the one before."""
    if numbers.all():
        return numbers
    numbers = np.append(before, numbers)
    places = np.arange(len(numbers))
    given = np.maximum.accumulate(np.where(numbers > 0, places, 0))
    return np.asarray(numbers[given] + places - given)[1:]
