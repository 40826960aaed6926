"""Tries each reader of time codes on a column, and takes the first answer."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.table.cells.arrow import casefolded, matches
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings, spellings_of
from foldstudio.table.dates.codes import days, periods
from foldstudio.table.dates.codes.common import (
    MARK,
    MOSTLY,
    PERIOD,
    YEAR,
    TimeCodes,
)
from foldstudio.table.table import Column, Table

# Any other column is spared the readers, which take seconds over a million different amounts.
_CODE = "|".join(
    (
        rf"(?:\d{{1,6}}|\d{{3,4}}{YEAR}(?:\d{{4}}|\d{{6}})?|{YEAR}\d{{3,4}})(?:\.0)?",
        rf"\d{{1,4}}[.,]{PERIOD}|\d\d?[.,](?:\d\d|(?:19|20)\d\d?)|{YEAR}[.,]\d{{2,3}}",
        rf"{YEAR}(?:{MARK}|[-_ ]?m)\d\d?|(?:w|wk|cw|kw)? ?\d\d?[-/_ ]{YEAR}",
    )
)
_READERS: tuple[Callable[[TimeCodes], pa.Array | InputError | None], ...] = (
    periods.marked_periods,
    periods.years_across_2000,
    periods.days_before_a_point,
    periods.periods_after_a_point,
    days.days_after_a_point,
    periods.periods_before_a_point,
    periods.periods_beside_a_year,
    days.six_digit_days,
    periods.four_digit_periods,
    days.long_days,
    days.garbled_days,
)


def read_time_codes(table: Table, column: Column) -> pa.Array | InputError | None:
    """Return a sortable time per row, an error to raise if the order is in doubt, or None if these are no codes."""
    sample = Spellings.of(sample_cells(column.cells)).texts
    sample = casefolded(sample.filter(~missing_texts(sample, table.settings)))
    if len(sample) and matches(sample, _CODE).mean() < MOSTLY:
        return None
    spellings = spellings_of(table, column)
    present = ~missing_texts(spellings.texts, table.settings)
    if not present.any():
        return None
    texts = pc.replace_substring_regex(casefolded(spellings.texts.filter(present)), r"^(\d{3,})\.0$", r"\1")
    codes = TimeCodes(table, column, spellings, present, texts)
    for read in _READERS:
        times = read(codes)
        if isinstance(times, InputError):
            return times
        if times is not None:
            return spellings.per_row(present, times)
    return None
