"""Parses dates as people type them: 2020-03-04, 4.3.2020, 4 Mar 2020 2:30 pm, March 2020, 2020 Q1."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import casefolded, flags, replaced
from foldstudio.table.cells.spellings import Spellings

ORDERS = ("dmy", "mdy", "ymd")
_EPOCH = date(1970, 1, 1).toordinal()
# A year of two digits below this is in the 2000s.
CENTURY_TURN = 50
_MONTH_NAMES = (
    "january januar janvier enero gennaio januari janeiro",
    "february februar fevrier febrero febbraio februari fevereiro",
    "march marz mrz mars marzo maart mrt marco",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
# "jui" could be June or July.
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_FILLERS = re.compile(rf"{_WEEKDAY}|(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|at)\b|[年月日]")
_WITH_CLOCK = (
    r"(?s)^(?P<day>.*?)(?:[ t,:]+(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?)?$"
)
_CLOCK_FIELDS = ("hour", "minute", "second", "zone_hour", "zone_minute")


@dataclass(frozen=True, eq=False)
class DateTexts:
    """Holds texts split into a day and a clock time, before the order of day and month is known."""

    # Few days serve many texts, so only these are parsed one by one.
    day_texts: Spellings
    # Since midnight, less the time zone's offset.
    microseconds: Ints

    @classmethod
    def of(cls, texts: pa.Array) -> Self:
        parts = pc.extract_regex(casefolded(texts), _WITH_CLOCK)
        hour, minute, second, zone_hour, zone_minute = (_figures(parts.field(name)) for name in _CLOCK_FIELDS)
        morning, afternoon = (flags(pc.equal(parts.field("half"), half)) for half in "ap")
        hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
        zone = np.where(flags(pc.equal(parts.field("sign"), "-")), -1, 1) * (zone_hour * 60 + zone_minute)
        seconds = (hour * 60 + minute - zone) * 60 + second
        return cls(Spellings.of(parts.field("day")), np.rint(seconds * 1e6).astype(np.int64))

    @cached_property
    def days(self) -> dict[str, Floats]:
        """Count each text's day from 1970 under each order, with NaN where it is no date."""
        days = np.empty((len(self.day_texts.texts), len(ORDERS)))
        for place, text in enumerate(self.day_texts.texts.to_pylist()):
            if place % 1000 == 0:
                report_progress("Reading dates", place / len(days))
            days[place] = _days(text)
        return {order: days[self.day_texts.codes, place] for place, order in enumerate(ORDERS)}


def looks_like_dates(texts: pa.Array) -> Bools:
    """Mark the texts that are dates under some order of day, month and year."""
    possible = flags(pc.match_substring_regex(texts, r"\d\d"))
    if possible.any():
        possible[possible] = ~np.isnan(np.fmax.reduce(list(DateTexts.of(texts.filter(possible)).days.values())))
    return possible


def _figures(texts: pa.Array) -> Floats:
    return np.asarray(replaced(texts, pc.equal(texts, ""), "0").cast(pa.float64()).to_numpy())


def _days(text: str) -> list[float]:
    # The commonest form is also the quickest to read.
    if len(text) == 10 and text[4] == text[7] == "-":
        with suppress(ValueError):
            return [date.fromisoformat(text).toordinal() - _EPOCH] * len(ORDERS)
    plain = _FILLERS.sub(" ", "".join(letter for letter in text if not unicodedata.combining(letter)))
    if plain.isdecimal() and len(plain) in (7, 8):
        plain = plain.zfill(8)
        return [_day(_unpacked(plain, order), order) for order in ORDERS]
    fields = re.findall(r"q[1-4](?!\d)|\d+|[^\s\d/.,'-]+", plain)
    return [_day(fields, order) for order in ORDERS]


def _unpacked(digits: str, order: str) -> list[str]:
    fields = [digits[:4], digits[4:6], digits[6:]] if order == "ymd" else [digits[:2], digits[2:4], digits[4:]]
    return fields if fields[order.index("y")][:2] in ("19", "20") else []


def _day(fields: list[str], order: str) -> float:
    try:
        year, month, day = _year_month_day(fields, order)
        if len(year) not in (2, 4):
            return np.nan
        century = 0 if len(year) == 4 else 2000 if int(year) < CENTURY_TURN else 1900
        return date(century + int(year), _MONTHS.get(month) or int(month), int(day)).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        return np.nan


def _year_month_day(fields: list[str], order: str) -> tuple[str, str, str]:
    """Raises ValueError for fields that are no date. The order matters only where the fields leave it open."""
    if len(fields) == 2:
        return (*_year_month(*fields), "1")
    first, second, third = fields
    if len(first) == 4 and first.isdecimal():
        order = "ymd"
    elif first in _MONTHS:
        order = "mdy"
    elif second in _MONTHS and (order == "mdy" or len(third) == 4):
        order = "dmy"
    return fields[order.index("y")], fields[order.index("m")], fields[order.index("d")]


def _year_month(first: str, second: str) -> tuple[str, str]:
    """A month or a quarter stands for its first day."""
    year, period = (first, second) if len(first) == 4 and first.isdecimal() else (second, first)
    if period.isdecimal() and len(year) != 4:
        raise ValueError("3/4 is a day of no year")
    return year, str(3 * int(period[1:]) - 2) if period.startswith("q") else period
