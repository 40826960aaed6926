"""Defines the values that hold the columns in use, once they are derived from a table's cells."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Bools, Floats, Ints, count_codes, first_rows_of, sum_by_code
from foldstudio.base.cached import cached_property
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.outcomes import Outcome
from foldstudio.base.settings.durations import Calendar
from foldstudio.base.variables import Variable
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
    # Where the groups are blocks of places: the groups that were put into them.
    unblocked: "Groups | None" = None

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
        return count_codes(self.codes, self.count)

    @property
    def excluded_rows(self) -> int:
        return len(self.codes) - int(self.sizes.sum())

    @cached_property
    def first_rows(self) -> Ints:
        """Give the position of each group's first row."""
        return first_rows_of(self.codes, self.count)

    def rows_of(self, groups: Ints) -> Ints:
        """Give the positions, rising, of all the rows of these groups."""
        # The extra place is that of excluded rows.
        is_chosen = np.zeros(self.count + 1, np.bool_)
        is_chosen[groups] = True
        return np.flatnonzero(is_chosen.take(self.codes))

    def totals(self, values: Floats | Bools) -> Floats:
        """Sum a value per row within each group, leaving out excluded rows."""
        return sum_by_code(self.codes, values, self.count)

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
    # None for plain numbers, and for codes that are no dates.
    calendar: Calendar | None = None


@dataclass(frozen=True, eq=False)
class Places:
    """Says where the rows lie, and how far from them the model will predict."""

    # The two columns, by the names of their settings.
    columns: Mapping[str, str]
    # In metres, on a plane or on the globe; NaN where a row has no usable place.
    points: Floats
    # The rows that have a place, in an order that does not depend on the file's.
    order: Ints
    # The quantiles of the distance from the area to the nearest row.
    prediction_distances: Floats
    # Without an area of the user's, it is the sample's hull.
    has_area: bool = False
    # Whether the user has said that the model will predict at new places.
    are_new: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    """Holds the columns in use as arrays. In the outcome and the balanced columns, an excluded row is missing."""

    table: Table
    groups: Groups
    outcome: Outcome | None = None
    balanced: tuple[Variable, ...] = ()
    exposure_name: str | None = None
    # Positive, or 0 where it is missing or not positive.
    exposure: Floats | None = None
    times: Times | None = None
    findings: tuple[Finding, ...] = ()
    # "total" if a number is divided by any exposure, or "rate" if the table holds it so already.
    outcome_is: str = "total"
    places: Places | None = None

    @property
    def positive(self) -> int | None:
        """This is the class that a probability is of, as a place in the outcome's labels; only for two classes."""
        return self.outcome.positive if self.outcome else None

    @property
    def positive_label(self) -> str | None:
        return self.outcome.positive_label if self.outcome else None

    @property
    def variable_columns(self) -> tuple[str, ...]:
        """These are the columns that the variables are read from."""
        of_outcome = (self.outcome.name, *self.outcome.follow_up) if self.outcome else ()
        return (*of_outcome, *(one.name for one in self.balanced))

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.balanced if self.outcome is None else (*self.outcome.balanced, *self.balanced)
