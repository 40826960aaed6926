"""Defines lengths of time as users type them, such as 30d or 6m, and the calendar that they are measured on."""

import re
from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from foldstudio.base.words import Noun

Moments: TypeAlias = NDArray[np.datetime64]
Intervals: TypeAlias = NDArray[np.timedelta64]

# For each unit: its name, its length in minutes, in days or in months, and its other spellings.
_UNITS = {
    "min": ("minute", (1, 0, 0), ("mins",)),
    "h": ("hour", (60, 0, 0), ("hr", "hrs")),
    "d": ("day", (0, 1, 0), ()),
    "w": ("week", (0, 7, 0), ("wk", "wks")),
    "m": ("month", (0, 0, 1), ("mo",)),
    "q": ("quarter", (0, 0, 3), ()),
    "y": ("year", (0, 0, 12), ("yr", "yrs")),
}
_SPELLINGS = {one: unit for unit, (name, _, others) in _UNITS.items() for one in (unit, name, f"{name}s", *others)}
_MOST_YEARS = 1000
MICROSECONDS_A_DAY = 86_400_000_000
# The units of a follow-up, each with its length in days.
DAYS_IN = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25, "hours": 1 / 24}


@dataclass(frozen=True)
class Duration:
    """A duration is a whole number of one unit. Only one of `minutes`, `days` and `months` is other than 0."""

    count: int
    unit: str

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Read a text such as "30d" or "6 months", or return None if it is no duration."""
        found = re.fullmatch(r"(\d{1,9}) ?([a-z]+)", text.strip().lower())
        if not found or found[2] not in _SPELLINGS:
            return None
        duration = cls(int(found[1]), _SPELLINGS[found[2]])
        return (
            duration if duration.months / 12 + (duration.days + duration.minutes / 1440) / 365 <= _MOST_YEARS else None
        )

    @property
    def minutes(self) -> int:
        return self.count * _UNITS[self.unit][1][0]

    @property
    def days(self) -> int:
        return self.count * _UNITS[self.unit][1][1]

    @property
    def months(self) -> int:
        return self.count * _UNITS[self.unit][1][2]

    @property
    def in_words(self) -> str:
        name = _UNITS[self.unit][0]
        return Noun(name, f"{name}s").counted(self.count)

    def __str__(self) -> str:
        return f"{self.count}{self.unit}"


# A gap or a window: a count of distinct times, or a duration.
Length: TypeAlias = int | Duration


def length_of(setting: int | str) -> Length:
    """Return the length that the value of a gap or window setting stands for."""
    return (Duration.parse(setting) if isinstance(setting, str) else None) or int(setting)


def length_in_words(length: Length, column: str) -> str:
    """Word a length, as "30 days" or as "2 values of year"."""
    if isinstance(length, Duration):
        return length.in_words
    return f"{Noun('value', 'values').counted(length)} of {column}"


@dataclass(frozen=True, eq=False)
class Calendar:
    """Gives the date and time of each distinct value of a time column, earliest first, in microseconds."""

    # Minutes and hours are measured between these, so that a change of the clocks does not count.
    instants: Moments
    # Days and months are measured between these, which are what the clock shows in the column's time zone.
    local: Moments
    # How far each time's period reaches before and after it, to its last microsecond. Both are 0 for an instant.
    before: Intervals
    after: Intervals
    # What one value stands for, where the column holds numbers such as 2021 or 202103.
    whole: Literal["year", "month"] | None = None

    def periods(self, duration: Duration | None = None) -> tuple[Moments, Moments]:
        """Return the first and the last moment of each time's period, on the clock that measures a duration."""
        moments = self.instants if duration is None or duration.minutes else self.local
        return moments - self.before, moments + self.after
