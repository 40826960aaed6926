"""Reads a column of time codes if its sensible readings agree and one is common, and otherwise asks."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, dense_ranks
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.arrow import casefolded, matches
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings, spellings_of, where_spelled
from foldstudio.table.dates.codes.digits import Reading, read_digits, weeks
from foldstudio.table.dates.codes.marked import MARKED, marked_periods
from foldstudio.table.dates.codes.readings import MOSTLY, sensible_readings
from foldstudio.table.dates.column import CHOOSE_FORMAT, among_all, order_remedies, read_dates
from foldstudio.table.dates.formats import has_lost_zeros
from foldstudio.table.table import Column, Table

_NUMBER = r"\d{1,14}|\d{1,4}[.,]\d{1,4}"
_LONG_DAYS = ("%Y%m%d", "%d%m%Y", "%m%d%Y")
# The formats that the setting `date_order` chooses among.
_ORDERS = {one: one[1::2].lower() for one in (*_LONG_DAYS, "%d%m%y", "%m%d%y", "%y%m%d")}
_FIELD_NAMES = {"Y": "year", "y": "year", "m": "month", "V": "week", "d": "day", "j": "day of the year", "H": "time"}
_IN_FULL = "write them as 2021-03-25, 2021-03 or 2021-W12"


def read_time_codes(table: Table, column: Column) -> pa.Array | InputError | None:
    """Return a sortable time per row, an error to raise if the order is in doubt, or None if these are no codes."""
    if (codes := _codes_of(table, column)) is None:
        return None
    times = marked_periods(codes.texts) or _of_digits(codes)
    return codes.spellings.per_row(codes.present, times) if isinstance(times, pa.Array) else times


def formats_offered(table: Table, column: Column) -> tuple[Remedy, ...]:
    """Offer the ways to put codes on the calendar, which was not asked if all of them sort as numbers do."""
    codes = _codes_of(table, column)
    whole = [one for one in sensible_readings(codes.texts, _numbers(codes)) if one.fits.all()] if codes else []
    return _question(codes, whole).remedies if codes and whole else ()


@dataclass(frozen=True, eq=False)
class _Codes:
    table: Table
    column: Column
    spellings: Spellings
    # Which of the spellings are not missing, and their tidied texts.
    present: Bools
    texts: pa.Array


def _codes_of(table: Table, column: Column) -> _Codes | None:
    sample = Spellings.of(sample_cells(column.cells)).texts
    sample = _tidied(sample.filter(~missing_texts(sample, table.settings)))
    if len(sample) and matches(sample, f"{_NUMBER}|{MARKED}").mean() < MOSTLY:
        return None
    spellings = spellings_of(table, column)
    present = ~missing_texts(spellings.texts, table.settings)
    if not present.any():
        return None
    return _Codes(table, column, spellings, present, _tidied(spellings.texts.filter(present)))


def _tidied(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(casefolded(texts), r"^(\d+)\.0$", r"\1")


def _numbers(codes: _Codes) -> Floats:
    digits = pc.if_else(matches(codes.texts, _NUMBER), pc.replace_substring(codes.texts, ",", "."), None)
    return np.asarray(digits.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _of_digits(codes: _Codes) -> pa.Array | InputError | None:
    numbers = _numbers(codes)
    readings = sensible_readings(codes.texts, numbers)
    whole = [one for one in readings if one.fits.all()]
    if said := _as_said(codes, whole):
        return _times(codes, said)
    sort_as_numbers = all(_same_order(numbers[one.fits], one.days[one.fits]) for one in readings)
    if not whole:
        return None if sort_as_numbers else _strays(codes, readings[0])
    common = [one for one in whole if _is_common(codes, one)]
    # The reader of dates asks for the order of day and month itself, and takes it from the settings.
    rivals = [one for one in whole if not (one.is_padded and one.time_format in _LONG_DAYS)]
    if common and all(_same_order(common[0].days, one.days) for one in rivals):
        # 202103 is placed on the calendar as a number, as the year 2021 is.
        is_number = common[0].is_padded and common[0].period is not None and common[0].time_format.startswith("%Y")
        return None if is_number and sort_as_numbers else _times(codes, common[0])
    return None if sort_as_numbers else _question(codes, whole)


def _as_said(codes: _Codes, sensible: list[Reading]) -> Reading | None:
    """Read days in the order that the user gave, which may be meant for another column than one such as 201112."""
    others = "".join(one.time_format for one in sensible)
    for time_format in (one for one, order in _ORDERS.items() if order == codes.table.settings.date_order):
        is_meant = time_format in others or (matches(codes.texts, r"\d{6}").any() and "Y" not in others)
        if is_meant and _has_day_length(codes) and (reading := read_digits(codes.texts, time_format, True)).fits.all():
            return reading
    return None


def _is_common(codes: _Codes, reading: Reading) -> bool:
    """Say whether the format is so usual, and so hard to fit by chance, that it is taken without a question."""
    time_format = reading.time_format
    if time_format in ("%Y.%m", "%Y.%V"):
        # Only 2021.10 beside 2021.9 shows that these are no decimals, and that no spreadsheet has cut it to 2021.1.
        return not reading.is_padded and bool(matches(codes.texts, ".*0").any())
    if time_format == "%y%m%d":
        return reading.is_padded and _has_day_length(codes) and not codes.table.settings.date_order
    if reading.period is None:
        return reading.is_padded and time_format in _LONG_DAYS
    return "Y" in time_format and bool(reading.period.all())


def _has_day_length(codes: _Codes) -> bool:
    return bool(matches(codes.texts, r"\d{5,8}").any())


def _same_order(first: Floats, second: Floats) -> bool:
    return np.array_equal(dense_ranks(first), dense_ranks(second))


def _times(codes: _Codes, reading: Reading) -> pa.Array:
    if reading.time_format in _LONG_DAYS:
        first_rows = np.unique(codes.spellings.codes, return_index=True)[1][codes.present]
        return read_dates(codes.table, codes.column).take(first_rows)
    if reading.period is not None and "V" in reading.time_format:
        return weeks(reading.year, reading.period)
    return pa.array(reading.days.astype(np.int32), pa.date32())


def _strays(codes: _Codes, reading: Reading) -> InputError:
    where = where_spelled(codes.table, codes.spellings, among_all(codes.present, ~reading.fits))
    return InputError(
        f"{quoted(codes.column.name)} looks like dates written as digits, which do not sort as numbers do, but no one "
        f"reading also fits {where}. Correct those cells, name them as missing values, or {_IN_FULL}."
    )


def _question(codes: _Codes, readings: list[Reading]) -> InputError:
    formats = dict.fromkeys(one.time_format for one in readings if one.is_certain)
    usable = [one for one in formats if not has_lost_zeros(codes.column, codes.texts, one)]
    example = codes.spellings.commonest(codes.present, 1)[0].strip()
    return InputError(
        f"{quoted(codes.column.name)} holds codes such as {example}. They look like times, which may not sort as "
        f"numbers do. Say what their order is, or {_IN_FULL}.",
        *([_answer(one) for one in usable] or [CHOOSE_FORMAT]),
    )


def _answer(time_format: str) -> Remedy:
    if time_format in _ORDERS:
        return order_remedies((_ORDERS[time_format],))[0]
    fields = dict.fromkeys(_FIELD_NAMES[field] for field in time_format if field in _FIELD_NAMES)
    return Remedy(f"They are {', '.join(fields)}", "time_format", time_format)
