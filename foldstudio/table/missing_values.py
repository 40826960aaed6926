"""Warns of rows that lack a value, and of values that probably stand for "unknown", such as -99 or the year 2999."""

from collections.abc import Callable
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, agree, listing, percent, quoted
from foldstudio.table.cells.missing import without_zeros
from foldstudio.table.cells.selection import spread_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.dataset import Dataset, Times
from foldstudio.table.table import Table

# With fewer groups to show it, a pattern may be chance.
_FEWEST_GROUPS = 10

# Runs of one digit such as 999 and 888, the series 995 to 999 of questionnaires, and 99.9 or 9999.99.
_RUNS = [
    *(float(digit * length) for length in range(2, 11) for digit in "6789"),
    *(float("9" * length + ending) for length in range(1, 10) for ending in (*"45678", "9.9", "9.99")),
]
_NUMBER_CODES = (*_RUNS, *(-code for code in _RUNS), *range(-9, 0), 9, 2999, 999912, 29991231, 99991231)
# A code lies beyond the other values by this many times their range, or by the lesser figure if it is repeated.
_FAR, _FAR_IF_REPEATED, _REPEATED = 1, 0.25, 3
# So many different values, none of them below 0, show that a quantity cannot be negative.
_MANY_VALUES = 10

_EPOCH = date(1970, 1, 1)
# The first days of common calendars and databases, which an empty field turns into, and favourite last days.
_CODE_DAYS = [
    (date.fromisoformat(day) - _EPOCH).days
    for day in ("1899-12-30", "1899-12-31", "1900-01-01", "1901-01-01", "1904-01-01", "1960-01-01", "1970-01-01")
]
_LAST_REAL_DAY, _FIRST_REAL_DAY = (date(2098, 12, 31) - _EPOCH).days, (date(1800, 1, 1) - _EPOCH).days
# A date is a code only if this many days part it from all real ones.
_DAYS_APART = 3650


def refuse_empty(name: str, present: Bools, wanted: str) -> None:
    if not present.any():
        raise InputError(f"{quoted(name)} has no {wanted} in any row in use. Choose another column.")


def missing_rows(data: Dataset, present: Bools, code: str, seen: str, consequence: str) -> tuple[Finding, ...]:
    """Warn of the rows in use that are not in the mask `present`, if there are any."""
    rows = np.flatnonzero(data.groups.included & ~present)
    if not len(rows):
        return ()
    share = len(rows) / np.count_nonzero(data.groups.included)
    where = f"{ROW.counted(len(rows))} ({percent(share)}; {data.table.rows_named(rows)})"
    return (Finding(code, "warning", f"{seen} in {where}. {consequence}"),)


def outcome_by_design(data: Dataset, name: str, known: Bools) -> tuple[Finding, ...]:
    """Return findings for an outcome that each group has once or lacks equally often, and otherwise none."""
    groups = data.groups
    if not groups.is_grouped or known.all():
        return ()
    values = groups.totals(known).astype(np.int64)
    has_any = values > 0
    blanks = (groups.sizes - values)[has_any]
    if np.count_nonzero(blanks) < max(_FEWEST_GROUPS, len(blanks) / 2) or (values.max() > 1 and np.ptp(blanks)):
        return ()
    noun = groups.noun
    pattern = "recorded once" if values.max() == 1 else f"blank in {ROW.counted(int(blanks[0]))}"
    note = Finding(
        "sparse-outcome",
        "info",
        f"{quoted(name)} is {pattern} for each {noun.one}{'' if has_any.all() else ' that has it'}. Balance and "
        f"scores use the {ROW.counted(int(values.sum()))} with a value, and the others still get a fold.",
    )
    if has_any.all():
        return (note,)
    lacking = int(np.count_nonzero(~has_any))
    rows = np.flatnonzero(look_up(~has_any, groups.codes, missing=False))
    message = (
        f"{quoted(name)} is missing for {noun.counted(lacking)} ({percent(lacking / groups.count)}; "
        f"{data.table.rows_named(rows)}). {agree(lacking, 'It still gets', 'They still get')} a fold, but "
        f"{agree(lacking, 'counts', 'count')} for nothing in the outcome's balance or in scores."
    )
    return Finding("missing-outcome", "warning", message), note


