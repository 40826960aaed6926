"""Notices IDs that a spreadsheet has taken for numbers or dates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import ROW, listing, quoted
from foldstudio.table.cell_text import is_number
from foldstudio.table.id_column import IdColumn
from foldstudio.table.spellings import flags, matches
from foldstudio.table.table import Table
from foldstudio.table.tidy_text import all_bytes

# 1E3 may be a code, and 1e+05 is how R writes 100000; neither has lost a digit.
_SCIENTIFIC = r"-?\d(?:[.,]\d+e\+?\d\d|e\+[1-9]\d)"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = rf"\d{{4}}-\d\d-\d\d(?: 00:00:00)?|\d\d?/\d\d?/\d{{4}}|\d\d?-{_MONTH}(?:-\d\d)?|{_MONTH}-\d\d"
_DIGITS_KEPT = 15
_MOST_DATE_SHARE = 0.5
_EXPORT_AGAIN = (
    "Export the data again from where it came, and bring that column into the spreadsheet as text "
    "(in Excel: Data, From Text/CSV, and set the column's type to Text)."
)


def refuse_rounded_ids(table: Table, ids: IdColumn) -> None:
    rounded = _in_scientific_form(ids) | (_cut_to_zeros(ids) & _held_as_floats(table, ids))
    if rounded.any():
        raise InputError(
            f"{quoted(ids.name)} holds IDs that have been rounded as if they were numbers, such as "
            f"{ids.spellings.commonest(rounded)[0]} ({table.rows_named(ids.spellings.rows_of(rounded))}). "
            f"Their last digits are lost, so nobody can tell whose rows they are. {_EXPORT_AGAIN}",
            Remedy("Take the IDs as they stand", "exact_ids", True),
        )


def damage_findings(table: Table, ids: IdColumn) -> list[Finding]:
    suspects = (
        (_stray_dates(ids), "a date among IDs that are not dates, as when a spreadsheet turns 3-12 into one"),
        (_suspect_zeros(ids), "a long ID with only zeros after its 15th digit, as when a spreadsheet rounds it"),
    )
    return [_finding(table, ids, damaged, what) for damaged, what in suspects if damaged.any()]


def _finding(table: Table, ids: IdColumn, damaged: Bools, what: str) -> Finding:
    rows = ids.spellings.rows_of(damaged)
    seen = f"In {ROW.counted(len(rows))}, {quoted(ids.name)} holds {what}"
    examples = listing([quoted(text) for text in ids.spellings.commonest(damaged, 3)], int(damaged.sum()))
    rest = f"({table.rows_named(rows)}). Such rows may be in the wrong group. {_EXPORT_AGAIN}"
    return Finding("damaged-ids", "warning", f"{seen}: {examples} {rest}", f"{seen} {rest}")


def _none(ids: IdColumn) -> Bools:
    return np.zeros(len(ids.keys), bool)


def _in_scientific_form(ids: IdColumn) -> Bools:
    data = all_bytes(ids.keys)
    possible = b"e" in data and any(mark in data for mark in b"+.,")
    return matches(ids.keys, _SCIENTIFIC) if possible else _none(ids)


def _cut_to_zeros(ids: IdColumn) -> Bools:
    """The IDs of over 15 digits, if all of them could have been rounded."""
    if (pc.max(pc.binary_length(ids.keys)).as_py() or 0) <= _DIGITS_KEPT:
        return _none(ids)
    long = matches(ids.keys, rf"\d{{{_DIGITS_KEPT + 1},}}")
    keys = ids.keys.filter(long)
    # A float past 2**53 need not end in zeros to have been rounded.
    if pa.types.is_floating(ids.column.cells.type) and long.any() and _passes_whole_floats(keys):
        return long
    return long if matches(keys, rf"\d{{{_DIGITS_KEPT}}}0+").all() else _none(ids)


def _passes_whole_floats(keys: pa.Array) -> bool:
    return bool(pc.max(keys.cast(pa.float64())).as_py() >= 2**53)


def _held_as_floats(table: Table, ids: IdColumn) -> bool:
    """A workbook holds every number as a float, whatever type it was read as."""
    cells = ids.column.cells
    in_workbook = table.source is not None and table.source.sheet is not None
    return bool(pa.types.is_floating(cells.type)) or (
        in_workbook and (is_number(cells) or ids.column.typed is not None)
    )


def _suspect_zeros(ids: IdColumn) -> Bools:
    """One or two IDs may end in zeros by chance."""
    cut = _cut_to_zeros(ids)
    return cut if np.count_nonzero(cut) > 2 else _none(ids)


def _stray_dates(ids: IdColumn) -> Bools:
    texts = ids.spellings.texts
    data = all_bytes(texts)
    if b"-" not in data and b"/" not in data:
        return _none(ids)
    dates = flags(pc.match_substring_regex(texts, f"^(?:{_DATE})$", ignore_case=True))
    return dates if np.count_nonzero(dates) < _MOST_DATE_SHARE * ids.count else _none(ids)
