"""Reads the settings that limit a plan in time against the time column, and names a back-test's splits by date."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from foldstudio.audit.findings.splits import labelled_rows
from foldstudio.base.arrays import look_up
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.durations import Calendar, Duration, Length, length_of
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, agree, listing, percent, quoted
from foldstudio.engine.plan import Plan
from foldstudio.study.choices import Choices
from foldstudio.table.dataset import Dataset, Times
from foldstudio.table.dates.calendar import may_be_quarters
from foldstudio.table.dates.codes.read import formats_offered
from foldstudio.table.dates.typed_time import first_rank_from
from foldstudio.table.table import Table


@dataclass(frozen=True, eq=False)
class TimeLimits:
    """Holds the gap, the window and the start of the test part, in the terms of the time column."""

    gap: Length = 0
    window: Length | None = None
    # Only where the gap or the window is a duration.
    calendar: Calendar | None = None
    # The rank of the test part's first time.
    test_from: int | None = None
    # Why the gap or the window may be measured wrongly. No plan is then made, and any other fails those checks.
    doubts: dict[str, InputError] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Dataset, choices: Choices) -> Self:
        """Raise InputError for a duration that the column cannot measure, or a start that leaves one side empty."""
        if data.times is None:
            return cls()
        gap, window = length_of(choices.gap), None if choices.window is None else length_of(choices.window)
        calendar, doubts = None, {}
        for name, length in (("gap", gap), ("window", window)):
            if isinstance(length, Duration):
                calendar = _calendar_for(data.table, data.times, name, length)
                if may_be_quarters(calendar):
                    problem = "could hold quarters or the first four months of each year"
                    doubts[name] = _unmeasurable(data.times, problem, name, length)
        start = None if choices.test_from is None else _test_start(data, data.times, choices.test_from)
        return cls(gap, window, calendar, start, doubts)


def _calendar_for(table: Table, times: Times, setting: str, duration: Duration) -> Calendar:
    calendar = times.calendar
    if calendar is None:
        error = _unmeasurable(times, "does not hold dates", setting, duration)
        raise InputError(error.message, *formats_offered(table, table.column(times.name)), *error.remedies)
    if calendar.whole and (not duration.months or (calendar.whole == "year" and duration.months % 12)):
        raise _unmeasurable(times, f"holds whole {calendar.whole}s", setting, duration)
    return calendar


def _unmeasurable(times: Times, problem: str, setting: str, duration: Duration) -> InputError:
    return InputError(
        f"{quoted(times.name)} {problem}, so it cannot measure a {setting} of {duration.in_words}. Give the {setting} "
        "as a count of its distinct values, such as 2.",
        Remedy(f"Choose another {setting}", setting),
    )


def _test_start(data: Dataset, times: Times, typed: str) -> int:
    start = first_rank_from(data.table, times, typed)
    ranks = times.ranks[data.groups.included & (times.ranks >= 0)]
    if len(ranks) and ranks.min() < start <= ranks.max():
        return start
    side = "from then on to test" if not len(ranks) or start > ranks.max() else "before then to train on"
    covered = f" runs from {times.label(ranks.min())} to {times.label(ranks.max())}" if len(ranks) else " is empty"
    raise InputError(
        f"The test part cannot start at {quoted(typed)}: {quoted(times.name)}{covered}, so no row lies {side}.",
        Remedy("Choose another start", "test_from"),
    )


def named_by_dates(plan: Plan, data: Dataset, choices: Choices) -> Plan:
    """Name each split of a back-test by the period that it validates, provided that no two would get one name."""
    times = data.times
    if times is None or not (plan.has_column_per_split and choices.target.in_time_order):
        return plan
    periods = []
    for labelling in plan.labellings:
        ranks = times.ranks[(labelling.codes == labelling.validated[0]) & (times.ranks >= 0)]
        if not len(ranks):
            return plan
        periods.append((times.label(int(ranks.min())), times.label(int(ranks.max()))))
    # The time of day is left off where the days alone tell the splits apart.
    for ends in ([(first.split(" ")[0], last.split(" ")[0]) for first, last in periods], periods):
        if len({first for first, _ in ends}) == len(ends):
            return replace(plan, periods=tuple(" to ".join(dict.fromkeys(pair)) for pair in ends))
    return plan


def rows_left_out(plan: Plan, data: Dataset, choices: Choices) -> Iterator[Finding]:
    """Say which rows an out-of-time test part left without any label, and why."""
    start, groups = TimeLimits.of(data, choices).test_from, data.groups
    if start is None or data.times is None:
        return
    ranks, unused = data.times.ranks, groups.included & ~labelled_rows(plan)
    is_tested = np.zeros(groups.count, bool)
    if choices.target.whole_groups:
        is_tested[groups.codes[plan.labellings[0].test_rows]] = True
    used = ranks[groups.included & ~unused & (ranks < start)]
    is_in_use = (ranks >= used.min(initial=start)) & (ranks <= used.max(initial=-1))
    if not (choices.gap or choices.window):
        is_in_use = (ranks >= 0) & (ranks < start)
    reasons = {
        f"with no time in {quoted(data.times.name)}": ranks < 0,
        f"from {choices.test_from} on, of {groups.noun.many} that also have earlier rows": ranks >= start,
        f"before then, of {groups.noun.many} that are in the test part": (
            is_in_use & look_up(is_tested, groups.codes, missing=False)
        ),
    }
    left_out = {reason: rows for reason, mask in reasons.items() if len(rows := np.flatnonzero(mask & unused))}
    if not left_out:
        return
    count = sum(map(len, left_out.values()))
    parts = [f"{len(rows):,} {reason} ({data.table.rows_named(rows)})" for reason, rows in left_out.items()]
    for_groups = any(ranks[rows[0]] >= 0 for rows in left_out.values())
    yield Finding(
        "rows-left-out",
        "warning",
        f"{ROW.counted(count)}, {percent(count / groups.sizes.sum())} of the data, had to be left out and "
        f"{agree(count, 'has', 'have')} no label: {listing(parts)}."
        + (f" That way the test part holds only {groups.noun.many} that the model has not seen." if for_groups else ""),
        remedies=(Remedy("Test on all later rows", "target", "later"),) if for_groups else (),
    )
