"""Reads codes for days, such as 20210325 or 250321."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.table.cells.arrow import matches
from foldstudio.table.dates.codes.common import (
    IN_FULL,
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
    year, rest = codes.fields(rf"(?P<year>{YEAR})(?P<rest>\d{{2,4}})")
    lengths = pc.utf8_length(codes.texts).to_numpy()
    if year.all():
        is_garbled = np.ptp(lengths) > 0 or (
            lengths[0] == 8 and not np.isnan(day_numbers(year, rest % 100, rest // 100)).any()
        )
    else:
        is_garbled = lengths.max() > 6 and matches(codes.texts, rf"\d{{2,4}}{YEAR}").all()
    return codes.doubt(f"They look like days, but not in any usual form. {IN_FULL}") if is_garbled else None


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
