"""Where an outcome of two classes is constant within groups, its events are counted by group as well as by row."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import percent, quoted
from foldstudio.table.dataset import Dataset


@dataclass(frozen=True)
class GroupEvents:
    """This counts the groups and the rows that have an outcome, and those of them that have the positive class."""

    event_groups: int
    groups: int
    event_rows: int
    rows: int


def group_events(data: Dataset) -> GroupEvents | None:
    """Count the events, or return None unless the outcome has two classes and each group has only one of them."""
    if not (data.outcome and (event := data.outcome.events)) or data.positive is None or not data.groups.is_grouped:
        return None
    rows, events = data.groups.totals(data.outcome.known), data.groups.totals(event[1])
    if rows.max() < 2 or ((events > 0) & (events < rows)).any():
        return None
    return GroupEvents(int(np.count_nonzero(events)), int(np.count_nonzero(rows)), int(events.sum()), int(rows.sum()))


def group_event_findings(data: Dataset, unit: str) -> Iterator[Finding]:
    """Tell the count by group, and offer the group unit, if groups of unlike sizes make the two shares differ."""
    events, noun = group_events(data), data.groups.noun
    if events is None or data.outcome is None or np.ptp(data.groups.sizes) == 0:
        return
    yield Finding(
        "outcome-per-group",
        "info",
        f"{quoted(data.outcome.name)} is constant within each {noun.one}. It is {quoted(str(data.positive_label))} for "
        f"{events.event_groups:,} of {noun.counted(events.groups)} ({percent(events.event_groups / events.groups)}), "
        f"which hold {percent(events.event_rows / events.rows)} of the rows.",
        remedies=() if unit == "group" else (Remedy(f"Count each {noun.one} equally", "unit", "group"),),
    )
