"""Defines the values that hold the columns in use, once they are derived from a table's cells."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.variables import Classes, Variable
from foldstudio.base.words import Noun
from foldstudio.table.ids.column import IdColumn
from foldstudio.table.table import Table


@dataclass(frozen=True, eq=False)
class Groups:
    """Says which rows belong together, and holds the IDs that lookups, kept folds and projects match on."""

    # The parts of the ID, read from the file's columns or from computed ones. Without an ID, the links stand in.
    ids: tuple[IdColumn, ...]
    # Each row's group, numbered in the order of the IDs' canonical text; -1 for an excluded row.
    codes: Ints
    count: int
    # What the user would call one: "policy" for a column PolicyNum.
    noun: Noun
    # The IDs of the given groups, as text to show.
    names_of: Callable[[Ints], pa.Array]
    findings: tuple[Finding, ...] = ()
    # The columns whose shared values join groups.
    links: tuple[IdColumn, ...] = ()
    # Where links or matches have joined IDs: the groups as the IDs alone make them.
    unlinked: "Groups | None" = None
    # Where matches are kept together: two rows of positions, which hold a row of each ID of each matched pair.
    matched_rows: Ints | None = None

    @property
    def is_grouped(self) -> bool:
        """This is false where nothing groups the rows, so that each is its own group."""
        return bool(self.ids) or self.unlinked is not None

    @property
    def id_names(self) -> tuple[str, ...]:
        """These are the names of the ID's parts, as in messages and in the header of a lookup."""
        return tuple(part.name for part in self.ids)

    @property
    def columns(self) -> tuple[str, ...]:
        """These are the file's own columns that hold the ID, or that a computed ID was made from."""
        return tuple(name for part in self.ids for name in part.file_columns)

    @cached_property
    def included(self) -> Bools:
        return self.codes >= 0

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=self.count + 1)[1:]

    @property
    def excluded_rows(self) -> int:
        return len(self.codes) - int(self.sizes.sum())

    @cached_property
    def first_rows(self) -> Ints:
        """Give the position of each group's first row."""
        first = np.full(self.count + 1, len(self.codes))
        np.minimum.at(first, self.codes, np.arange(len(self.codes)))
        return first[:-1]

    def totals(self, values: Floats | Bools) -> Floats:
        """Sum a value per row within each group, leaving out excluded rows."""
        return np.bincount(self.codes + 1, values, self.count + 1)[1:].astype(np.float64, copy=False)

    def name(self, group: int) -> str:
        return str(self.names_of(np.array([group]))[0].as_py())


@dataclass(frozen=True, eq=False)
class Times:
    """Holds a time column as ranks, since most plans need only the order of its times."""

    name: str
    # Each row's place among the distinct times, earliest first; -1 where it is missing.
    ranks: Ints
    count: int
    # The time at a rank, as text to show.
    label: Callable[[int], str]
    # The distinct times themselves, earliest first.
    distinct: pa.Array
    findings: tuple[Finding, ...] = ()
    # Why the ranks may not be the true order. No plan is then made, and a stored one fails its check.
    doubt: InputError | None = None


@dataclass(frozen=True, eq=False)
class Dataset:
    """Holds the columns in use as arrays. In the outcome and the balanced columns, an excluded row is missing."""

    table: Table
    groups: Groups
    outcome: Variable | None = None
    # The class that a probability is of, as a place in the outcome's labels; only for two classes.
    positive: int | None = None
    balanced: tuple[Variable, ...] = ()
    exposure_name: str | None = None
    # Positive, or 0 where it is missing or not positive.
    exposure: Floats | None = None
    times: Times | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def positive_label(self) -> str | None:
        """This is the name of the class that a probability is of, if the outcome has two classes."""
        if isinstance(self.outcome, Classes) and self.positive is not None:
            return self.outcome.labels[self.positive]
        return None

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.balanced if self.outcome is None else (self.outcome, *self.balanced)
