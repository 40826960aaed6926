"""These helpers let a finding refer to groups either by their IDs or without giving the IDs away."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.findings import Finding, Severity
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, listing, shortened
from foldstudio.table.dataset import Dataset

NAMED = 3


@dataclass(frozen=True)
class GroupNamer:
    data: Dataset
    show_ids: bool

    def one(self, group: int) -> str:
        """Name one group, as 'policy 138109' or 'one policy (1,145 rows, the first on row 4012)'."""
        groups = self.data.groups
        if not groups.is_grouped:
            return f"row {self._first_row(group)}"
        if self.show_ids:
            return f"{groups.noun.one} {self._id(group)}"
        size = ROW.counted(int(groups.sizes[group]))
        return f"one {groups.noun.one} ({size}, the first on row {self._first_row(group)})"

    def several(self, worst_first: Ints) -> str:
        """List groups, as 'A7, B2 and 5 more' or 'first seen on rows 4, 90 and 5 more'."""
        shown = [int(group) for group in worst_first[:NAMED]]
        if self.show_ids and self.data.groups.is_grouped:
            return listing([self._id(group) for group in shown], len(worst_first))
        rows = listing([self._first_row(group) for group in shown], len(worst_first))
        return f"first seen on {ROW.of(len(worst_first))} {rows}"

    def others(self, worst_first: Ints) -> str:
        """Count and list further groups, as 'one other policy (A7)' or '12 other policies (A7, B2, C9 and 9 more)'."""
        count = len(worst_first)
        counted = f"{'one' if count == 1 else f'{count:,}'} other {self.data.groups.noun.of(count)}"
        return f"{counted} ({self.several(worst_first)})"

    def _id(self, group: int) -> str:
        return shortened(self.data.groups.name(group).strip())

    def _first_row(self, group: int) -> str:
        return self.data.table.row_name(self.data.groups.first_rows[group])


def largest_first(groups: Ints, sizes: Ints | Floats) -> Ints:
    return groups[np.argsort(-sizes[groups], kind="stable")]


def finding_about(
    data: Dataset,
    code: str,
    severity: Severity,
    groups: Ints,
    word: Callable[[GroupNamer], str],
    *remedies: Remedy,
) -> Finding:
    """Make a finding about some groups, worded once with their IDs and once without."""
    named, anonymous = (word(GroupNamer(data, show_ids)) for show_ids in (True, False))
    return Finding(code, severity, named, anonymous, remedies, tuple(groups.tolist()))
