"""Turns cells into the values that a sheet stores. What a sheet cannot hold exactly is stored as text."""

from dataclasses import dataclass
from datetime import date
from enum import Enum

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.words import quoted
from foldstudio.files.file_format import OTHER_FORMATS
from foldstudio.files.writing.column_types import fits_a_double
from foldstudio.files.writing.new_table import texts_of
from foldstudio.files.writing.text_bytes import joined
from foldstudio.table.cells.arrow import one_array
from foldstudio.table.cells.as_text import SURE_DIGITS, plain_cells
from foldstudio.table.table import Column

_LONGEST_TEXT = 32_767
_DIGITS_SHOWN = 11
_MS_PER_DAY = 86_400_000
# Spreadsheets disagree about the days before March 1900, and have none after 9999.
_FIRST_DAY, _DAY_ZERO, _LAST_DAY = date(1900, 3, 1), date(1899, 12, 30), date(9999, 12, 31)
_UNIX_EPOCH = (date(1970, 1, 1) - _DAY_ZERO).days
_NOT_IN_XML = [*range(0x09), 0x0B, 0x0C, *range(0x0E, 0x20), 0xFFFE, 0xFFFF]
_CONTROL = "".join(rf"\x{{{code:x}}}" for code in _NOT_IN_XML)
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}


class CellKind(Enum):
    TEXT = "text"
    NUMBER = "number"
    LONG_NUMBER = "long whole number"
    BOOLEAN = "boolean"
    DATE = "date"
    DATE_AND_TIME = "date and time"
    TIME = "time"


@dataclass(frozen=True, eq=False)
class SheetValues:
    kind: CellKind
    # As the sheet's XML spells them; null for a cell that is blank or not of this kind.
    stored: pa.Array

    def cell_endings(self, prefix: str = "", attributes: str = "") -> pa.Array:
        """Returns each cell's XML from the end of its reference on. Text is inline, so it is never a formula."""
        if self.kind is CellKind.TEXT:
            opening = f' t="inlineStr"><{prefix}is><{prefix}t xml:space="preserve">'
            closing = f"</{prefix}t></{prefix}is>"
        else:
            opening = (' t="b"' if self.kind is CellKind.BOOLEAN else "") + f"><{prefix}v>"
            closing = f"</{prefix}v>"
        return joined(attributes + opening, self.stored, f"{closing}</{prefix}c>")


def sheet_values(column: Column) -> list[SheetValues]:
    """Splits a column's cells by kind. Each cell is written as the first kind that has a value for it."""
    typed = [] if column.typed is None else [_typed(field) for field in column.typed.flatten()]
    cells = one_array(plain_cells(column.cells))
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    kinds = [values for values in (*typed, _typed(cells)) if values is not None]
    if not kinds or min(values.stored.null_count for values in kinds) > cells.null_count:
        kinds.append(text_values(texts_of(cells), f"The column {quoted(column.name)}"))
    if not has_long_numbers(column):
        return kinds
    numbers = (values.stored for values in kinds if values.kind is CellKind.NUMBER)
    long = (pc.if_else(_is_long(stored.cast(pa.float64())), stored, None) for stored in numbers)
    return [*(SheetValues(CellKind.LONG_NUMBER, stored) for stored in long), *kinds]


def has_long_numbers(column: Column) -> bool:
    """Returns whether the column has a whole number that Excel's General format would show as 1.23457E+11."""
    fields = (plain_cells(column.cells), *(() if column.typed is None else column.typed.flatten()))
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal)
    numbers = (field for field in fields if any(is_kind(field.type) for is_kind in kinds))
    return any(pc.any(_is_long(field.cast(pa.float64(), safe=False))).as_py() for field in numbers)


def _is_long(numbers: pa.Array) -> pa.Array:
    sizes = pc.abs(numbers)
    in_range = pc.and_(pc.greater_equal(sizes, 10.0**_DIGITS_SHOWN), pc.less(sizes, 10.0**SURE_DIGITS))
    return pc.and_(in_range, pc.equal(sizes, pc.floor(sizes)))


def text_values(texts: pa.Array, where: str) -> SheetValues:
    for text in texts.filter(pc.greater(pc.binary_length(texts), _LONGEST_TEXT)).to_pylist():
        # A spreadsheet counts an emoji as two characters.
        if (length := len(text.encode("utf-16-le")) // 2) > _LONGEST_TEXT:
            raise InputError(
                f"{where} has a cell of {length:,} characters, and an XLSX cell holds {_LONGEST_TEXT:,}. "
                f"Write {OTHER_FORMATS}."
            )
    return SheetValues(CellKind.TEXT, _escaped(texts))


def _escaped(texts: pa.Array) -> pa.Array:
    """Escapes text for XML, using XLSX's _xHHHH_ for the characters that XML cannot hold."""
    if pc.match_substring_regex(texts, rf"[&<>\r{_CONTROL}]|_x").true_count == 0:
        return texts
    texts = pc.replace_substring_regex(texts, "_(x[0-9A-Fa-f]{4})", r"_x005F_\1")
    for character, entity in _ENTITIES.items():
        texts = pc.replace_substring(texts, character, entity)
    if pc.match_substring_regex(texts, f"[{_CONTROL}]").true_count:
        for code in _NOT_IN_XML:
            texts = pc.replace_substring(texts, chr(code), f"_x{code:04X}_")
    return texts


def _typed(cells: pa.Array) -> SheetValues | None:
    kind = cells.type
    if cells.null_count == len(cells):
        return None
    if pa.types.is_boolean(kind):
        return SheetValues(CellKind.BOOLEAN, cells.cast(pa.int8()).cast(pa.string()))
    if pa.types.is_floating(kind):
        return SheetValues(CellKind.NUMBER, pc.if_else(pc.is_finite(cells), cells.cast(pa.string()), None))
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        texts = cells.cast(pa.string())
        return SheetValues(CellKind.NUMBER, pc.if_else(fits_a_double(texts), texts, None))
    if pa.types.is_time(kind):
        nanoseconds = cells.cast(pa.time64("ns")).cast(pa.int64())
        return SheetValues(CellKind.TIME, _days(nanoseconds.cast(pa.timestamp("ns"))).cast(pa.string()))
    if pa.types.is_date(kind) or (pa.types.is_timestamp(kind) and kind.tz is None):
        return _dates(cells.cast(pa.timestamp("ms")) if pa.types.is_date(kind) else cells)
    return None


def _dates(moments: pa.Array) -> SheetValues:
    days = pc.add(_days(moments), _UNIX_EPOCH)
    known = pc.and_(
        pc.greater_equal(days, (_FIRST_DAY - _DAY_ZERO).days), pc.less(days, (_LAST_DAY - _DAY_ZERO).days + 1)
    )
    kind = CellKind.DATE_AND_TIME if pc.not_equal(days, pc.floor(days)).true_count else CellKind.DATE
    return SheetValues(kind, pc.if_else(known, days, None).cast(pa.string()))


def _days(moments: pa.Array) -> pa.Array:
    """Returns days since 1970, or null for a time finer than the millisecond, to which spreadsheets round."""
    rounded = moments.cast(pa.timestamp("ms"), safe=False)
    days = pc.divide(rounded.cast(pa.int64()).cast(pa.float64(), safe=False), _MS_PER_DAY)
    return pc.if_else(pc.equal(rounded, moments), days, None)
