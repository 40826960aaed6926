"""Times written as codes, such as 012021, 2021.7 or 250321, whose order as numbers is not their order in time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.words import listing, quoted
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import sample_cells
from foldstudio.table.cells.spellings import Spellings, spellings_of
from foldstudio.table.cells.tidy_text import folded
from foldstudio.table.dates.column import order_remedies, read_dates, starts_with_year
from foldstudio.table.dates.parsing import CENTURY_TURN, ORDERS
from foldstudio.table.table import Column, Table

_YEAR = r"(?:19|20)\d\d"
_PERIOD = r"(?:0?[1-9]|[1-4]\d|5[0-3])"
_MARK = r"(?:[-/_ ]|[-/_. ]?(?:w|wk|cw|kw) ?)"
# Any other column is spared the readers, which take seconds over a million different amounts.
_CODE = "|".join(
    (
        rf"(?:\d{{1,6}}|\d{{3,4}}{_YEAR}(?:\d{{4}}|\d{{6}})?|{_YEAR}\d{{3,4}})(?:\.0)?",
        rf"\d{{1,4}}[.,]{_PERIOD}|\d\d?[.,](?:\d\d|(?:19|20)\d\d?)",
        rf"{_YEAR}{_MARK}\d\d?|(?:w|wk|cw|kw)? ?\d\d?[-/_ ]{_YEAR}",
    )
)
_MONTHS, _WEEKS = 12, 53
# When this share of a column's different values are dates, the others are slips and the column is no plain count.
_MOSTLY = 0.7
# Day counts such as Excel's 42005 can pass for dates, but the last two digits then scatter over the century.
_MOST_YEARS = 30
_IN_FULL = "Write days as 2021-03-25, months as 2021-03 or weeks as 2021-W12."


@dataclass(frozen=True, eq=False)
class _Codes:
    table: Table
    column: Column
    spellings: Spellings
    # Which of the spellings are not missing, and their tidied texts.
    present: Bools
    texts: pa.Array

    @property
    def first_rows(self) -> Ints:
        """The position of a row that holds each text."""
        return np.unique(self.spellings.codes, return_index=True)[1][self.present]

    def fields(self, pattern: str) -> list[Ints]:
        """The numbers in the pattern's named groups, with 0 for a text that does not match."""
        parts = pc.extract_regex(self.texts, f"^{pattern}$").flatten()
        return [part.fill_null("0").cast(pa.int64()).to_numpy() for part in parts]

    def doubt(self, problem: str, *orders: str) -> InputError:
        example = self.spellings.commonest(self.present, 1)[0].strip()
        return InputError(
            f"{quoted(self.column.name)} holds codes such as {example}. {problem}", *order_remedies(orders)
        )

    def strays(self, fits: Bools) -> InputError:
        faults = self.present.copy()
        faults[self.present] = ~fits
        shown = listing([quoted(text, 30) for text in self.spellings.commonest(faults)], int(faults.sum()))
        return InputError(
            f"{quoted(self.column.name)} looks like dates written as digits, but no one reading also fits {shown} in "
            f"{self.table.rows_named(self.spellings.rows_of(faults))}. Correct those cells, or name them as missing "
            f"values. {_IN_FULL}"
        )


def read_time_codes(table: Table, column: Column) -> pa.Array | InputError | None:
    """One sortable time per row; an error to raise if their order is in doubt; None if the column holds no codes."""
    sample = Spellings.of(sample_cells(column.cells)).texts
    sample = folded(sample.filter(~missing_texts(sample, table.settings)))
    if len(sample) and matches(sample, _CODE).mean() < _MOSTLY:
        return None
    spellings = spellings_of(table, column)
    present = ~missing_texts(spellings.texts, table.settings)
    if not present.any():
        return None
    texts = pc.replace_substring_regex(folded(spellings.texts.filter(present)), r"^(\d{3,})\.0$", r"\1")
    codes = _Codes(table, column, spellings, present, texts)
    for read in _READERS:
        times = read(codes)
        if isinstance(times, InputError):
            return times
        if times is not None:
            return times.take(pa.array((np.cumsum(present) - 1)[spellings.codes], mask=~present[spellings.codes]))
    return None


def _marked_periods(codes: _Codes) -> pa.Array | None:
    """Read 2021-W07, 2021-45 and the financial year 2020/21, whose mark shows that they are no decimals."""
    for pattern, step in (
        (rf"(?P<year>{_YEAR}){_MARK}(?P<period>{_PERIOD})", 1),
        (rf"(?:w|wk|cw|kw)? ?(?P<period>{_PERIOD})[-/_ ](?P<year>{_YEAR})", -1),
    ):
        year, period = codes.fields(pattern)[::step]
        if year.all() and len(year) > 1 and (period == (year + 1) % 100).all():
            return _joined(year, "/", period)
        # 2021-13 alone among months is a slip, which the reader of dates names.
        is_weekly = matches(codes.texts, ".*w.*").any() or len(np.unique(period[period > _MONTHS])) > 1
        if year.all() and is_weekly:
            return _weeks(year, period)
    return None


