"""Finds the type of a column of text, for a format that has types. Text that would lose anything stays text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.table.cells.arrow import matches, trimmed
from foldstudio.table.cells.as_text import SURE_DIGITS
from foldstudio.table.cells.missing import among, missing_texts
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.numbers.decimal_mark import decimal_mark, mark_from_context
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.table import Table

# No leading zero or plus, which mark a code, no exponent without a sign, as in the code 12E3, and no unit.
_PLAIN_NUMBER = r"-?(?:(?:0|[1-9][0-9.,]*)?[.,][0-9]+|0|[1-9][0-9.,]*)(?:[eE][-+][0-2]?[0-9]{1,2})?"
_DAY = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_MOMENT = rf"{_DAY}(?:[ T][0-9]{{2}}:[0-9]{{2}}(?::[0-9]{{2}}(?:\.[0-9]{{1,6}})?)?)?"


def typed_values(table: Table, cells: pa.ChunkedArray, is_amount: bool) -> pa.Array | None:
    """Returns text as numbers, dates or booleans, with null for missing values, or None if no one type suits all.

    In a column that is not known to hold amounts, 1.1 and 1.10 may be two codes, so it stays text.
    """
    sample = trimmed(Spellings.of(sample_cells(cells)).texts)
    is_plain = matches(sample, f"{_PLAIN_NUMBER}|{_MOMENT}|(?i:true|false)")
    if not np.all(is_plain | missing_texts(sample, table.settings)):
        return None
    spellings = Spellings.of(cells)
    texts = trimmed(spellings.texts)
    is_number = matches(texts, _PLAIN_NUMBER)
    known = is_number | ~missing_texts(texts, table.settings)
    texts = texts.filter(known)
    if not known.any():
        return None
    values = _numbers(table, texts, is_amount) if is_number[known].all() else _dates_or_booleans(texts)
    return None if values is None else spellings.per_row(known, values)


def _numbers(table: Table, texts: pa.Array, is_amount: bool) -> pa.Array | None:
    numbers = NumberTexts.of(texts)
    mark = table.settings.decimal or min(numbers.marks_shown, default=None)
    mark = mark or (mark_from_context(table, numbers) if numbers.two_ways.any() else ".")
    if mark is None or not numbers.fits[mark].all() or not (is_amount or _marks_are_sure(table, texts, mark)):
        return None
    plain = pc.replace_substring(pc.replace_substring(texts, "," if mark == "." else ".", ""), ",", ".")
    if fits_a_double(plain).false_count:
        return None
    if matches(plain, "-?[0-9]+").all():
        return plain.cast(pa.int64())
    values = plain.cast(pa.float64())
    return values if is_amount or len(values.unique()) == len(plain.unique()) else None


def _marks_are_sure(table: Table, texts: pa.Array, mark: str) -> bool:
    """Returns whether points and commas are surely number marks, as in 1,234.50, and not parts of lists or codes."""
    has_point, has_comma = matches(texts, r".*\..*"), matches(texts, ".*,.*")
    if (has_point & has_comma).any():
        return True
    if mark == ".":
        return not has_comma.any()
    is_usual = table.settings.decimal or (table.source and table.source.delimiter == ";" and decimal_mark(table) == ",")
    return bool(is_usual) and not has_point.any()


def _dates_or_booleans(texts: pa.Array) -> pa.Array | None:
    if among(texts, ("true", "false")).all():
        return pa.array(among(texts, ("true",)))
    if not matches(texts, _MOMENT).all():
        return None
    try:
        return texts.cast(pa.date32() if matches(texts, _DAY).all() else pa.timestamp("us"))
    except pa.ArrowInvalid:  # Such as the 30th of February.
        return None


def fits_a_double(texts: pa.Array) -> pa.BooleanArray:
    """Marks the numbers, given as text such as -12.5 or 1e-7, that lose no digit when stored as a 64-bit float."""
    fits = pc.less_equal(pc.binary_length(texts), SURE_DIGITS)
    doubtful = pc.invert(fits).fill_null(False)
    if doubtful.true_count == 0:
        return fits
    long = texts.filter(doubtful)
    same_digits = pc.equal(_digits(long), _digits(long.cast(pa.float64()).cast(pa.string())))
    too_large = pc.match_substring_regex(long, f"^-?[0-9]{{{SURE_DIGITS + 1}}}")
    return pc.replace_with_mask(fits, doubtful, pc.and_not(same_digits, too_large))


def _digits(texts: pa.Array) -> pa.Array:
    mantissas = pc.list_element(pc.split_pattern(pc.ascii_lower(texts), "e"), 0)
    return pc.ascii_trim(pc.replace_substring(mantissas, ".", ""), "-0")
