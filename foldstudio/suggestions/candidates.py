"""Measures a column that may have a role: on a sample where that will do, and on all rows for its repeats."""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.column_kinds import Kind
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import sample_rows, spread_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.columns.headings import Heading, heading_of
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.table import Table

ACTIVITY = "Looking at the columns"
FEW_VALUES = 5


@dataclass(frozen=True, eq=False)
class Candidate:
    table: Table
    name: str

    @property
    def heading(self) -> Heading:
        return heading_of(self.name)

    @cached_property
    def sample(self) -> ColumnView:
        report_progress(ACTIVITY)
        return ColumnView(self.table, self.name, sample_rows(len(self.table)))

    @property
    def kind(self) -> Kind:
        return self.sample.kind

    @property
    def chosen_kind(self) -> Kind | None:
        """The kind that the user gave it, which overrules its heading."""
        return self.table.kinds.get(self.name)

    @property
    def distinct(self) -> int:
        """The number of different values in the sample."""
        return self.sample.count

    @cached_property
    def numbers(self) -> Floats:
        """The numbers in the sample's filled rows, if it is a column of numbers."""
        return self.sample.values[self.sample.filled] if self.kind == "number" else np.empty(0)

    @property
    def is_amount(self) -> bool:
        """Whether the values are many numbers, none of them negative."""
        return self.kind == "number" and self.distinct > FEW_VALUES and bool(self.numbers.min() >= 0)

    @property
    def is_share(self) -> bool:
        """Whether the values are many, and all lie from 0 to 1."""
        return self.is_amount and self.sample.has_fractions and self.numbers.max() <= 1

    @cached_property
    def is_coded(self) -> bool:
        """Whether the values are single words with a letter and a digit, such as N626VA."""
        is_code = matches(self.sample.texts, r"[\w/#-]*(\pL[\w/#-]*\d|\d[\w/#-]*\pL)[\w/#-]*")
        return not self.sample.is_ordered and bool(np.count_nonzero(is_code) > 0.9 * self.distinct)

    @property
    def is_in_runs(self) -> bool:
        """Whether rows of one value lie together, as where a table is sorted by it."""
        runs = np.count_nonzero(np.diff(self.sample.codes)) + 1
        return bool(runs <= 1.5 * self.distinct and 1.5 * runs <= len(self.sample.codes))

    @cached_property
    def codes(self) -> Ints:
        """A code for each of all rows, or -1, since a sample seldom holds two of a policy's years.

        These are only hashed, which spares the sorting that a view's codes need.
        """
        report_progress(ACTIVITY)
        spellings = Spellings.of(spread_cells(self.table.column(self.name)))
        is_missing = missing_texts(spellings.texts, self.table.settings)
        codes: Ints = np.where(is_missing, -1, np.cumsum(~is_missing, dtype=np.int32) - 1)[spellings.codes]
        return codes

    @cached_property
    def count(self) -> int:
        """The number of different values in all rows."""
        return int(self.codes.max(initial=-1)) + 1

    @cached_property
    def filled(self) -> int:
        return int(np.count_nonzero(self.codes >= 0))


def combinations(*columns: Candidate) -> int:
    """Count the different combinations of values that the rows hold."""
    report_progress(ACTIVITY)
    keys = np.zeros(len(columns[0].table), np.int64)
    for column in columns:
        keys = keys * (column.count + 1) + column.codes + 1
    return int(np.count_nonzero(np.diff(np.sort(keys)))) + 1
