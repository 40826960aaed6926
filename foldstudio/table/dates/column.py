"""Reads a column as dates, with the order of day and month settled by the whole column."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.durations import MICROSECONDS_A_DAY
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.arrow import flags
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import cells_of_kind
from foldstudio.table.cells.spellings import Spellings, as_missing, spellings_of, wrong_cells
from foldstudio.table.dates.parsing import ORDERS, DateTexts
from foldstudio.table.table import Column, Table

CHOOSE_FORMAT = Remedy("Give their format", "time_format")
_MOMENT = pa.timestamp("us")
_MONTHS = 12
_ORDER_NAMES = {"dmy": "day, month, year", "mdy": "month, day, year", "ymd": "year, month, day"}


def read_dates(table: Table, column: Column) -> pa.Array:
    """Return one timestamp per row, null where it is missing. Times with a zone are moved to UTC."""
    if pieces := table.pieces(column):
        # One file's order of day and month says nothing about another's.
        by_part = {part: pa.nulls(len(part.table), _MOMENT) for part in table.parts}
        for part, own in pieces:
            with part.naming_faults():
                by_part[part] = read_dates(part.table, own)
        return pa.concat_arrays(list(by_part.values()))
    spellings = spellings_of(table, column)
    present = ~missing_texts(spellings.texts, table.settings)
    moments = _cast_directly(spellings.texts.filter(present))
    if moments is None:
        moments = _parsed(table, column, spellings, present)
    return spellings.per_row(present, moments)


def swapped_date_findings(table: Table, column: Column, moments: pa.Array) -> tuple[Finding, ...]:
    """Warn where a spreadsheet that expects the month first made 03/04 the 4th of March, and left 25/04 as text."""
    if pieces := table.pieces(column):
        return tuple(
            part.placed(one)
            for part, own in pieces
            for one in swapped_date_findings(part.table, own, moments[part.rows])
        )
    typed = cells_of_kind(column, "date")
    if typed is None:
        return ()
    days = pc.day(moments).fill_null(0).to_numpy()
    is_typed = flags(typed.is_valid())
    text_days = days[~is_typed & (days > 0)]
    if not (is_typed.any() and len(text_days) and days[is_typed].max() <= _MONTHS < text_days.min()):
        return ()
    message = (
        f"In {quoted(column.name)}, every date after the 12th of a month is text and no other is. The spreadsheet "
        f"has probably swapped day and month in {table.rows_named(np.flatnonzero(is_typed))}, which puts them in "
        "the wrong order. Import the dates again, as text or with the right order of day and month."
    )
    return (Finding("swapped-dates", "warning", message),)


def _cast_directly(texts: pa.Array) -> pa.Array | None:
    try:
        # A cast that fails is slow, so a few texts are tried first.
        texts[:100].cast(_MOMENT)
        return texts.cast(_MOMENT)
    except pa.ArrowInvalid:
        return None


def _parsed(table: Table, column: Column, spellings: Spellings, present: Bools) -> pa.Array:
    dates = DateTexts.of(spellings.texts.filter(present))
    orders = (table.settings.date_order,) if table.settings.date_order in ORDERS else ORDERS
    faults = {order: np.isnan(dates.days[order]) for order in orders}
    fitting = _plausible({order: dates.days[order] for order in orders if not faults[order].any()})
    if not fitting:
        nearest = min(orders, key=lambda order: np.count_nonzero(faults[order]))
        raise _not_dates(table, column, spellings, among_all(present, faults[nearest]), nearest)
    days, *others = fitting.values()
    if any((doubtful := days != other).any() for other in others):
        raise _order_unknown(column, spellings.commonest(among_all(present, doubtful), 1)[0], tuple(fitting))
    moments: Ints = days.astype(np.int64) * MICROSECONDS_A_DAY + dates.microseconds
    return pa.array(moments, _MOMENT)


def _plausible(readings: dict[str, Floats]) -> dict[str, Floats]:
    """Drop unlikely orders. 25/03/20 could start with its year, but days taken for years scatter over decades."""
    others = {order: days for order, days in readings.items() if order != "ymd"}
    if "ymd" not in readings or not others:
        return readings
    shortest = min(np.ptp(days) for days in others.values())
    if np.ptp(readings["ymd"]) > 2 * shortest + 366 and not _is_monthly(readings["ymd"]):
        return others
    return {"ymd": readings["ymd"]} if _starts_with_year(readings) else readings


def _starts_with_year(readings: dict[str, Floats]) -> bool:
    """Say whether every other order would scatter the days over far more years than year-first does."""
    if "ymd" not in readings:
        return False
    others = [days for order, days in readings.items() if order != "ymd"]
    return all(np.ptp(days) > 5 * np.ptp(readings["ymd"]) + 3660 and not _is_monthly(days) for days in others)


def _is_monthly(days: Floats) -> bool:
    """Say whether all days start a month, or all end one. Taken for years, such days look deceptively compact."""
    dates = days.astype(np.int64).astype("M8[D]")
    return any(bool((one.astype("M8[M]") == one).all()) for one in (dates, dates + 1))


def order_remedies(orders: tuple[str, ...]) -> list[Remedy]:
    return [Remedy(f"They are {_ORDER_NAMES[order]}", "date_order", order) for order in orders]


def among_all(present: Bools, marks: Bools) -> Bools:
    """Turn marks on the texts that are present into marks on all the texts."""
    spread = present.copy()
    spread[present] = marks
    return spread


def _order_unknown(column: Column, example: str, orders: tuple[str, ...]) -> InputError:
    return InputError(
        f"The dates in {quoted(column.name)}, such as {example.strip()}, can be read in more than one order of "
        "day, month and year, and none of them settles which. Say what the order is.",
        *order_remedies(orders),
    )


def _not_dates(table: Table, column: Column, spellings: Spellings, faults: Bools, order: str) -> InputError:
    # Only the order can be at fault in a text that is a date some other way.
    misordered = not np.isnan(list(DateTexts.of(pa.array(spellings.commonest(faults))).days.values())).all()
    wanted = f"dates that all run {_ORDER_NAMES[order]}" if misordered else "either dates or plain numbers"
    remedies = [] if misordered else as_missing(table, spellings, faults)
    return InputError(wrong_cells(table, column.name, wanted, spellings, faults), *remedies, CHOOSE_FORMAT)
