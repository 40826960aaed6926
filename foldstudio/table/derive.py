"""Derives the columns in use from a table's cells."""

from collections.abc import Callable
from dataclasses import replace
from typing import assert_never

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.base.words import ROW, percent, quoted
from foldstudio.table.dataset import Dataset, Groups
from foldstudio.table.dates.times import read_times
from foldstudio.table.ids.groups import derive_groups
from foldstudio.table.matches.joining import joined
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.numbers.merged_amounts import counted_once, refuse_unlike_merges
from foldstudio.table.outcome.classes import positive_class, read_classes
from foldstudio.table.outcome.missing_rows import outcome_by_design
from foldstudio.table.profile import column_kind, variable_kind
from foldstudio.table.table import Table, never_calculated

_AS_CLASSES = Remedy("Treat the values as classes", "outcome_kind", "class")
_AS_NUMBERS = Remedy("Treat the values as numbers", "outcome_kind", "number")


def derive_dataset(
    table: Table,
    *,
    group: tuple[str, ...] = (),
    link: tuple[str, ...] = (),
    blank_ids: str | None = None,
    exact_ids: bool = False,
    outcome: str | None = None,
    outcome_kind: str | None = None,
    positive: str | None = None,
    balance: tuple[str, ...] = (),
    weight: str | None = None,
    outcome_is: str | None = None,
    time: str | None = None,
    matched_rows: Callable[[Groups], Ints] | None = None,
) -> Dataset:
    """Read the chosen columns into a dataset. Without `group`, each row is its own group.

    `matched_rows` gives the pairs of rows whose groups are to be joined.
    """
    if not len(table):
        raise InputError("The table has no rows of data.")
    for name in (*group, *link, outcome, weight, *balance, time) if table.uncalculated else ():
        if name is not None and table.column(name).name in table.uncalculated:
            raise InputError(never_calculated([name]))
    grouping = (tuple(group), tuple(link), blank_ids, exact_ids)
    groups = table.remember(("groups", grouping), lambda: derive_groups(table, *grouping))
    if matched_rows is not None:
        groups = joined(groups, matched_rows(groups))
    data = Dataset(table, groups, findings=(*table.findings, *groups.findings))
    if weight is not None:
        data = _with_exposure(data, weight)
    if outcome is not None:
        data = _with_outcome(data, outcome, outcome_kind, outcome_is != "rate")
        data = replace(data, positive=_positive(data.outcome, positive))
    for name in balance:
        variable, findings = _variable(table, groups, name, variable_kind(table, name))
        data = replace(data, balanced=(*data.balanced, variable), findings=(*data.findings, *findings))
    return data if time is None else _with_times(data, time)


def _variable(
    table: Table, groups: Groups, name: str, kind: str, *ways_out: Remedy
) -> tuple[Variable, tuple[Finding, ...]]:
    name = table.column(name).name
    variable: Variable
    if kind == "class":
        variable, findings = read_classes(table, name, *ways_out), tuple[Finding, ...]()
    else:
        numbers = read_numbers(table, name, *ways_out)
        variable = table.remember(("variable", name), lambda: Numbers(name, numbers.values))
        findings = numbers.findings
    if not groups.included.all():
        variable = variable.only(groups.included)
    _refuse_empty(name, variable.known, "value")
    return variable, findings


def _with_outcome(data: Dataset, name: str, kind: str | None, is_total: bool) -> Dataset:
    kind = kind or variable_kind(data.table, name)
    could_be_numbers = kind == "class" and column_kind(data.table, name) == "number"
    ways_out = [_AS_CLASSES] if kind == "number" else [_AS_NUMBERS] if could_be_numbers else []
    outcome, findings = _variable(data.table, data.groups, name, kind, *ways_out)
    if isinstance(outcome, Numbers) and data.exposure_name is not None:
        refuse_unlike_merges(data.table, outcome.name, data.exposure_name)
    if isinstance(outcome, Numbers) and data.table.column(name).merged:
        values, merged = counted_once(data.table, outcome.name, outcome.values)
        outcome, findings = Numbers(outcome.name, values), findings + merged
    findings += outcome_by_design(data, outcome.name, outcome.known) or _lack(
        data,
        outcome.known,
        "missing-outcome",
        f"{quoted(outcome.name)} is missing",
        "Such rows still get a fold, but count for nothing in the outcome's balance or in scores.",
    )
    if isinstance(outcome, Numbers) and data.exposure is not None:
        outcome = _per_exposure(outcome, data.exposure, is_total)
    return replace(data, outcome=outcome, findings=(*data.findings, *findings))


def _per_exposure(outcome: Numbers, exposure: Floats, is_total: bool) -> Numbers:
    usable = np.where(exposure > 0, exposure, np.nan)
    rates = outcome.values / usable if is_total else np.where(exposure > 0, outcome.values, np.nan)
    _refuse_empty(outcome.name, ~np.isnan(rates), "value with a positive exposure")
    return Numbers(outcome.name, rates, exposure)


def _positive(outcome: Variable | None, wanted: str | None) -> int | None:
    match outcome:
        case Classes():
            return positive_class(outcome, wanted)
        case Numbers() if wanted is not None:
            raise InputError(
                f"{quoted(outcome.name)} is read as numbers, so it has no positive class.",
                Remedy("Name no positive class", "positive", None),
                _AS_CLASSES,
            )
        case Numbers() | None:
            return None
        case _:
            assert_never(outcome)


def _with_exposure(data: Dataset, name: str) -> Dataset:
    name = data.table.column(name).name
    numbers = read_numbers(data.table, name)
    values, merged = counted_once(data.table, name, numbers.values)
    usable = (values > 0) & data.groups.included
    _refuse_empty(name, usable, "positive exposure")
    findings = _lack(
        data,
        usable,
        "unusable-exposure",
        f"The exposure {quoted(name)} is missing, zero or negative",
        "Such rows keep their fold, but count for nothing in exposure, in rates or in scores weighted by exposure.",
    )
    exposure = np.where(usable, values, 0.0)
    findings = (*data.findings, *numbers.findings, *merged, *findings)
    return replace(data, exposure_name=name, exposure=exposure, findings=findings)


def _with_times(data: Dataset, name: str) -> Dataset:
    times = read_times(data.table, name)
    _refuse_empty(times.name, (times.ranks >= 0) & data.groups.included, "date")
    findings = _lack(
        data,
        times.ranks >= 0,
        "missing-time",
        f"{quoted(times.name)} is missing",
        "Such rows cannot be placed in time, so a plan in time order neither trains on them nor validates them.",
    )
    return replace(data, times=times, findings=(*data.findings, *times.findings, *findings))


def _refuse_empty(name: str, present: Bools, wanted: str) -> None:
    if not present.any():
        raise InputError(f"{quoted(name)} has no {wanted} in any row in use. Choose another column.")


def _lack(data: Dataset, present: Bools, code: str, seen: str, consequence: str) -> tuple[Finding, ...]:
    rows = np.flatnonzero(data.groups.included & ~present)
    if not len(rows):
        return ()
    share = len(rows) / np.count_nonzero(data.groups.included)
    where = f"{ROW.counted(len(rows))} ({percent(share)}; {data.table.rows_named(rows)})"
    return (Finding(code, "warning", f"{seen} in {where}. {consequence}"),)
