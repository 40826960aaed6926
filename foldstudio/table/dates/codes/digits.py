"""Reads codes by a format of digits, such as %m%y or %Y.%j, whichever of their zeros were left out or lost."""

import re
from dataclasses import dataclass
from math import lgamma, log, log2

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.table.cells.arrow import flags
from foldstudio.table.dates.parsing import CENTURY_TURN

# The second year of a financial year, as in 9899, is called F here.
_WIDTHS = {"Y": 4, "j": 3} | dict.fromkeys("yFmdVHMS", 2)
_UNPADDED = {"m": "1[0-2]|[1-9]", "d": r"3[01]|[12]?\d", "V": r"[1-5]?\d", "j": r"[1-9]\d{0,2}"}
_WEEKS = 53
# Few tables cover decades, but days or counts that are taken for years do.
_BITS_A_YEAR = 0.15


@dataclass(frozen=True, eq=False)
class Reading:
    """A reading holds what one format makes of each text."""

    time_format: str
    is_padded: bool
    year: Ints
    # From 1970, with the clock time as a fraction, and NaN where a text does not fit. Week 7 is 7 days into its year.
    days: Floats
    # The number of the month or week, if the format gives no day.
    period: Ints | None

    @property
    def fits(self) -> Bools:
        return ~np.isnan(self.days)

    @property
    def is_certain(self) -> bool:
        """Whether the digits part in only one way. Without its zeros, 2021111 is in January or in November."""
        return self.is_padded or self.time_format.count("%") < 3

    @property
    def bits(self) -> float:
        """Count the bits that list the times. Wrongly read ones scatter, and so take more."""
        if not self.fits.any():
            return 0
        year, days = self.year[self.fits], self.days[self.fits].astype(np.int64).astype("M8[D]")
        if self.period is not None:
            per_year = 52 if "V" in self.time_format else 12 if self.period[self.fits].max() > 4 else 4
            return bits_to_list(year * per_year + self.period[self.fits]) + _BITS_A_YEAR * int(np.ptp(year))
        is_monthly = any((one.astype("M8[M]") == one).all() for one in (days, days + 1))
        steps = days.astype("M8[M]") if is_monthly else days
        return bits_to_list(steps.astype(np.int64)) + _BITS_A_YEAR * int(np.ptp(year))


def bits_to_list(steps: Ints) -> float:
    """Count the bits that give the numbers' common step, their range, and which of the steps in it are taken."""
    gaps = np.diff(np.unique(steps))
    if not len(gaps):
        return 0
    span, count = int(gaps.sum() // np.gcd.reduce(gaps)), len(gaps)
    return log2(gaps.sum()) + (lgamma(span) - lgamma(count) - lgamma(span - count + 1)) / log(2)


def is_digit_format(time_format: str) -> bool:
    fields = _fields(time_format)
    is_digits = re.fullmatch("(%.)+|%.[.,]%.", time_format) and set(fields) <= _WIDTHS.keys()
    return bool(is_digits) and len(set(fields)) == len(fields)


def width_of(time_format: str) -> int:
    return sum(_WIDTHS[one] for one in _fields(time_format)) + _has_point(time_format)


def read_digits(texts: pa.Array, time_format: str, is_padded: bool) -> Reading:
    found = pc.extract_regex(_with_zeros(texts, time_format, is_padded), _pattern(time_format, is_padded))
    numbers = (part.fill_null("0").cast(pa.int64()).to_numpy() for part in found.flatten())
    field, one = dict(zip(_fields(time_format), numbers, strict=True)), np.ones(len(texts), np.int64)
    short = field.get("y", 0 * one)
    year = field.get("Y", short + np.where(short < CENTURY_TURN, 2000, 1900))
    month, (hour, minute, second) = field.get("m", one), (field.get(name, 0 * one) for name in "HMS")
    start = ((year - 1970) * 12 + month - 1).astype("M8[M]")
    day = start.astype("M8[D]") + field.get("V", field.get("j", field.get("d", one)) - 1)
    # Day 31 of April, or day 366 of a common year, would spill into the next.
    whole = "M8[Y]" if field.keys() & set("jV") else "M8[M]"
    fits = flags(found.is_valid()) & (day.astype(whole) == start.astype(whole)) & (month >= 1) & (month <= 12)
    fits &= (field.get("V", one) <= _WEEKS) & (hour < 24) & (minute < 60) & (second < 60)
    fits &= field.get("F", year + 1) % 100 == (year + 1) % 100
    days = np.where(fits, day.astype(np.int64) + (hour * 3600 + minute * 60 + second) / 86400, np.nan)
    return Reading(time_format, is_padded, year, days, None if "d" in field else field.get("V", field.get("m")))


def fullest_reading(texts: pa.Array, time_format: str) -> Reading:
    """Read with or without padding, whichever fits more texts, keeps more apart, or else makes closer times."""
    readings = (read_digits(texts, time_format, is_padded) for is_padded in (True, False))
    certain = (one for one in readings if one.is_certain)
    return min(certain, key=lambda one: (-int(one.fits.sum()), -len(np.unique(one.days)), one.bits))


def weeks(year: Ints, week: Ints, mark: str = "-W") -> pa.Array:
    """Write weeks as 2021-W07, so that the texts sort as the times do."""
    year_texts, week_texts = (pa.array(numbers).cast(pa.string()) for numbers in (year, week))
    return pc.binary_join_element_wise(year_texts, pc.ascii_lpad(week_texts, 2, "0"), mark)


def _fields(time_format: str) -> list[str]:
    own = time_format.replace("%G", "%Y") if "%V" in time_format else time_format
    return re.findall("%(.)", re.sub("(%[Yy])%y$", r"\1%F", own))


def _has_point(time_format: str) -> bool:
    return time_format[2:3] in (".", ",")


def _pattern(time_format: str, is_padded: bool) -> str:
    forms = {} if is_padded else _UNPADDED
    groups = ["(?P<{}>{})".format(one, forms.get(one, r"\d" * _WIDTHS[one])) for one in _fields(time_format)]
    return "^{}$".format((r"\." if _has_point(time_format) else "").join(groups))


def _with_zeros(texts: pa.Array, time_format: str, is_padded: bool) -> pa.Array:
    """Put back the zeros that codes lose as numbers: 010321 becomes 10321, and 03.20 becomes 3.2."""
    widths = [_WIDTHS[one] if is_padded or one not in _UNPADDED else 1 for one in _fields(time_format)]
    if not _has_point(time_format):
        texts = pc.replace_substring_regex(texts, r"\.0$", "")
        return texts if time_format[1] in "YG" else pc.utf8_lpad(texts, sum(widths), "0")
    whole, fraction = pc.extract_regex(texts, r"(?s)^(?P<whole>[^.,]*)[.,]?(?P<fraction>.*)$").flatten()
    halves = pc.utf8_lpad(whole, widths[0], "0"), pc.utf8_rpad(fraction, widths[1], "0")
    return pc.binary_join_element_wise(*halves, pa.scalar(".", whole.type))
