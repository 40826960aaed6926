"""Measures the extent of XLS and XLSB sheets from their records, before calamine allocates memory for them."""

import io
import re
import struct
from collections.abc import Iterator
from zipfile import ZipFile

import olefile

from foldstudio.files.workbook.far_cells import SheetExtent
from foldstudio.files.workbook.references import Area

# What a cell's value is stored in: a formula, several numbers, rich text, shared text, a number, text, a boolean.
_XLS_CELLS = frozenset((0x006, 0x0BD, 0x0D6, 0x0FD, 0x203, 0x204, 0x205, 0x27E))
_XLS_NUMBERS, _XLS_START, _XLS_END, _XLS_PASSWORD = 0x0BD, 0x809, 0x00A, 0x02F
_XLSB_ROW, _XLSB_CELLS = 0, range(2, 12)
_XLSB_EXTENT = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)
# A larger sheet is gone through only if the extent that it declares is too large for its size.
_QUICK_BYTES = 2**20
_FOUR_SHORTS = struct.Struct("<4H")


def xls_extents(content: bytes) -> list[SheetExtent]:
    """Returns the extent of every sheet in an XLS file, since calamine loads them all at once."""
    try:
        with olefile.OleFileIO(io.BytesIO(content)) as container:
            streams = [container.openstream(name).read() for name in ("Workbook", "Book") if container.exists(name)]
    except (ValueError, IndexError, OverflowError, struct.error) as fault:
        # olefile reports only some kinds of damage as OSError.
        raise OSError from fault
    return [extent for stream in streams[:1] for extent in _xls_sheets(stream)]


def _xls_sheets(stream: bytes) -> Iterator[SheetExtent]:
    rows: list[int] = []
    columns: set[int] = set()
    place, depth = 0, 0
    padded = stream + bytes(_FOUR_SHORTS.size)
    while place < len(stream):
        kind, size, row, column = _FOUR_SHORTS.unpack_from(padded, place)
        if kind == _XLS_PASSWORD:
            return
        # A chart within a sheet has records of the same kinds.
        depth += (kind == _XLS_START) - (kind == _XLS_END)
        if kind in _XLS_CELLS and depth == 1:
            count = size // 6 - 1 if kind == _XLS_NUMBERS else 1
            rows += [row] * count
            columns.update((column, column + count - 1))
        elif kind == _XLS_END and not depth:
            yield from _extent(rows, columns)
            rows, columns = [], set()
        place += 4 + size


def xlsb_extents(archive: ZipFile) -> list[SheetExtent]:
    """Returns the extent of each sheet in an XLSB file that may be mostly empty."""
    parts = [name for name in archive.namelist() if re.fullmatch(r"(?i)xl.worksheets.[^/\\]+\.bin", name)]
    return [extent for part in parts if _may_be_sparse(archive, part) for extent in _xlsb_sheet(archive.read(part))]


def _may_be_sparse(archive: ZipFile, part: str) -> bool:
    size = archive.getinfo(part).file_size
    with archive.open(part) as sheet:
        declared = _XLSB_EXTENT.search(sheet.read(2**10))
    if size <= _QUICK_BYTES or not declared:
        return True
    top, bottom, left, right = struct.unpack("<4I", declared[1])
    return bool((bottom - top + 1) * (right - left + 1) > size)


def _xlsb_sheet(data: bytes) -> Iterator[SheetExtent]:
    rows: list[int] = []
    columns: set[int] = set()
    place, row = 0, 0
    while place < len(data):
        kind, place = _varint(data, place)
        size, place = _varint(data, place)
        if kind == _XLSB_ROW:
            row = int.from_bytes(data[place : place + 4], "little")
        elif kind in _XLSB_CELLS:
            rows.append(row)
            columns.add(int.from_bytes(data[place : place + 4], "little"))
        place += size
    return _extent(rows, columns)


def _varint(data: bytes, place: int) -> tuple[int, int]:
    """Decodes a variable-length integer of seven bits to the byte, and returns it with the position after it."""
    number = 0
    for count, byte in enumerate(data[place : place + 4]):
        number |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return number, place + count + 1
    raise EOFError


def _extent(rows: list[int], columns: set[int]) -> Iterator[SheetExtent]:
    if rows:
        yield SheetExtent(Area(min(rows) + 1, min(columns), max(rows) + 1, max(columns)), len(rows))
