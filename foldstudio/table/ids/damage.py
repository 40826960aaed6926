"""Notices IDs that a spreadsheet has taken for numbers or dates."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, listing, quoted
from foldstudio.table.cells.arrow import all_bytes, flags, matches
from foldstudio.table.cells.as_text import SURE_DIGITS, is_number
from foldstudio.table.cells.selection import cells_of_kind
from foldstudio.table.ids.column import IdColumn
from foldstudio.table.ids.normalise import SHORTENED_NUMBER
from foldstudio.table.table import Column, Table

# 1E3 may be a code, and 1e+05 is how R writes 100000; neither has lost a digit.
_SCIENTIFIC = r"-?\d(?:[.,]\d+e\+?\d\d|e\+[1-9]\d)"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = rf"\d{{4}}-\d\d-\d\d(?: 00:00:00)?|\d\d?/\d\d?/\d{{4}}|\d\d?-{_MONTH}(?:-\d\d)?|{_MONTH}-\d\d"
# From here on, a shorter float cannot hold every whole number.
_SHORT_FLOATS = {pa.float16(): 2**11, pa.float32(): 2**24}
_MOST_DATE_SHARE = 0.5
_EXPORT_AGAIN = (
    "Export the data again from where it came, and bring that column into the spreadsheet as text "
    "(in Excel: Data, From Text/CSV, and set the column's type to Text)."
)


def refuse_rounded_ids(table: Table, ids: IdColumn) -> None:
    """Stop if IDs have lost their last digits, since different entities may then share one."""
    rounded = _in_scientific_form(ids) | _past_a_floats_digits(table, ids)
    if rounded.any():
        is_from_sheet = table.source is not None and table.source.has_layout
        advice = _EXPORT_AGAIN if is_from_sheet else "Load that column again from where it came, as text or integers."
        raise InputError(
            f"{quoted(ids.name)} holds IDs that have been rounded as if they were numbers, such as "
            f"{ids.spellings.commonest(rounded)[0]} ({table.rows_named(ids.spellings.rows_of(rounded))}). "
            f"Their last digits are lost, so nobody can tell whose rows they are. {advice}",
            Remedy("Take the IDs as they stand", "exact_ids", True),
        )


def damage_findings(table: Table, ids: IdColumn) -> Iterator[Finding]:
    """Warn of IDs that may have been turned into dates or rounded."""
    suspects = (
        (_stray_dates(ids), "a date among IDs that are not dates, as when a spreadsheet turns 3-12 into one"),
        (_suspect_zeros(ids), "a long ID with only zeros after its 15th digit, as when a spreadsheet rounds it"),
    )
    for damaged, what in suspects:
        if damaged.any():
            rows = ids.spellings.rows_of(damaged)
            seen = f"In {ROW.counted(len(rows))}, {quoted(ids.name)} holds {what}"
            examples = listing([quoted(text) for text in ids.spellings.commonest(damaged, 3)], int(damaged.sum()))
            rest = f"({table.rows_named(rows)}). Such rows may be in the wrong group. {_EXPORT_AGAIN}"
            yield Finding("damaged-ids", "warning", f"{seen}: {examples} {rest}", f"{seen} {rest}")


def _none(ids: IdColumn) -> Bools:
    return np.zeros(len(ids.keys), bool)


def _in_scientific_form(ids: IdColumn) -> Bools:
    data = all_bytes(ids.keys)
    possible = b"e" in data and any(mark in data for mark in b"+.,")
    return matches(ids.keys, _SCIENTIFIC) & ~matches(ids.keys, SHORTENED_NUMBER) if possible else _none(ids)


def _has_long_ids(ids: IdColumn) -> bool:
    return bool((pc.max(pc.binary_length(ids.keys)).as_py() or 0) > SURE_DIGITS)


def _past_a_floats_digits(table: Table, ids: IdColumn) -> Bools:
    """Mark IDs that lost digits: a float drops those past 2**53, and a spreadsheet those past the 15th."""
    rounded = _none(ids)
    kind = ids.column.cells.type
    if pa.types.is_floating(kind) and kind in _SHORT_FLOATS:
        rounded[ids.spellings.codes[np.abs(ids.column.cells.to_numpy()) >= _SHORT_FLOATS[kind]]] = True
    if _has_long_ids(ids) and (floats := _cells_held_as_floats(table, ids.column)) is not None:
        sizes = np.abs(floats.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
        long = sizes >= 10.0**SURE_DIGITS
        if (sizes >= 2**53).any() or not (sizes[long] % 10).any():
            rounded[ids.spellings.codes[long]] = True
    return rounded


def _cells_held_as_floats(table: Table, column: Column) -> pa.Array | None:
    """Return the cells that were stored as floats, as every number in a workbook is, or None."""
    if table.source is not None and table.source.sheet is not None:
        return column.cells if is_number(column.cells) else cells_of_kind(column, "number")
    return column.cells if pa.types.is_floating(column.cells.type) else None


def _suspect_zeros(ids: IdColumn) -> Bools:
    """Mark the IDs of over 15 digits, if all end in zeros. One or two may do so by chance."""
    if not _has_long_ids(ids):
        return _none(ids)
    long = matches(ids.keys, rf"\d{{{SURE_DIGITS + 1},}}")
    suspect = np.count_nonzero(long) > 2 and matches(ids.keys.filter(long), rf"\d{{{SURE_DIGITS}}}0+").all()
    return long if suspect else _none(ids)


def _stray_dates(ids: IdColumn) -> Bools:
    texts = ids.spellings.texts
    data = all_bytes(texts)
    if b"-" not in data and b"/" not in data:
        return _none(ids)
    dates = flags(pc.match_substring_regex(texts, f"^(?:{_DATE})$", ignore_case=True))
    return dates if np.count_nonzero(dates) < _MOST_DATE_SHARE * ids.count else _none(ids)
