"""Draws the one sample of rows on which the searches of the other columns work, so that their time is bounded."""

from dataclasses import dataclass, replace

import numpy as np

from foldstudio.audit.leaks.search import LeakContext
from foldstudio.base.arrays import Bools, Floats, Ints, dense_ranks
from foldstudio.base.cached import cached_property
from foldstudio.table.columns.roles import Columns
from foldstudio.table.dataset import Dataset, Groups

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 20_000, 2_000, 2_000_000
_FEWEST_GROUPS = 200
_RARE_ROWS = 300


@dataclass(frozen=True, eq=False)
class Sample:
    """Holds some of the rows in use, and reads each column's cells in them once."""

    # They show only the sample's rows.
    columns: Columns
    # Positions in the table, rising.
    rows: Ints
    # How many of the table's rows each stands for, since rare outcomes are drawn more often.
    weights: Floats
    # Marks the rows that were drawn by group, and not added for their rare outcome.
    by_group: Bools
    # Says what was drawn; None if every row was.
    note: str | None

    @property
    def data(self) -> Dataset:
        return self.columns.data

    @cached_property
    def groups(self) -> Ints:
        """Give each row's group, numbered from 0 within the sample."""
        return dense_ranks(self.data.groups.codes[self.rows])

    @property
    def group_count(self) -> int:
        return int(self.groups.max(initial=-1)) + 1


def sample_of(context: LeakContext) -> Sample:
    """Return the sample that all searches of this data share."""
    return context.keep(Sample, lambda: draw_sample(context.columns))


def draw_sample(columns: Columns) -> Sample:
    """Draw whole groups with a fixed seed, and add rows of any outcome that would be too rare among them."""
    data = columns.data
    most = int(np.clip(_MOST_CELLS // len(data.table.names), _FEWEST_ROWS, _MOST_ROWS))
    rows = np.flatnonzero(data.groups.included)
    total = len(rows)
    if total <= most:
        return Sample(replace(columns, rows=rows), rows, np.ones(total), np.ones(total, bool), None)
    random = np.random.default_rng(0)
    drawn, are_whole = _draw_groups(data.groups, most, random)
    # Stratum 0 holds the rows without an outcome.
    strata = data.outcome.sampling_strata + 1 if data.outcome else np.zeros(len(data.table), np.int8)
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
    return Sample(replace(columns, rows=rows), rows, weights, np.isin(rows, drawn), note)


def _draw_groups(groups: Groups, most: int, random: np.random.Generator) -> tuple[Ints, bool]:
    """Return about `most` rows and whether their groups are whole, which very large groups cannot be."""
    count = min(groups.count, max(_FEWEST_GROUPS, groups.count * most // int(groups.sizes.sum())))
    rows = groups.rows_of(random.choice(groups.count, count, replace=False))
    if len(rows) <= 1.5 * most:
        return rows, True
    return np.sort(random.choice(rows, most, replace=False)), False