def _periods_after_a_point(codes: _Codes) -> pa.Array | InputError | None:
    """Read 2021.1 to 2021.52, among which 2021.10 is not 2021.1, and 2021.11 comes after 2021.2."""
    whole, period = codes.fields(r"(?P<whole>[1-9]\d{0,3})[.,](?P<period>[1-9]|[1-4]\d|5[0-3])")
    fits = whole > 0
    periods = set(period[fits].tolist())
    has_years = bool(_is_year(whole[fits]).all())
    if fits.mean() < _MOSTLY or not min(periods) < 10 <= max(periods) or periods == {5, 25}:
        return None
    if not (has_years or (9 in periods and periods & {10, 11}) or (len(periods) > 3 and max(periods) <= _MONTHS)):
        return None
    if not fits.all():
        # 2021.05 or a bare 2021 shows that the others are decimals too.
        is_decimal = matches(codes.texts, rf"\d+[.,](?:0\d*|\d{{3,}}|5[4-9]|[6-9]\d)|{_YEAR}").any()
        return codes.strays(fits) if has_years and not is_decimal else None
    if not periods & {10, 20, 30, 40, 50}:
        return codes.doubt(
            "They could be years with months or weeks, or decimal numbers among which 2020.11 comes before 2020.2. "
            f"A spreadsheet also turns 2020.10 into 2020.1. {_IN_FULL}"
        )
    return _periods(whole, period) if has_years else _joined(whole, ".", period)


def _periods_before_a_point(codes: _Codes) -> pa.Array | InputError | None:
    """Read 03.2020 and 45.2021. Stored as a number, the first is 3.202."""
    period, year = codes.fields(rf"(?P<period>{_PERIOD})[.,](?P<year>19\d\d?|20\d\d?|2)")
    if not (year > 1000).any():
        return None
    return _all_periods(codes, year * np.select([year < 10, year < 1000], [1000, 10], 1), period)


def _periods_beside_a_year(codes: _Codes) -> pa.Array | InputError | None:
    """Read 012021 and 12021, and 20211 among 202110."""
    year, period = codes.fields(rf"(?P<year>{_YEAR})(?P<period>{_PERIOD})")
    last_period, last_year = codes.fields(rf"(?P<period>{_PERIOD})(?P<year>{_YEAR})")
    is_short = matches(codes.texts, r"\d{5}")
    if year.all() and is_short.any() and not is_short.all() and not last_year.all():
        return _periods(year, period)
    if year.all() or len(np.unique(last_period[last_year > 0])) < 2:
        return None
    # Days that all fall on the 19th or 20th, such as 011921, pass for months of the 1920s.
    if np.ptp(last_year[last_year > 0]) > 2 * _MOST_YEARS:
        return None
    return _all_periods(codes, last_year, last_period)


def _all_periods(codes: _Codes, year: Ints, period: Ints) -> pa.Array | InputError | None:
    fits = year > 0
    return _periods(year, period) if fits.all() else codes.strays(fits) if fits.mean() >= _MOSTLY else None


