"""Ranks times and places them on the calendar, each with the period that it stands for, such as a day or a week."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.settings.durations import Calendar, Intervals, Moments
from foldstudio.table.cells.as_text import cell_text, is_date
from foldstudio.table.dataset import Times

FIRST_YEAR, LAST_YEAR = 1500, 2500
_MOMENT = "M8[us]"
_TICK, _DAY = np.timedelta64(1, "us"), np.timedelta64(1, "D")
# A weekend or a holiday moves a month's first or last working day by up to this many days.
_DAYS_OFF = 3


def ranked(name: str, values: pa.Array, months: Ints | int = 0) -> Times:
    """Rank one time for each row. `months` is the length of its period, if that was a month or a quarter."""
    encoded = pc.dictionary_encode(values)
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    places = np.full(len(order) + 1, -1, np.int32)
    places[order] = np.arange(len(order))
    ranks, distinct = places[encoded.indices.fill_null(-1).to_numpy()], encoded.dictionary.take(order)
    longest = np.zeros(len(order) + 1, np.int64)
    if np.any(months):
        np.maximum.at(longest, ranks, months)

    def label(rank: int) -> str:
        return str(cell_text(distinct.slice(rank, 1))[0].as_py())

    return Times(name, ranks, len(order), label, distinct, calendar=calendar_of(distinct, longest[:-1]))


def calendar_of(values: pa.Array, months: Ints | int = 0) -> Calendar | None:
    """Date sorted, distinct times, or return None for plain numbers and for codes that are no dates.

    `months` is the length of those that were written as a month or a quarter, and 0 for the others.
    """
    if is_date(values):
        is_zoned = pa.types.is_timestamp(values.type) and values.type.tz is not None
        return _of_dates(_moments(values), _moments(pc.local_timestamp(values) if is_zoned else values), months)
    if pa.types.is_floating(values.type):
        return _of_numbers(values.to_numpy())
    with suppress(ValueError, TypeError):
        mondays = np.array([date.fromisoformat(week) for week in values.to_pylist()], _MOMENT)
        return widened(_of_dates(mondays, mondays, 0), 0 * _DAY, 7 * _DAY - _TICK)
    return None


def widened(calendar: Calendar, before: Intervals | np.timedelta64, after: Intervals | np.timedelta64) -> Calendar:
    """Let each period reach at least this far."""
    return replace(calendar, before=np.maximum(calendar.before, before), after=np.maximum(calendar.after, after))


def with_spacing(calendar: Calendar, fewest: int) -> Calendar:
    """Take times for periods if at least `fewest` of them are spaced as years, quarters, months or weeks are.

    Files often name a period by one of its days, and nothing else shows that it is more than that day.
    """
    local = calendar.local
    days, months = local.astype("M8[D]"), local.astype("M8[M]")
    if len(days) < fewest or not np.diff(days).all():
        return calendar
    # Two dates are too easily a few weeks apart, or near the same day of the month, by chance.
    is_run = len(days) > 2
    since_first, to_last = (days - months).astype(int), (months + 1 - _DAY - days).astype(int)
    starts_month = since_first.max() == 0 or (is_run and np.ptp(since_first) <= _DAYS_OFF)
    ends_month = to_last.max() <= _DAYS_OFF * is_run
    if (starts_month or ends_month) and np.diff(months).all():
        step = np.gcd.reduce(np.diff(months).astype(int), initial=12)
        firsts = months + 1 - step if ends_month else months
        return widened(calendar, local - firsts, firsts + step - _TICK - local)
    step = np.gcd.reduce(np.diff(days).astype(int), initial=28)
    return widened(calendar, local - days, days + step - _TICK - local) if is_run and step % 7 == 0 else calendar


def may_be_quarters(calendar: Calendar) -> bool:
    """Say whether these are the months 1 to 4 of several years, as the quarters 2021-1 to 2022-4 would be read."""
    months = calendar.local.astype("M8[M]")
    year, month = np.divmod(months.astype(int), 12)
    return bool((months == calendar.local).all() and np.ptp(year) and month.max() == 3 and (month % 3).any())


def _of_dates(instants: Moments, local: Moments, months: Ints | int) -> Calendar:
    nothing = local - local
    are_days = (local.astype("M8[D]") == local).all()
    calendar = Calendar(instants, local, nothing, nothing + (_DAY - _TICK) if are_days else nothing)
    return widened(calendar, nothing, local.astype("M8[M]") + months - _TICK - local) if np.any(months) else calendar


def _moments(values: pa.Array) -> Moments:
    return np.asarray(values.to_numpy(zero_copy_only=False)).astype(_MOMENT)


def _of_numbers(numbers: Floats) -> Calendar | None:
    """Read whole numbers as years (2021), months (202103) or days (20210325), if all of them are."""
    if not len(numbers) or not FIRST_YEAR <= numbers[0] <= numbers[-1] < 1e8 or (numbers % 1).any():
        return None
    forms: tuple[tuple[Literal["year", "month"] | None, int, int, int], ...]
    forms = (("year", 12, 10_000, 101), ("month", 1, 100, 1), (None, 0, 1, 0))
    for whole, length, scale, filler in forms:
        year, rest = np.divmod(numbers.astype(np.int64) * scale + filler, 10_000)
        month, day = np.divmod(rest, 100)
        if year[0] >= FIRST_YEAR and year[-1] <= LAST_YEAR and month.min() >= 1 and month.max() <= 12:
            months = ((year - 1970) * 12 + month - 1).astype("M8[M]")
            days = (months.astype("M8[D]") + (day - 1)).astype(_MOMENT)
            if (days.astype("M8[M]") == months).all():
                return replace(_of_dates(days, days, length), whole=whole)
    return None
