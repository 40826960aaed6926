"""A column of dates or plain numbers, read as an order in time."""

from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.table.arrow import matches, one_array
from foldstudio.table.cell_text import cell_text, is_date
from foldstudio.table.column_cells import sample_cells, spread_cells
from foldstudio.table.dataset import Times
from foldstudio.table.date_text import looks_like_dates
from foldstudio.table.dates import read_dates, swapped_date_findings
from foldstudio.table.missing import missing_texts
from foldstudio.table.numbers import read_numbers
from foldstudio.table.profile import column_kind
from foldstudio.table.spellings import Spellings, spellings_of
from foldstudio.table.table import Column, Table
from foldstudio.table.tidy_text import trimmed

# 03.2020 and 04032020 pass for numbers, and would then sort by month or by day.
_DATE_IN_DIGITS = r"\d\d?\.(?:19|20)\d\d|\d{3,4}(?:19|20)\d\d|(?:19|20)\d{6}"
_YEAR_AND_MONTH = r"(?:19|20)\d\d[.,](?:[1-9]|1[0-2])"
# A column that is mostly not dates is searched for its faulty rows only if that is quick.
_MOST_TEXTS_TRIED = 10_000


def read_times(table: Table, name: str) -> Times:
    column = table.column(name)
    return table.remember(("times", column.name), lambda: _read(table, column))


def _read(table: Table, column: Column) -> Times:
    report_progress(f"Reading the times in {column.name}")
    cells = spread_cells(column)
    if is_date(cells) or pa.types.is_duration(cells.type) or pa.types.is_time(cells.type):
        return _ranked(column.name, one_array(cells))
    kind = column_kind(table, column.name)
    if kind == "number" and (months := _months_after_years(table, column)) is not None:
        return _ranked(column.name, months)
    if kind == "number" and not _holds_dates_in_digits(table, column):
        numbers = read_numbers(table, column.name)
        # Adding 0 makes -0 the same time as 0.
        return _ranked(column.name, pa.array(numbers.values + 0.0, mask=np.isnan(numbers.values)), numbers.findings)
    if kind == "text" and len(spellings_of(table, column).texts) > _MOST_TEXTS_TRIED:
        raise InputError(f"{quoted(column.name)} holds neither dates nor numbers. Choose another column for the time.")
    moments = read_dates(table, column)
    return _ranked(column.name, moments, swapped_date_findings(table, column, moments))


def _holds_dates_in_digits(table: Table, column: Column) -> bool:
    texts = Spellings.of(sample_cells(column.cells)).texts
    texts = texts.filter(~missing_texts(texts, table.settings))
    return bool(len(texts) and matches(texts, _DATE_IN_DIGITS).all() and looks_like_dates(texts).all())


def _months_after_years(table: Table, column: Column) -> pa.Array | None:
    """As numbers, 2020.11 would come before 2020.2. None where that cannot happen or these are no months."""
    sample = Spellings.of(sample_cells(column.cells)).texts
    if not (matches(trimmed(sample), _YEAR_AND_MONTH) | missing_texts(sample, table.settings)).all():
        return None
    spellings = spellings_of(table, column)
    texts, missing = trimmed(spellings.texts), missing_texts(spellings.texts, table.settings)
    if not (matches(texts, _YEAR_AND_MONTH) | missing).all():
        return None
    if not (matches(texts, r"\d+[.,]\d").any() and matches(texts, r"\d+[.,]\d\d").any()):
        return None
    if not matches(texts, r"\d+[.,]10").any():
        raise InputError(
            f"{quoted(column.name)} could hold years with months, or decimal numbers among which 2020.11 comes before "
            "2020.2. A spreadsheet also turns October's 2020.10 into 2020.1. Write months as 2020-11."
        )
    months = [
        None if is_missing else date(int(text[:4]), int(text[5:]), 1)
        for text, is_missing in zip(texts.to_pylist(), missing, strict=True)
    ]
    return pa.array(months, pa.date32()).take(spellings.codes)


def _ranked(name: str, values: pa.Array, findings: tuple[Finding, ...] = ()) -> Times:
    encoded = pc.dictionary_encode(values)
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    ranks = np.full(len(order) + 1, -1, np.int32)
    ranks[order] = np.arange(len(order))
    distinct = encoded.dictionary.take(order)

    def label(rank: int) -> str:
        return str(cell_text(distinct.slice(rank, 1))[0].as_py())

    return Times(name, ranks[encoded.indices.fill_null(-1).to_numpy()], len(order), label, findings)
