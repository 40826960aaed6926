"""Keeps a stray cell far from the data from exhausting memory.

calamine holds every cell of the rectangle around a sheet's content. So a mostly empty XLSX sheet is handed to it as a
copy without the empty rows and columns. In the other formats, such a sheet is refused.
"""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from zipfile import ZipFile

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.files.workbook.parts import new_archive, sheet_parts, whole_tags
from foldstudio.files.workbook.references import Area, column_letters

_HARMLESS_CELLS = 2_000_000
# A cell takes 20 bytes or more, so with fewer than this for each the rectangle is mostly empty.
_SPARSE_BYTES_PER_CELL = 5
_WIDEST_GAP_KEPT = 20
# At 32 bytes each or more, empty or not.
_MOST_CELLS_AROUND_GAPS = 5_000_000
_MOST_CELLS_PER_VALUE = 50
_DIMENSION = re.compile(rb'dimension ref="([A-Z0-9:]+)"')
_CELL = re.compile(rb"""(<(?:\w+:)?c\s(?:[^>]*?\s)?r=["'])([A-Z]+)(\d+)([^>]*>)""")
_CELL_START = re.compile(rb"<(?:\w+:)?c[\s>/]")


@dataclass(frozen=True, eq=False)
class CompactedSheet:
    """A compacted sheet is a copy of a workbook's sheet without its empty rows and wide gaps between columns."""

    workbook: bytes
    # Where the copy's rows (from 1) and columns (from 0) lie in the original.
    row_numbers: Ints
    column_numbers: Ints


@dataclass(frozen=True)
class SheetExtent:
    """A sheet's extent is the rectangle around its values, with the number of values stored in it."""

    area: Area
    values: int


def refuse_far_cells(extents: Iterable[SheetExtent]) -> None:
    """Raises InputError if the sheets that are almost empty would together take too much memory."""
    sparse = [extent.area for extent in extents if _cell_count(extent.area) > _MOST_CELLS_PER_VALUE * extent.values]
    if sum(map(_cell_count, sparse)) > _MOST_CELLS_AROUND_GAPS:
        raise InputError(
            f"A sheet spans {max(sparse, key=_cell_count).reference()}, because of a cell far from the data. "
            "Delete that cell (Ctrl+End goes to it), or save the workbook as XLSX."
        )


def _cell_count(area: Area) -> int:
    return (area.bottom - area.top + 1) * (area.right - area.left + 1)


def is_mostly_empty(archive: ZipFile, part: str) -> bool:
    """Returns whether an XLSX sheet declares far more cells than its size in bytes could hold."""
    with archive.open(part) as sheet:
        declared = _DIMENSION.search(sheet.read(2**12))
    if not declared:
        return False
    cells = _cell_count(Area.parse(declared[1].decode()))
    return cells > max(_HARMLESS_CELLS, archive.getinfo(part).file_size // _SPARSE_BYTES_PER_CELL)


def compact_sheet(archive: ZipFile, part: str) -> CompactedSheet | None:
    """Copies a sheet without its empty stretches. Returns None if some cells do not state their address."""
    rows: set[bytes] = set()
    columns: set[bytes] = set()
    for piece in whole_tags(archive, part):
        cells = _CELL.findall(piece)
        if len(cells) != len(_CELL_START.findall(piece)):
            return None
        filled = [cell for cell in cells if not cell[3].endswith(b"/>")]
        columns.update(cell[1] for cell in filled)
        rows.update(cell[2] for cell in filled)
    old_rows, old_columns = sorted(rows, key=int), _with_narrow_gaps(columns)
    new_rows = {old: b"%d" % new for new, old in enumerate(old_rows, start=1)}
    new_columns = {column_letters(old).encode(): column_letters(new).encode() for new, old in enumerate(old_columns)}

    def moved(cell: re.Match[bytes]) -> bytes:
        # An empty cell is passed over wherever it lies.
        return cell[1] + new_columns.get(cell[2], b"A") + new_rows.get(cell[3], b"1") + cell[4]

    return CompactedSheet(
        _with_only_sheet(archive, part, (_CELL.sub(moved, piece) for piece in whole_tags(archive, part))),
        np.array([int(row) for row in old_rows], np.int64),
        np.array(old_columns, np.int64),
    )


def _with_narrow_gaps(columns: set[bytes]) -> list[int]:
    """Returns the filled columns, and the empty ones that may lie within a table."""
    filled = sorted(Area.parse(letters.decode()).left for letters in columns)
    gaps = (range(left + 1, right) for left, right in pairwise(filled))
    return sorted(chain(filled, *(gap for gap in gaps if len(gap) <= _WIDEST_GAP_KEPT)))


def _with_only_sheet(archive: ZipFile, part: str, pieces: Iterator[bytes]) -> bytes:
    sheets = {sheet.path for sheet in sheet_parts(archive).values()}
    content = io.BytesIO()
    with new_archive(content) as copy:
        for name in set(archive.namelist()) - sheets:
            if name.endswith((".xml", ".rels")):
                copy.writestr(name, archive.read(name))
        with copy.open(part, "w", force_zip64=True) as sheet:
            sheet.writelines(pieces)
    return content.getvalue()
