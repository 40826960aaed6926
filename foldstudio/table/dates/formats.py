"""Reads times by a strptime format that the user gave."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.durations import Moments
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.arrow import matches, trimmed
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import cells_of_kind, spread_cells
from foldstudio.table.cells.spellings import spellings_of, where_spelled
from foldstudio.table.dataset import Times
from foldstudio.table.dates.calendar import ranked
from foldstudio.table.dates.codes.digits import fullest_reading, is_digit_format, weeks
from foldstudio.table.dates.column import among_all
from foldstudio.table.dates.parsing import CENTURY_TURN
from foldstudio.table.table import Column, Table

# Parsing holds the interpreter's lock, which the window needs back in between.
_TEXTS_AT_ONCE = 5000
_ANOTHER = Remedy("Give another format", "time_format")


def read_by_format(table: Table, column: Column, time_format: str) -> Times:
    """Raise InputError, naming the rows, unless every cell that is not missing fits the format."""
    spellings = spellings_of(table, column)
    present = ~missing_texts(spellings.texts, table.settings)
    texts = trimmed(spellings.texts.filter(present))
    if has_lost_zeros(column, texts, time_format):
        raise InputError(
            f"{quoted(column.name)} is stored as numbers, in which 2021.1 and 2021.10 are the same, so the format "
            f"{quoted(time_format)} cannot tell them apart. Store the column as text."
        )
    moments = parse(texts, time_format)
    if (faults := among_all(present, np.isnat(moments))).any():
        raise InputError(
            f"{quoted(column.name)} has {where_spelled(table, spellings, faults)}, which the format "
            f"{quoted(time_format)} does not fit. Correct those cells, or name them as missing values.",
            _ANOTHER,
        )
    fields, years = set(_fields(time_format)), moments.astype("M8[Y]").astype(np.int64) + 1970
    if fields <= set("Yy"):
        values = pa.array(years, pa.float64())
    elif _is_week(time_format):
        values = weeks(years, (moments - moments.astype("M8[Y]")) // np.timedelta64(1, "D"))
    else:
        values = pa.array(moments)
    return ranked(column.name, spellings.per_row(present, values), months=int(fields <= set("YymbB")))


def has_lost_zeros(column: Column, texts: pa.Array, time_format: str) -> bool:
    """Say whether the format ends in a count after a point, which a number cannot hold: day 10 is then day 1."""
    has_numbers = not is_text(spread_cells(column)) or cells_of_kind(column, "number") is not None
    return has_numbers and bool(re.search(r"\.%[jmdVWU]$", time_format)) and not matches(texts, r".*\.0\d+").any()


def parse(texts: pa.Array, time_format: str) -> Moments:
    """Return each text's moment, or NaT. A week without a weekday comes back as that day of its year."""
    if _is_week(time_format) and not is_digit_format(time_format):
        # strptime takes %V only with a weekday and a year of four digits.
        texts = pc.replace_substring_regex(texts, r"^\D*(\d+)\D+(\d+)\D*$", r"\1.\2")
        time_format = ".".join(re.findall("%.", time_format))
    if is_digit_format(time_format):
        return np.rint(fullest_reading(texts, time_format).days * 86400).astype("M8[s]").astype("M8[us]")

    import pandas as pd

    fields = _fields(time_format)
    if {"W", "U"} & set(fields) and not set("aAuwdj") & set(fields):
        # Without a weekday strptime would ignore the week.
        texts = pc.replace_substring_regex(texts, "$", " 1" if "W" in fields else " 0")
        time_format += " %w"
    # The second year of a financial year, as in 98/99, only has to be digits.
    time_format = re.sub(r"(%[Yy]\W?)%[Yy]$", r"\1%f", time_format)
    moments = np.empty(len(texts), "M8[us]")
    for start in range(0, len(texts), _TEXTS_AT_ONCE):
        report_progress("Reading dates", start / len(texts))
        rows = slice(start, start + _TEXTS_AT_ONCE)
        try:
            read = pd.to_datetime(texts[rows].to_pylist(), format=time_format, errors="coerce", utc=True)
        except (ValueError, re.error) as error:
            why = "it names a part twice." if isinstance(error, re.error) else error
            raise InputError(f"{quoted(time_format)} is no format for times: {why}", _ANOTHER) from None
        if "y" in fields and "Y" not in fields:
            read = read.where(read.year < 2000 + CENTURY_TURN, read - pd.DateOffset(years=100))
        moments[rows] = read.tz_localize(None).to_numpy()
    if "j" in fields:
        # strptime carries day 366 of a common year into the next.
        moments[matches(texts, ".*366.*") & (moments.astype("M8[D]") == moments.astype("M8[Y]"))] = np.datetime64("NaT")
    return moments


def _fields(time_format: str) -> list[str]:
    return re.findall("%(.)", time_format)


def _is_week(time_format: str) -> bool:
    return set(_fields(time_format)) - set("GYy") == {"V"}
