"""Reads codes for days, such as 20210325, 250321 or 2021.84."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.cells.selection import cells_of_kind, spread_cells
from foldstudio.table.dates.codes.common import (
    IN_FULL,
    MONTHS,
    MOST_YEARS,
    MOSTLY,
    PERIOD,
    YEAR,
    TimeCodes,
    day_numbers,
    full_year,
    same_order,
)
from foldstudio.table.dates.column import read_dates, starts_with_year
from foldstudio.table.dates.parsing import ORDERS

_MOST_DAYS = 366


def long_days(codes: TimeCodes) -> pa.Array | InputError | None:
    """Read 20210325, 25032021 and 3252021. Doubt the last two among slips, or with a clock time after them."""
    (number,) = codes.fields(r"(?P<number>\d{1,14})")
    for clock in (1, 10**4, 10**6):
        day = number // clock
        year, first, second = day % 10**4, day // 10**6, day // 10**4 % 100
        is_year_first = not np.isnan(day_numbers(day // 10**4, day // 100 % 100, day % 100)).any()
        days = min(
            day_numbers(year, second, first), day_numbers(year, first, second), key=lambda one: np.isnan(one).sum()
        )
        fits = ~np.isnan(days)
        if clock == 1 and (is_year_first or fits.all()):
            return read_dates(codes.table, codes.column).take(codes.first_rows)
        if not is_year_first and fits.mean() >= MOSTLY and not same_order(number[fits], days[fits]):
            return codes.doubt(f"They look like days and clock times. {IN_FULL}") if fits.all() else codes.strays(fits)
    return None


def garbled_days(codes: TimeCodes) -> InputError | None:
    """Doubt days that lost the zeros inside them, since 1112021 has two readings, and days between year and month."""
    year, rest = codes.fields(rf"(?P<year>{YEAR})(?P<rest>\d{{1,4}})")
    lengths = pc.utf8_length(codes.texts).to_numpy()
    if year.all() and lengths.min() == 5:
        # 20217 to 2021365 number the days of a year, and sort wrongly only beside another year.
        is_garbled = not same_order(year * 10 ** (lengths - 4) + rest, year * 1e4 + rest)
    elif year.all():
        is_garbled = bool(np.ptp(lengths)) or (
            lengths[0] == 8 and not np.isnan(day_numbers(year, rest % 100, rest // 100)).any()
        )
    else:
        is_garbled = bool(lengths.max() > 6 and matches(codes.texts, rf"\d{{2,4}}{YEAR}").all())
    return codes.doubt(f"They look like days, but not in any usual form. {IN_FULL}") if is_garbled else None


def days_after_a_point(codes: TimeCodes) -> pa.Array | InputError | None:
    """Read 2021.7 to 2021.365 as a year and the number of its day, where decimal years would sort differently.

    Decimals of different lengths do not end in 0, so a value such as 2021.70 shows that these are days.
    """
    year, day = codes.fields(rf"(?P<year>{YEAR})[.,](?P<day>[1-9]\d{{0,2}})")
    ones = np.ones_like(year)
    days = day_numbers(year, ones, ones) + day - 1
    fits = days < day_numbers(year + 1, ones, ones)
    if fits.mean() < MOSTLY or not _decimals_would_mislead(year[fits], day[fits]):
        return None
    has_last_zero = (day[fits] % 10 == 0).any()
    if not fits.all():
        # 2021.05 or a bare 2021 shows that the others are decimals too, unless they run from 2021.70 to 2021.365.
        is_decimal = matches(codes.texts, rf"{YEAR}(?:[.,]\d+)?")[~fits].any()
        return None if is_decimal and not (has_last_zero and day[fits].max() > 99) else codes.strays(fits)
    # Stored as a number, 2021.1 may have been day 1, 10 or 100, and no setting can tell which.
    column = codes.column
    has_numbers = not is_text(spread_cells(column)) or cells_of_kind(column, "number") is not None
    is_lost = has_numbers and day.min() * 10 <= _MOST_DAYS
    if not is_lost and (has_last_zero or codes.table.settings.date_order == "ymd"):
        return pa.array(days.astype(np.int32), pa.date32())
    problem = (
        "They could be years with the number of a day, or decimal years among which 2021.365 comes before 2021.7. "
        "A spreadsheet also turns day 70, 2021.70, into 2021.7."
    )
    if is_lost:
        return codes.doubt(f"{problem} {IN_FULL}")
    return codes.doubt(f"{problem} If they are days and have lost no zero, say that the year comes first.", "ymd")


def _decimals_would_mislead(year: Ints, day: Ints) -> bool:
    """Say whether these days sort otherwise as decimals, and are not just twelfths of a year such as .25 or .333."""
    scale = np.select([day < 10, day < 100], [10, 100], 1000)
    thousandths = day * (1000 // scale)
    # A twelfth is rounded to two digits or more, since any one digit lies near some twelfth.
    from_twelfth = np.abs(day / scale - np.round(day / scale * MONTHS) / MONTHS)
    if (from_twelfth < 0.5 / np.maximum(scale, 100)).all():
        return False
    by_day = np.unique(year * 1000 + day, return_index=True)[1]
    return bool((np.diff((year * 1000 + thousandths)[by_day]) <= 0).any())


def six_digit_days(codes: TimeCodes) -> pa.Array | InputError | None:
    """Read 250321 by the order that the user gave, and ask for it if any likely order differs from the numbers'."""
    (number,) = codes.fields(r"(?P<number>\d{3,6})")
    pairs = (number // 10**4, number // 100 % 100, number % 100)
    has_six = matches(codes.texts, r"\d{6}").any()
    readings, nearly = {}, []
    for order in ORDERS:
        year, month, day = (pairs[order.index(part)] for part in "ymd")
        days = day_numbers(full_year(year), month, day)
        fits = ~np.isnan(days) & ((number >= 10**4) | has_six)
        is_compact = fits.mean() >= MOSTLY and np.ptp(days[fits]) < MOST_YEARS * 365
        if fits.all() and (has_six or is_compact):
            readings[order] = days
        elif is_compact and has_six and not same_order(number[fits], days[fits]):
            nearly.append(fits)
    given = codes.table.settings.date_order
    if matches(codes.texts, YEAR + PERIOD).all():
        # 201112 is a month unless the column is more compact as days.
        span = np.ptp(number // 100) * 365 + 365
        readings = {order: days for order, days in readings.items() if order != "ymd" and np.ptp(days) + 365 < span}
        nearly = []
    if given in readings:
        return pa.array(readings[given].astype(np.int32), pa.date32())
    if not readings:
        return codes.strays(max(nearly, key=np.count_nonzero)) if nearly else None
    if given and has_six:
        return codes.doubt("They are not all dates in the order that was given. Say what the order is.", *readings)
    if starts_with_year(readings):
        return pa.array(readings["ymd"].astype(np.int32), pa.date32())
    if all(same_order(number, days) for days in readings.values()):
        return None
    return codes.doubt("They look like days, and do not sort as numbers do. Say what their order is.", *readings)
