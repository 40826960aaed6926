"""Turns typed cells into text in one way, so that a table reads the same in every format."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# A double keeps any 15 digits, and a spreadsheet keeps no more.
SURE_DIGITS = 15
# Whole numbers below this are written out in full.
_LARGEST_WHOLE = 2.0**63
# From 1e16 up, every float is whole.
_FRACTION_EXPONENTS = range(10, 16)


def is_text(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def is_number(cells: pa.ChunkedArray) -> bool:
    kind = cells.type
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def is_date(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_date(cells.type) or pa.types.is_timestamp(cells.type))


def plain_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the same values without the storage forms that Arrow's functions do not take."""
    if pa.types.is_dictionary(cells.type):
        return plain_cells(cells.cast(cells.type.value_type))
    if pa.types.is_string_view(cells.type) or pa.types.is_null(cells.type):
        return cells.cast(pa.large_string())
    return cells.cast(pa.float32()) if pa.types.is_float16(cells.type) else cells


def cell_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Write cells as text: 7.0 is "7", dates are ISO, booleans are TRUE and FALSE, and blanks and NaN are null.

    A cell's text never depends on the other cells. An Array gives an Array.
    """
    cells = plain_cells(cells)
    kind = cells.type
    if is_text(cells):
        return cells
    if pa.types.is_floating(kind):
        return _float_text(cells)
    if pa.types.is_boolean(kind):
        return pc.if_else(cells, "TRUE", "FALSE")
    if is_clock(cells):
        return shortest_times(cells.cast(pa.string()))
    if pa.types.is_date(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        return cells.cast(pa.string())
    texts = pa.array([_object_text(value) for value in cells.to_pylist()], pa.string())
    return pa.chunked_array([texts]) if isinstance(cells, pa.ChunkedArray) else texts


def _float_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    is_whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), np.float64(_LARGEST_WHOLE)))
    blank = pa.scalar(None, cells.type)
    wholes = pc.if_else(is_whole, cells, blank).cast(pa.int64(), safe=False)
    others = pc.if_else(pc.or_(is_whole, pc.is_nan(cells)), blank, cells)
    return pc.coalesce(wholes.cast(pa.string()), _without_exponent(others))


def _without_exponent(fractions: pa.ChunkedArray) -> pa.ChunkedArray:
    """Write fractions in full, since Arrow writes 12345678901.5 as 1.23456789015e+10."""
    text = fractions.cast(pa.string())
    if (pc.max(pc.abs(fractions)).as_py() or 0) >= 10.0 ** _FRACTION_EXPONENTS[0]:
        for exponent in _FRACTION_EXPONENTS:
            text = pc.replace_substring_regex(text, rf"\.(\d{{{exponent}}})(\d+)e\+{exponent}$", r"\1.\2")
    return text


def shortest_times(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Drop the zeros that end a fraction of a second, and the time of a midnight."""
    zone = r"(Z|[+-]\d{4})?$"
    texts = pc.replace_substring_regex(texts, r"(?:\.0+|(\.\d*[1-9])0+)" + zone, r"\1\2")
    return pc.replace_substring_regex(texts, " 00:00:00$", "")


def is_clock(cells: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_timestamp(cells.type) or pa.types.is_time(cells.type))


def has_time_of_day(cells: pa.ChunkedArray) -> bool:
    """Tell whether these are timestamps, and not all of them midnights."""
    is_naive = pa.types.is_timestamp(cells.type) and cells.type.tz is None
    return is_naive and not pc.floor_temporal(cells, unit="day").equals(cells)


def uniform_times(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Write all of a column's times as fully as the fullest, since other programs expect one form in a column."""
    if has_time_of_day(cells):
        with suppress(pa.ArrowInvalid):  # The quick way does not do for fractions of a second.
            return cells.cast(pa.timestamp("s")).cast(pa.string())
    texts = cell_text(cells)
    day, clock = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d:\d\d"
    if pc.any(pc.match_substring_regex(texts, f"^{day} {clock}")).as_py():
        texts = pc.replace_substring_regex(texts, f"^({day})$", r"\1 00:00:00")
    whole, zone = f"(?:{day} )?{clock}", r"(Z|[+-]\d{4})?$"
    fractions = pc.struct_field(pc.extract_regex(texts, rf"^{whole}\.(?P<digits>\d+)"), 0)
    if digits := pc.max(pc.binary_length(fractions)).as_py():
        texts = pc.replace_substring_regex(texts, rf"^({whole})(?:\.(\d+))?{zone}", rf"\1.\2{'0' * digits}\3")
        texts = pc.replace_substring_regex(texts, rf"^({whole}\.\d{{{digits}}})0*{zone}", r"\1\2")
    return texts


def _object_text(value: object) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None else str(value)
