"""Reads codes for months, weeks and financial years, such as 012021, 2021.7 or 2020/21."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.table.cells.arrow import matches
from foldstudio.table.dates.codes.common import (
    IN_FULL,
    MARK,
    MONTHS,
    MOST_YEARS,
    MOSTLY,
    PERIOD,
    WEEKS,
    YEAR,
    TimeCodes,
    day_numbers,
    full_year,
    is_year,
    same_order,
)


def marked_periods(codes: TimeCodes) -> pa.Array | None:
    """Read 2021M07, 2021-W07, 2021-45 and the financial year 2020/21, whose mark shows that they are no decimals."""
    year, month = codes.fields(rf"(?P<year>{YEAR})(?:_|[-_ ]?m)(?P<month>0?[1-9]|1[0-2])")
    if year.all():
        return _periods(year, month)
    for pattern, step in (
        (rf"(?P<year>{YEAR}){MARK}(?P<period>{PERIOD})", 1),
        (rf"(?:w|wk|cw|kw)? ?(?P<period>{PERIOD})[-/_ ](?P<year>{YEAR})", -1),
    ):
        year, period = codes.fields(pattern)[::step]
        if year.all() and len(year) > 1 and (period == (year + 1) % 100).all():
            return _joined(year, "/", period)
        # 2021-13 alone among months is a slip, which the reader of dates names.
        is_weekly = matches(codes.texts, ".*w.*").any() or len(np.unique(period[period > MONTHS])) > 1
        if year.all() and is_weekly:
            return _weeks(year, period)
    return None


def periods_after_a_point(codes: TimeCodes) -> pa.Array | InputError | None:
    """Read 2021.1 to 2021.52, among which 2021.10 is not 2021.1, and 2021.11 comes after 2021.2."""
    whole, period = codes.fields(r"(?P<whole>[1-9]\d{0,3}|0\d)[.,](?P<period>[1-9]|[1-4]\d|5[0-3])")
    fits = period > 0
    periods = set(period[fits].tolist())
    has_years = bool(is_year(whole[fits]).all())
    if fits.mean() < MOSTLY or not min(periods) < 10 <= max(periods) or periods == {5, 25}:
        return None
    if not (has_years or (9 in periods and periods & {10, 11}) or (len(periods) > 3 and max(periods) <= MONTHS)):
        return None
    if not fits.all():
        # 2021.05 or a bare 2021 shows that the others are decimals too.
        is_decimal = matches(codes.texts, rf"\d+[.,](?:0\d*|\d{{3,}}|5[4-9]|[6-9]\d)|{YEAR}").any()
        return codes.strays(fits) if has_years and not is_decimal else None
    if not periods & {10, 20, 30, 40, 50}:
        return codes.doubt(
            "They could be years with months or weeks, or decimal numbers among which 2020.11 comes before 2020.2. "
            f"A spreadsheet also turns 2020.10 into 2020.1. {IN_FULL}"
        )
    return _periods(whole, period) if has_years else _joined(whole, ".", period)


def periods_before_a_point(codes: TimeCodes) -> pa.Array | InputError | None:
    """Read 03.2020 and 45.2021. Stored as a number, the first is 3.202."""
    period, year = codes.fields(rf"(?P<period>{PERIOD})[.,](?P<year>19\d\d?|20\d\d?|2)")
    if not (year > 1000).any():
        return None
    return _all_periods(codes, year * np.select([year < 10, year < 1000], [1000, 10], 1), period)


def periods_beside_a_year(codes: TimeCodes) -> pa.Array | InputError | None:
    """Read 012021 and 12021, and 20211 among 202110."""
    year, period = codes.fields(rf"(?P<year>{YEAR})(?P<period>{PERIOD})")
    last_period, last_year = codes.fields(rf"(?P<period>{PERIOD})(?P<year>{YEAR})")
    is_short = matches(codes.texts, r"\d{5}")
    if year.all() and is_short.any() and not is_short.all() and not last_year.all():
        return _periods(year, period)
    if year.all() or len(np.unique(last_period[last_year > 0])) < 2:
        return None
    # Days that all fall on the 19th or 20th, such as 011921, pass for months of the 1920s.
    if np.ptp(last_year[last_year > 0]) > 2 * MOST_YEARS:
        return None
    return _all_periods(codes, last_year, last_period)


def _all_periods(codes: TimeCodes, year: Ints, period: Ints) -> pa.Array | InputError | None:
    fits = year > 0
    return _periods(year, period) if fits.all() else codes.strays(fits) if fits.mean() >= MOSTLY else None


def four_digit_periods(codes: TimeCodes) -> pa.Array | InputError | None:
    """Read 0321, 03.21 or 4521 by the order that the user gave, and ask for it if it matters."""
    first, second = codes.fields(r"(?P<first>\d\d?)[.,]?(?P<second>\d\d)")
    whole, tenths = codes.fields(r"(?P<whole>\d\d?)[.,](?P<tenths>\d)")
    # As numbers, 03.20 is 3.2, 03.00 is 3 and 0003 is 3 too.
    (bare,) = codes.fields(r"(?P<bare>\d\d?)")
    has_points = matches(codes.texts, ".*[.,].*").any()
    first, second = first + whole + bare * has_points, second + 10 * tenths + bare * ~has_points
    is_padded = bool(matches(codes.texts, r"0\d.*").any())
    orders = {"mdy": (second, first), "ymd": (first, second)}
    readings = {
        order: (full_year(year), period)
        for order, (year, period) in orders.items()
        if _could_be_periods(year, period, is_padded)
    }
    if all(same_order(first * 100 + second, year * 100.0 + period) for year, period in readings.values()):
        return None
    given = codes.table.settings.date_order
    if chosen := readings.get("mdy" if given == "dmy" else given or ""):
        return _periods(*chosen)
    problem = f"They look like months or weeks with a year of two digits. Say what their order is. {IN_FULL}"
    return codes.doubt(problem, *readings)


def years_across_2000(codes: TimeCodes) -> pa.Array | InputError | None:
    """Read 98, 99, 00 and 01, or the financial years 9899 and 9900, once the user says that the year comes first."""
    if not matches(codes.texts, r"\d{1,4}").all():
        return None
    (number,) = codes.fields(r"(?P<number>\d+)")
    is_financial = (number % 100 == (number // 100 + 1) % 100).all()
    short = number // 100 if is_financial else number
    years = np.unique(full_year(short))
    # A lone 99 beside 1, 2 and 3 is more often a last visit.
    if short.max() > 99 or np.count_nonzero(years < 2000) < 2 or years[-1] < 2000:
        return None
    steps = np.diff(years)
    if steps.max() > 2 or (2000 not in years and np.ptp(steps) > 0) or np.ptp(years) >= 2 * MOST_YEARS:
        return None
    if codes.table.settings.date_order:
        return pa.array(full_year(short))
    return codes.doubt("They look like years of two digits, among which 99 comes before 00. Say if they are.", "ymd")


def days_before_a_point(codes: TimeCodes) -> InputError | None:
    """Doubt 7.1 to 25.8, whose first numbers run through a month. Among decimals, some would end in 0."""
    day, month = codes.fields(r"(?P<day>[1-9]|[12]\d|3[01])[.,](?P<month>[1-9]|1[0-2])")
    if day.all() and len(day) >= 20 and day.min() <= 7 and day.max() >= 25 and not same_order(day, month * 100.0 + day):
        return codes.doubt(f"They look like days and months without a year. {IN_FULL}")
    return None


def _could_be_periods(year: Ints, period: Ints, is_padded: bool) -> bool:
    """Visits numbered 101, 102, 201 and 202 are not months of 2001 and 2002, and 110, 120 and 210 skip too far."""
    years, count = np.unique(full_year(year)), len(np.unique(period))
    if period.min() < 1 or period.max() > (WEEKS if count > 3 else MONTHS) or np.ptp(years) >= MOST_YEARS:
        return False
    is_yearly = np.diff(years).max(initial=0) <= 3
    return bool(is_padded or (is_yearly and (year.min() >= 10 or (count >= 4 and period.max() >= 10))))


def _periods(year: Ints, period: Ints) -> pa.Array:
    if period.max() > MONTHS:
        return _weeks(year, period)
    return pa.array(day_numbers(year, period, np.ones_like(year)).astype(np.int32), pa.date32())


def _weeks(year: Ints, week: Ints) -> pa.Array:
    return _joined(year, "-W", week)


def _joined(whole: Ints, mark: str, period: Ints) -> pa.Array:
    """Write both numbers at a fixed width, so that the texts sort as the times do."""
    widths = ((whole, len(str(whole.max()))), (period, 2))
    return pc.binary_join_element_wise(*(pc.ascii_lpad(pa.array(n).cast(pa.string()), w, "0") for n, w in widths), mark)
