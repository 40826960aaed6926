"""Reads a column of dates or plain numbers as an order in time."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.arrow import matches, one_array, trimmed
from foldstudio.table.cells.as_text import cell_text, is_date
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import spread_cells
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.dataset import Times
from foldstudio.table.dates.codes.read import read_time_codes
from foldstudio.table.dates.column import read_dates, swapped_date_findings
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.profile import column_kind
from foldstudio.table.table import Column, Table

# A column that is mostly not dates is searched for its faulty rows only if that is quick.
_MOST_TEXTS_TRIED = 10_000
_PLAIN = Remedy("They are plain numbers", "date_order", "numbers")


def read_times(table: Table, name: str) -> Times:
    """Rank a column's times, and remember the result on its table."""
    column = table.column(name)
    return table.remember(("times", column.name), lambda: _read(table, column))


def _read(table: Table, column: Column) -> Times:
    report_progress(f"Reading the times in {column.name}")
    cells = spread_cells(column)
    if is_date(cells) or pa.types.is_duration(cells.type) or pa.types.is_time(cells.type):
        return _ranked(column.name, one_array(cells))
    is_plain = table.settings.date_order == _PLAIN.value and column_kind(table, column.name) == "number"
    coded = None if is_plain else read_time_codes(table, column)
    if isinstance(coded, pa.Array):
        return _ranked(column.name, coded)
    kind = column_kind(table, column.name)
    if kind == "number":
        numbers = read_numbers(table, column.name)
        # Adding 0 makes -0 the same time as 0.
        values = pa.array(numbers.values + 0.0, mask=np.isnan(numbers.values))
        doubt = InputError(coded.message, *coded.remedies, _PLAIN) if coded else None
        return replace(_ranked(column.name, values, numbers.findings), doubt=doubt)
    if kind == "text" and len(spellings_of(table, column).texts) > _MOST_TEXTS_TRIED:
        raise InputError(f"{quoted(column.name)} holds neither dates nor numbers. Choose another column for the time.")
    moments = read_dates(table, column)
    swapped = swapped_date_findings(table, column, moments)
    doubt = InputError(swapped[0].message) if swapped else _days_without_a_year(table, column)
    return replace(_ranked(column.name, moments, swapped), doubt=doubt)


def _days_without_a_year(table: Table, column: Column) -> InputError | None:
    """Mar-20 is a month of 2020, unless such numbers run from the start of a month to its end."""
    texts = spellings_of(table, column).texts
    texts = trimmed(texts.filter(~missing_texts(texts, table.settings)))
    if not (len(texts) and matches(texts, r"\pL+\.?[-/ ]?[0-3]\d").all()):
        return None
    numbers = pc.utf8_slice_codeunits(texts, -2).cast(pa.int64()).to_numpy()
    if not (1 <= numbers.min() <= 7 and 28 <= numbers.max() <= 31):
        return None
    return InputError(
        f"In {quoted(column.name)}, the number in {texts[0]} could be a day or a year. Write the dates with a year "
        "of four digits."
    )


def _ranked(name: str, values: pa.Array, findings: tuple[Finding, ...] = ()) -> Times:
    encoded = pc.dictionary_encode(values)
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    ranks = np.full(len(order) + 1, -1, np.int32)
    ranks[order] = np.arange(len(order))
    distinct = encoded.dictionary.take(order)

    def label(rank: int) -> str:
        return str(cell_text(distinct.slice(rank, 1))[0].as_py())

    return Times(name, ranks[encoded.indices.fill_null(-1).to_numpy()], len(order), label, distinct, findings)