def number_codes(table: Table, name: str, values: Floats) -> tuple[Finding, ...]:
    """Warn of numbers that are usual codes for missing, and lie apart from all the others."""
    return _findings(table, name, coded_numbers(values), "numbers")


def time_codes(table: Table, times: Times) -> tuple[Finding, ...]:
    """Warn of times that are usual codes for missing or for "still open", and lie apart from all the others."""
    distinct = times.distinct
    if pa.types.is_floating(distinct.type):
        return number_codes(table, times.name, look_up(distinct.to_numpy(), times.ranks, missing=np.nan))
    if not (pa.types.is_timestamp(distinct.type) or pa.types.is_date(distinct.type)):
        return ()
    days = distinct.cast(pa.date32(), safe=False).cast(pa.int32()).to_numpy().astype(np.float64)

    def is_apart(value: float, low: float, high: float) -> bool:
        return max(low - value, value - high) > max(_DAYS_APART, (high - low) * _FAR_IF_REPEATED)

    could_be = np.isin(days, _CODE_DAYS) | (days > _LAST_REAL_DAY) | (days <= _FIRST_REAL_DAY)
    return _findings(table, times.name, look_up(_apart(days, could_be, is_apart), times.ranks, missing=False), "dates")


def coded_numbers(values: Floats) -> Bools:
    """Mark the numbers that are taken for codes."""
    if not np.isin([np.fmin.reduce(values), np.fmax.reduce(values)], _NUMBER_CODES).any():
        return np.zeros(len(values), bool)
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    could_be = np.isin(distinct, _NUMBER_CODES)

    def is_apart(value: float, low: float, high: float) -> bool:
        gap, spread = low - value if value < 0 else value - high, high - low
        if value < 0 <= low and gap > 1 and np.count_nonzero(~could_be) >= _MANY_VALUES:
            return True
        is_repeated = abs(value) > 9 and counts[distinct == value].sum() >= _REPEATED
        return gap > max(spread * (_FAR_IF_REPEATED if is_repeated else _FAR), abs(value) / 10, 2)

    return np.isin(values, distinct[_apart(distinct, could_be, is_apart)])


def _apart(ordered: Floats, could_be: Bools, is_apart: Callable[[float, float, float], bool]) -> Bools:
    """Mark the possible codes that lie apart from the least and the largest of two or more ordinary values."""
    marks = np.zeros(len(ordered), bool)
    ordinary = np.flatnonzero(~could_be)
    if len(ordinary) < 2:
        return marks
    low, high = ordered[ordinary[[0, -1]]]
    # Going outwards, a possible code that is near is an ordinary value, and widens their range.
    for place in (*range(ordinary[0] - 1, -1, -1), *range(ordinary[-1] + 1, len(ordered))):
        marks[place] = is_apart(ordered[place], low, high)
        if not marks[place]:
            low, high = min(low, ordered[place]), max(high, ordered[place])
    return marks


def _findings(table: Table, name: str, coded: Bools, plural: str) -> tuple[Finding, ...]:
    if not coded.any():
        return ()
    spellings = Spellings.of(spread_cells(table.column(name)).filter(coded))
    words = pc.unique(without_zeros(spellings.texts)).to_pylist()
    if len(words) > _MANY_VALUES:
        return ()
    shown, count = listing(sorted(words)), len(words)
    message = (
        f"{quoted(name)} has {shown} in {table.rows_named(np.flatnonzero(coded))}, far from its other {plural}. "
        f"{agree(count, 'That looks like a code', 'Those look like codes')} for a missing value, which would distort "
        "the folds and the scores."
    )
    remedy = Remedy(f"Treat {shown} as missing in every column", "missing", (*table.settings.missing, *sorted(words)))
    return (Finding("missing-code", "warning", message, remedies=(remedy,), columns=(name,)),)
