"""Draws the one sample of rows on which the searches of the other columns work, so that their time is bounded."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import assert_never

import numpy as np

from foldstudio.audit.leaks.columns.ordered import OrderedColumn
from foldstudio.audit.leaks.search import LeakContext
from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Classes, Numbers
from foldstudio.table.cells.selection import few_cells, spread_cells
from foldstudio.table.dataset import Dataset, Groups

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 20_000, 2_000, 2_000_000
_FEWEST_GROUPS = 200
_RARE_ROWS = 300


@dataclass(frozen=True, eq=False)
class Sample:
    """Holds some of the rows in use, and reads each column's cells in them once."""

    data: Dataset
    # Positions in the table, rising.
    rows: Ints
    # How many of the table's rows each stands for, since rare outcomes are drawn more often.
    weights: Floats
    # Marks the rows that were drawn by group, and not added for their rare outcome.
    by_group: Bools
    # Says what was drawn; None if every row was.
    note: str | None
    _read: dict[str, OrderedColumn] = field(default_factory=dict, repr=False)

    @cached_property
    def groups(self) -> Ints:
        """Give each row's group, numbered from 0 within the sample."""
        return np.unique(self.data.groups.codes[self.rows], return_inverse=True)[1]

    @property
    def group_count(self) -> int:
        return int(self.groups.max(initial=-1)) + 1

    def column(self, name: str) -> OrderedColumn:
        if name not in self._read:
            table = self.data.table
            cells = few_cells(spread_cells(table.column(name)), self.rows)
            self._read[name] = OrderedColumn.of(cells, table.settings)
        return self._read[name]

    def columns(self, skipped: Collection[str | None]) -> Iterator[tuple[str, OrderedColumn]]:
        """Yield the file's columns by name, without the ID's and the skipped ones, and report progress."""
        names, left_out = self.data.table.names, {*skipped, *self.data.groups.columns}
        for place, name in enumerate(names):
            report_progress("Searching the other columns for leaks", place / len(names))
            if name not in left_out:
                yield name, self.column(name)


def sample_of(context: LeakContext) -> Sample:
    """Return the sample that all searches of this data share."""
    return context.keep(Sample, lambda: draw_sample(context.data))


def named_roles(data: Dataset) -> tuple[str, ...]:
    """Name the columns that the user chose as the outcome, the exposure and the time."""
    names = (data.outcome and data.outcome.name, data.exposure_name, data.times and data.times.name)
    return tuple(name for name in names if name)


def draw_sample(data: Dataset) -> Sample:
    """Draw whole groups with a fixed seed, and add rows of any outcome that would be too rare among them."""
    most = int(np.clip(_MOST_CELLS // len(data.table.names), _FEWEST_ROWS, _MOST_ROWS))
    rows = np.flatnonzero(data.groups.included)
    total = len(rows)
    if total <= most:
        return Sample(data, rows, np.ones(total), np.ones(total, bool), None)
    random = np.random.default_rng(0)
    drawn, are_whole = _draw_groups(data.groups, most, random)
    # Stratum 0 holds the rows without an outcome.
    strata = _outcome_strata(data) + 1
    sizes = np.bincount(strata[rows])
    wanted = min(_RARE_ROWS, most // len(sizes))
    rare = np.flatnonzero(np.bincount(strata[drawn], minlength=len(sizes)) < np.minimum(sizes, wanted))
    added = [random.permutation(np.flatnonzero(strata == one))[:wanted] for one in rare if one]
    rows = np.unique(np.concatenate([drawn, *added]))
    weights = sizes[strata[rows]] / np.bincount(strata[rows])[strata[rows]]
    how = (
        ("in whole groups" if are_whole else "from a random choice of groups")
        if data.groups.is_grouped
        else "at random"
    )
    extra = ", with extra rows of rare outcomes" if added else ""
    note = f"Judged on a sample of {len(rows):,} of the {total:,} rows, drawn {how}{extra}."
    return Sample(data, rows, weights, np.isin(rows, drawn), note)


def _draw_groups(groups: Groups, most: int, random: np.random.Generator) -> tuple[Ints, bool]:
    """Return about `most` rows and whether their groups are whole, which very large groups cannot be."""
    count = min(groups.count, max(_FEWEST_GROUPS, groups.count * most // int(groups.sizes.sum())))
    # The extra place is that of excluded rows.
    chosen = np.zeros(groups.count + 1, bool)
    chosen[random.choice(groups.count, count, replace=False)] = True
    rows = np.flatnonzero(chosen[groups.codes])
    if len(rows) <= 1.5 * most:
        return rows, True
    return np.sort(random.choice(rows, most, replace=False)), False


def _outcome_strata(data: Dataset) -> Ints:
    """Give each row's class, or for a number whether it is other than zero; -1 where the outcome is missing."""
    match data.outcome:
        case None:
            return np.full(len(data.table), -1, np.int8)
        case Classes():
            return data.outcome.codes
        case Numbers():
            return np.where(data.outcome.known, data.outcome.values != 0, np.int8(-1))
        case _:
            assert_never(data.outcome)
