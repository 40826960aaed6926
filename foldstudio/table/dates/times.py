"""Reads a column of dates or plain numbers as an order in time."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.arrow import about_unknown_zone, matches, one_array, trimmed
from foldstudio.table.cells.as_text import is_date
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import spread_cells
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.dataset import Times
from foldstudio.table.dates.calendar import ranked, with_spacing
from foldstudio.table.dates.codes.read import read_time_codes
from foldstudio.table.dates.column import CHOOSE_FORMAT, read_dates, swapped_date_findings
from foldstudio.table.dates.formats import read_by_format
from foldstudio.table.dates.parts import joined_times
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.table import Column, Table

# A column that is mostly not dates is searched for its faulty rows only if that is quick.
_MOST_TEXTS_TRIED = 10_000
_PLAIN = Remedy("They are plain numbers", "date_order", "numbers")


def read_times(table: Table, name: str) -> Times:
    """Rank a column's times, and remember the result on its table. Cells stored as dates need no format."""
    column = table.column(name)
    return table.remember(("times", column.name), lambda: _read(table, column, table.time_formats.get(column.name)))


def _read(table: Table, column: Column, time_format: str | None) -> Times:
    report_progress(f"Reading the times in {column.name}")
    times = (_of_parts if table.pieces(column) else _of_one_file)(table, column, time_format)
    if times.calendar is None:
        return times
    # Two dates say less about their periods than "2021Q1" does.
    are_periods = (times.calendar.after >= np.timedelta64(1, "D")).all()
    return replace(times, calendar=with_spacing(times.calendar, fewest=3 if are_periods else 2))


def _of_parts(table: Table, column: Column, time_format: str | None) -> Times:
    """Read each part by itself, unless all hold one kind of code, which a part with few times would not show."""
    pieces = [(part, own) for part, own in table.pieces(column) if len(_texts(part.table, own))]
    if not pieces:
        return ranked(column.name, pa.nulls(len(table), pa.float64()))
    forms = {re.sub(r"\d+", "0", _texts(part.table, own)[0].as_py().lower()) for part, own in pieces}
    if _is_said_plain(table, column) and not time_format:
        return _of_one_file(table, column, None)
    coded = None if time_format else read_time_codes(table, column)
    if isinstance(coded, pa.Array) and len(forms) == 1:
        return ranked(column.name, coded)
    by_part = {}
    for part, own in pieces:
        with part.naming_faults():
            by_part[part] = _of_one_file(part.table, own, time_format)
    times = joined_times(table, column.name, by_part)
    if not isinstance(coded, InputError) or times.calendar:
        return times
    # A question about the whole column offers an answer that fits every part.
    is_better = not times.doubt or (len(forms) == 1 and coded.remedies)
    return replace(times, doubt=InputError(coded.message, *coded.remedies, _PLAIN)) if is_better else times


def _of_one_file(table: Table, column: Column, time_format: str | None) -> Times:
    cells = spread_cells(column)
    if is_date(cells) or pa.types.is_duration(cells.type) or pa.types.is_time(cells.type):
        if table.settings.missing:
            spellings = spellings_of(table, column)
            cells = pc.if_else(missing_texts(spellings.texts, table.settings)[spellings.codes], None, cells)
        times = ranked(column.name, one_array(cells))
        if not column.unknown_zone:
            return times
        message = about_unknown_zone(column.name, column.unknown_zone, "its times cannot be placed on days")
        return replace(times, doubt=InputError(message))
    if time_format:
        return read_by_format(table, column, time_format)
    coded = None if _is_said_plain(table, column) else read_time_codes(table, column)
    if isinstance(coded, pa.Array):
        return ranked(column.name, coded)
    kind = contents_of(table, column.name)
    if kind == "number":
        numbers = read_numbers(table, column.name)
        # Adding 0 makes -0 the same time as 0.
        values = pa.array(numbers.values + 0.0, mask=np.isnan(numbers.values))
        doubt = InputError(coded.message, *coded.remedies, _PLAIN) if coded else None
        return replace(ranked(column.name, values), findings=numbers.findings, doubt=doubt)
    if kind == "text" and len(spellings_of(table, column).texts) > _MOST_TEXTS_TRIED:
        raise InputError(
            f"{quoted(column.name)} holds neither dates nor numbers. Choose another column for the time.", CHOOSE_FORMAT
        )
    moments = read_dates(table, column)
    swapped = swapped_date_findings(table, column, moments)
    doubt = InputError(swapped[0].message) if swapped else _days_without_a_year(table, column)
    return replace(ranked(column.name, moments, _months_written(table, column)), findings=swapped, doubt=doubt)


def _is_said_plain(table: Table, column: Column) -> bool:
    is_said = table.settings.date_order == _PLAIN.value or table.kinds.get(column.name) == "number"
    return is_said and contents_of(table, column.name) == "number"


def _texts(table: Table, column: Column) -> pa.Array:
    texts = spellings_of(table, column).texts
    return trimmed(texts.filter(~missing_texts(texts, table.settings)))


def _months_written(table: Table, column: Column) -> Ints:
    """Give 3 for each row that names a quarter, 1 for one that names a month, and otherwise 0."""
    spellings = spellings_of(table, column)
    texts = trimmed(spellings.texts)
    is_quarter = matches(texts, r".*[qQ][1-4].*")
    is_month = matches(texts, r"\d+[-/.,' 年]+\d+月?|\pL+\W*\d+|\d+\W*\pL+")
    return np.select([is_quarter, is_month], [3, 1])[spellings.codes]


def _days_without_a_year(table: Table, column: Column) -> InputError | None:
    """Mar-20 is a month of 2020, unless such numbers run from the start of a month to its end."""
    texts = _texts(table, column)
    if not (len(texts) and matches(texts, r"\pL+\.?[-/ ]?[0-3]\d").all()):
        return None
    numbers = pc.utf8_slice_codeunits(texts, -2).cast(pa.int64()).to_numpy()
    if not (1 <= numbers.min() <= 7 and 28 <= numbers.max() <= 31):
        return None
    return InputError(
        f"In {quoted(column.name)}, the number in {texts[0]} could be a day or a year. Write the dates with a year "
        "of four digits, or give their format.",
        CHOOSE_FORMAT,
    )
