"""Gives each of a table's columns its role in a study, and hands out their views by role."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.dataset import Dataset

# From this merit up, a column is suggested outright. Below it, it is only listed as one to try.
SURE = 4


class Role(Enum):
    """What a column is for. The value completes the phrase "left out, as it is"."""

    GROUP = "the ID"
    LINK = "a link"
    OUTCOME = "the outcome"
    FOLLOW_UP = "the follow-up"
    EXPOSURE = "the exposure"
    TIME = "the time"
    FOLDS = "folds"
    # A column that only seems to hold the folds of an earlier plan.
    EARLIER_FOLDS = "earlier folds"
    PREDICTION = "predictions"
    TARIFF = "a tariff"
    # Any other column, whether or not it turns out to be of use to a model.
    PREDICTOR = "a predictor"


@dataclass(frozen=True, eq=False)
class Columns:
    """Holds the role of each of the file's columns, and reads each at most once."""

    data: Dataset
    # In the order of the file.
    roles: Mapping[str, Role]
    # The rows that the views show, rising; None for all.
    rows: Ints | None = None
    # Small results of reading all the columns, which outlast the views if their owner hands them on.
    kept: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    _views: dict[str, ColumnView] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, data: Dataset, others: Mapping[str, Role] | None = None) -> "Columns":
        """Take the roles from the columns in use. `others` gives those that a dataset does not know of."""
        in_use = {
            # Its start is known in advance.
            Role.FOLLOW_UP: data.outcome.follow_up[-1:] if data.outcome else [],
            Role.TIME: [data.times.name] if data.times else [],
            Role.EXPOSURE: [data.exposure_name] if data.exposure_name else [],
            Role.LINK: [name for link in data.groups.links for name in link.file_columns],
            Role.GROUP: data.groups.columns,
            Role.OUTCOME: [data.outcome.name] if data.outcome else [],
        }
        roles = {**(others or {}), **{name: role for role, names in in_use.items() for name in names}}
        return cls(data, {name: roles.get(name, Role.PREDICTOR) for name in data.table.names})

    def __getitem__(self, name: str) -> ColumnView:
        if name not in self._views:
            times = self.data.times if self.data.times and self.data.times.name == name else None
            self._views[name] = ColumnView(self.data.table, name, self.rows, times, self.roles.get(name) is Role.GROUP)
        return self._views[name]

    def named(self, *roles: Role) -> tuple[str, ...]:
        return tuple(name for name, role in self.roles.items() if role in roles)

    def views(self, *roles: Role) -> Iterator[ColumnView]:
        """Yield the columns of these roles, and report progress."""
        names = self.named(*roles)
        for place, name in enumerate(names):
            report_progress("Looking at the other columns", place / len(names))
            yield self[name]
