"""Derives the columns in use from a table's cells."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.variables import Numbers, Variable
from foldstudio.base.words import quoted
from foldstudio.table.columns.kinds import variable_kind
from foldstudio.table.dataset import Dataset, Groups
from foldstudio.table.dates.times import read_times
from foldstudio.table.ids.groups import derive_groups
from foldstudio.table.matches.joining import joined
from foldstudio.table.missing_values import missing_rows, number_codes, refuse_empty, time_codes
from foldstudio.table.numbers.column import counted_once, read_numbers
from foldstudio.table.outcome.classes import read_classes
from foldstudio.table.outcome.follow_up import FollowUpRequest
from foldstudio.table.outcome.read import OutcomeRequest, with_outcome
from foldstudio.table.table import Table, never_calculated


def derive_dataset(
    table: Table,
    *,
    group: tuple[str, ...] = (),
    link: tuple[str, ...] = (),
    blank_ids: str | None = None,
    exact_ids: bool = False,
    outcome: str | None = None,
    outcome_kind: str | None = None,
    positive: tuple[str, ...] = (),
    follow_up: FollowUpRequest | None = None,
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
    follow_up = follow_up or FollowUpRequest()
    for name in (*group, *link, outcome, *follow_up.columns, weight, *balance, time) if table.uncalculated else ():
        if name is not None and table.column(name).name in table.uncalculated:
            raise InputError(never_calculated([name]))
    grouping = (tuple(group), tuple(link), blank_ids, exact_ids)
    groups = table.remember(("groups", grouping), lambda: derive_groups(table, *grouping))
    if matched_rows is not None:
        groups = joined(groups, matched_rows(groups))
    data = Dataset(table, groups, findings=(*table.findings, *groups.findings))
    if weight is not None:
        data = _with_exposure(data, weight)
    if time is not None:
        data = _with_times(data, time)
    if outcome is not None:
        data = with_outcome(data, OutcomeRequest(outcome, outcome_kind, positive, outcome_is, follow_up))
    for name in balance:
        data = _with_balanced(data, table.column(name).name)
    return data


def _with_balanced(data: Dataset, name: str) -> Dataset:
    table = data.table
    variable: Variable
    if variable_kind(table, name) == "class":
        variable, findings = read_classes(table, name), tuple[Finding, ...]()
    else:
        numbers = read_numbers(table, name)
        variable = table.remember(("variable", name), lambda: Numbers(name, numbers.values))
        findings = (*numbers.findings, *number_codes(table, name, numbers.values))
    if not data.groups.included.all():
        variable = variable.only(data.groups.included)
    refuse_empty(name, variable.known, "value")
    return replace(data, balanced=(*data.balanced, variable), findings=(*data.findings, *findings))


def _with_exposure(data: Dataset, name: str) -> Dataset:
    name = data.table.column(name).name
    numbers = read_numbers(data.table, name)
    values, merged = counted_once(data.table, name, numbers.values)
    usable = (values > 0) & data.groups.included
    refuse_empty(name, usable, "positive exposure")
    findings = missing_rows(
        data,
        usable,
        "unusable-exposure",
        f"The exposure {quoted(name)} is missing, zero or negative",
        "Such rows keep their fold, but count for nothing in exposure, in rates or in scores weighted by exposure.",
    )
    exposure = np.where(usable, values, 0.0)
    findings = (*data.findings, *numbers.findings, *number_codes(data.table, name, numbers.values), *merged, *findings)
    return replace(data, exposure_name=name, exposure=exposure, findings=findings)


def _with_times(data: Dataset, name: str) -> Dataset:
    times = read_times(data.table, name)
    refuse_empty(times.name, (times.ranks >= 0) & data.groups.included, "date")
    findings = missing_rows(
        data,
        times.ranks >= 0,
        "missing-time",
        f"{quoted(times.name)} is missing",
        "Such rows cannot be placed in time, so a plan in time order neither trains on them nor validates them.",
    )
    findings += time_codes(data.table, times)
    return replace(data, times=times, findings=(*data.findings, *times.findings, *findings))
