"""Settles whether 1,234 is a little over one or over a thousand."""

import numpy as np
import pyarrow.compute as pc

from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.table import Column, Table

_MOST_COLUMNS_ASKED = 100
_LEAST_NUMBER_SHARE = 0.9


def decimal_mark(table: Table) -> str | None:
    """Return the mark that the user gave or that the table's text shows, or None if it shows neither or both."""
    return table.settings.decimal or table.remember("decimal mark", lambda: _shown_by_columns(table))


def mark_from_context(table: Table, numbers: NumberTexts) -> str | None:
    """Take the mark from the other columns, or else the separator, where a column's own texts leave it open."""
    doubtful = numbers.bare.filter(numbers.two_ways)
    has_commas = pc.any(pc.match_substring(doubtful, ",")).as_py()
    has_points = pc.any(pc.match_substring(doubtful, ".")).as_py()
    if has_commas and has_points:
        return decimal_mark(table)
    delimiter = table.source.delimiter if table.source else None
    if delimiter == "," and has_points:
        return None if decimal_mark(table) == "," else "."
    if shown := decimal_mark(table):
        return shown
    # Among figures to three decimals there is no bare 950, but there is among thousands.
    all_marked = not matches(numbers.bare, r"[-+]?[1-9]\d{0,2}").any()
    if has_points:
        return "." if all_marked and delimiter != ";" else None
    if delimiter == ",":
        return None if matches(numbers.bare, r"[-+]?[1-9]\d{3,}").any() else "."
    return "," if all_marked and delimiter == ";" else None


def _shown_by_columns(table: Table) -> str | None:
    asked = range(min(len(table.names), _MOST_COLUMNS_ASKED))
    marks = {mark for position in asked for mark in _marks_shown(table, table.columns[position])}
    return marks.pop() if len(marks) == 1 else None


def _marks_shown(table: Table, column: Column) -> frozenset[str]:
    # The text of a typed number has a point whatever its author types.
    if not is_text(column.cells) or column.typed is not None:
        return frozenset()
    texts = Spellings.of(sample_cells(column.cells)).texts
    numbers = NumberTexts.of(texts)
    filled = np.count_nonzero(~missing_texts(texts, table.settings))
    is_numeric = np.count_nonzero(numbers.is_number) >= _LEAST_NUMBER_SHARE * filled
    return numbers.marks_shown if is_numeric else frozenset()