def _long_days(codes: _Codes) -> pa.Array | InputError | None:
    """Read 20210325, 25032021 and 3252021. Doubt the last two among slips, or with a clock time after them."""
    (number,) = codes.fields(r"(?P<number>\d{1,14})")
    for clock in (1, 10**4, 10**6):
        day = number // clock
        year, first, second = day % 10**4, day // 10**6, day // 10**4 % 100
        is_year_first = not np.isnan(_days(day // 10**4, day // 100 % 100, day % 100)).any()
        days = min(_days(year, second, first), _days(year, first, second), key=lambda one: np.isnan(one).sum())
        fits = ~np.isnan(days)
        if clock == 1 and (is_year_first or fits.all()):
            return read_dates(codes.table, codes.column).take(codes.first_rows)
        if not is_year_first and fits.mean() >= _MOSTLY and not _same_order(number[fits], days[fits]):
            return codes.doubt(f"They look like days and clock times. {_IN_FULL}") if fits.all() else codes.strays(fits)
    return None


def _garbled_days(codes: _Codes) -> InputError | None:
    """Doubt days that lost the zeros inside them, since 1112021 has two readings, and days between year and month."""
    year, rest = codes.fields(rf"(?P<year>{_YEAR})(?P<rest>\d{{2,4}})")
    lengths = pc.utf8_length(codes.texts).to_numpy()
    if year.all():
        is_garbled = np.ptp(lengths) > 0 or (
            lengths[0] == 8 and not np.isnan(_days(year, rest % 100, rest // 100)).any()
        )
    else:
        is_garbled = lengths.max() > 6 and matches(codes.texts, rf"\d{{2,4}}{_YEAR}").all()
    return codes.doubt(f"They look like days, but not in any usual form. {_IN_FULL}") if is_garbled else None


def _six_digit_days(codes: _Codes) -> pa.Array | InputError | None:
    """Read 250321 by the order that the user gave, and ask for it if any likely order differs from the numbers'."""
    (number,) = codes.fields(r"(?P<number>\d{3,6})")
    pairs = (number // 10**4, number // 100 % 100, number % 100)
    has_six = matches(codes.texts, r"\d{6}").any()
    readings, nearly = {}, []
    for order in ORDERS:
        year, month, day = (pairs[order.index(part)] for part in "ymd")
        days = _days(_full_year(year), month, day)
        fits = ~np.isnan(days) & ((number >= 10**4) | has_six)
        is_compact = fits.mean() >= _MOSTLY and np.ptp(days[fits]) < _MOST_YEARS * 365
        if fits.all() and (has_six or is_compact):
            readings[order] = days
        elif is_compact and has_six and not _same_order(number[fits], days[fits]):
            nearly.append(fits)
    given = codes.table.settings.date_order
    if matches(codes.texts, _YEAR + _PERIOD).all():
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
    if all(_same_order(number, days) for days in readings.values()):
        return None
    return codes.doubt("They look like days, and do not sort as numbers do. Say what their order is.", *readings)


def _four_digit_periods(codes: _Codes) -> pa.Array | InputError | None:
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
        order: (_full_year(year), period)
        for order, (year, period) in orders.items()
        if _could_be_periods(year, period, is_padded)
    }
    if all(_same_order(first * 100 + second, year * 100.0 + period) for year, period in readings.values()):
        return None
    given = codes.table.settings.date_order
    if chosen := readings.get("mdy" if given == "dmy" else given or ""):
        return _periods(*chosen)
    problem = f"They look like months or weeks with a year of two digits. Say what their order is. {_IN_FULL}"
    return codes.doubt(problem, *readings)


def _could_be_periods(year: Ints, period: Ints, is_padded: bool) -> bool:
    """Visits numbered 101, 102, 201 and 202 are not months of 2001 and 2002, and 110, 120 and 210 skip too far."""
    years, count = np.unique(_full_year(year)), len(np.unique(period))
    if period.min() < 1 or period.max() > (_WEEKS if count > 3 else _MONTHS) or np.ptp(years) >= _MOST_YEARS:
        return False
    is_yearly = np.diff(years).max(initial=0) <= 3
    return bool(is_padded or (is_yearly and (year.min() >= 10 or (count >= 4 and period.max() >= 10))))


_READERS: tuple[Callable[[_Codes], pa.Array | InputError | None], ...] = (
    _marked_periods,
    _periods_after_a_point,
    _periods_before_a_point,
    _periods_beside_a_year,
    _six_digit_days,
    _four_digit_periods,
    _long_days,
    _garbled_days,
)


def _is_year(year: Ints) -> Bools:
    return (year >= 1900) & (year < 2100)


def _full_year(year: Ints) -> Ints:
    return year + np.where(year < CENTURY_TURN, 2000, 1900)


def _days(year: Ints, month: Ints, day: Ints) -> Floats:
    """Count days from 1970, with NaN where the three make no date."""
    months = ((year - 1970) * _MONTHS + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    is_date = _is_year(year) & (month >= 1) & (month <= _MONTHS) & (days.astype("M8[M]") == months)
    return np.where(is_date, days.astype(np.int64), np.nan)


def _same_order(numbers: Ints, days: Floats) -> bool:
    return bool((np.diff(days[np.argsort(numbers)]) >= 0).all())


def _periods(year: Ints, period: Ints) -> pa.Array:
    if period.max() > _MONTHS:
        return _weeks(year, period)
    return pa.array(_days(year, period, np.ones_like(year)).astype(np.int32), pa.date32())


def _weeks(year: Ints, week: Ints) -> pa.Array:
    return _joined(year, "-W", week)


def _joined(whole: Ints, mark: str, period: Ints) -> pa.Array:
    """Write both numbers at a fixed width, so that the texts sort as the times do."""
    widths = ((whole, len(str(whole.max()))), (period, 2))
    return pc.binary_join_element_wise(*(pc.ascii_lpad(pa.array(n).cast(pa.string()), w, "0") for n, w in widths), mark)
