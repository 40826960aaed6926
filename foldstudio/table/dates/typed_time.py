"""Finds where a date that the user typed falls among a column's times."""

import re
from bisect import bisect_left
from contextlib import suppress
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.errors import InputError
from foldstudio.base.settings.durations import Calendar, Moments
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.cells.selection import spread_cells
from foldstudio.table.dataset import Times
from foldstudio.table.dates.calendar import FIRST_YEAR, LAST_YEAR
from foldstudio.table.dates.parsing import ORDERS, DateTexts
from foldstudio.table.table import Table

_CELLS_COMPARED = 500
_ANOTHER = Remedy("Choose another start", "test_from")


def first_rank_from(table: Table, times: Times, typed: str) -> int:
    """Return the rank of the first time that is not before `typed`, which is `times.count` if there is none."""
    return table.remember(("first rank", times, typed), lambda: _first_rank(table, times, typed))


def _first_rank(table: Table, times: Times, typed: str) -> int:
    values, calendar = times.distinct, times.calendar
    is_year = bool(re.fullmatch(r"\d{4}", typed)) and FIRST_YEAR <= int(typed) <= LAST_YEAR
    cells = cell_text(spread_cells(table.column(times.name)))
    if (row := pc.index(cells, typed).as_py()) >= 0 and times.ranks[row] >= 0:
        return int(times.ranks[row])
    # 2010.5 could be May or the middle of the year.
    if calendar is not None and not re.fullmatch(r"\d{4}[.,]\d", typed):
        is_year_or_month = is_year or re.fullmatch(r"(19|20)\d\d(0[1-9]|1[0-2])", typed)
        text = f"{typed[:4]}-{typed[4:] or '01'}" if is_year_or_month else typed
        if (moment := _moment(text, table, times, cells, calendar)) is not None:
            if calendar.whole and moment != moment.astype(f"M8[{calendar.whole[0].upper()}]"):
                message = f"{quoted(times.name)} holds whole {calendar.whole}s, and {quoted(typed)} falls within one."
                raise InputError(message, _ANOTHER)
            has_zone = re.search(r"(?i):\d\d(\.\d+)? ?(z|utc|gmt|(utc|gmt)?[-+]\d\d:?(\d\d)?)$", typed)
            return int(
                np.searchsorted(calendar.instants if has_zone else np.maximum.accumulate(calendar.local), moment)
            )
    elif calendar is None and pa.types.is_floating(values.type) and re.fullmatch(r"[-+]?\d+([.,]\d+)?", typed):
        return int(np.searchsorted(values.to_numpy(), float(typed.replace(",", "."))))
    elif is_year and times.count and re.match(r"\d{4}\D", times.label(0)):
        return bisect_left(range(times.count), typed, key=times.label)
    example = f", such as {times.label(times.count - 1)}" if times.count else ""
    raise InputError(f"{quoted(typed)} is not a time like those in {quoted(times.name)}{example}.", _ANOTHER)


def _moment(text: str, table: Table, times: Times, cells: pa.ChunkedArray, calendar: Calendar) -> np.datetime64 | None:
    """Read one date. Where the order of day and month matters, it is the order of the column's own cells."""
    if week := re.fullmatch(r"(?i)(\d{4})-?w(\d\d?)", text):
        with suppress(ValueError):
            return np.datetime64(date.fromisocalendar(int(week[1]), int(week[2]), 1), "us")
        return None
    readings = {order: one[0] for order, one in _readings(pa.array([text])).items() if not np.isnat(one[0])}
    if len(set(readings.values())) > 1:
        dated = np.flatnonzero(times.ranks >= 0)
        rows = dated[:: max(1, len(dated) // _CELLS_COMPARED)]
        as_cells = _readings(pc.utf8_trim_whitespace(cells.take(rows)).combine_chunks())
        own = [order for order in ORDERS if (as_cells[order] == calendar.instants[times.ranks[rows]]).all()]
        orders = [table.settings.date_order] if table.settings.date_order in ORDERS else own
        readings = {order: readings[order] for order in orders if order in readings} or readings
    if len(meant := sorted(set(readings.values()))) > 1:
        dates = [str(np.datetime_as_string(one, "auto")) for one in meant]
        raise InputError(
            f"{quoted(text)} can be read in more than one order of day, month and year. Write the year first.",
            *(Remedy(f"Test from {one}", "test_from", one) for one in dates),
        )
    return meant[0] if meant else None


def _readings(texts: pa.Array) -> dict[str, Moments]:
    """Read texts under each order of day, month and year, with NaT where one is no date."""
    dates = DateTexts.of(texts)
    return {order: days.astype("M8[D]") + dates.microseconds.astype("m8[us]") for order, days in dates.days.items()}
