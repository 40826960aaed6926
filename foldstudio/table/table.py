"""Holds a sheet's cells as they were read, and any columns computed beside them."""

import difflib
import threading
import unicodedata
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.column_kinds import Kind, kinds_chosen
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, agree, listing, quoted
from foldstudio.table.cells.arrow import about_unknown_zone, unknown_zone_in
from foldstudio.table.cells.as_text import cell_text, is_date
from foldstudio.table.column_names import unique_names
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source

T = TypeVar("T")
_DERIVED_COLUMNS_KEPT = 24
# Arrow writes a date wrongly if it is much further than this from 1970.
_MOST_DAYS = 30_000 * 365
_DERIVED_LOCK = threading.Lock()
_HEAD_ROWS, _HEAD_COLUMNS, _SHEETS_OFFERED = 30, 200, 3


@dataclass(frozen=True, eq=False)
class Column:
    """Holds one column's cells unchanged, so that they can be written back."""

    name: str
    # Text from a text file. A workbook's, Parquet file's or frame's column keeps its type if it has only one,
    # and is otherwise text. Null is a blank cell.
    cells: pa.ChunkedArray
    # For a text column with typed cells among the text: each row's number, date and boolean, or null,
    # as the fields of a struct. Such a cell needs no parsing, and is written back with its type.
    typed: pa.StructArray | None = None
    # Runs of rows, as (first, last) positions, that one merged cell covers. The first holds the value.
    merged: tuple[tuple[int, int], ...] = ()
    # None for a column of the file. For a computed one, the names of the file's columns that it was made from.
    computed_from: tuple[str, ...] | None = None
    # From SPSS, Stata and SAS: the label of each stored value, by that value as text, and the column's own label.
    value_labels: Mapping[str, str] = field(default_factory=dict)
    description: str = ""
    # The time zone of the cells, if it could not be looked up. They then hold the same instants in UTC.
    unknown_zone: str = ""

    def __post_init__(self) -> None:
        if zone := unknown_zone_in(self.cells.type):
            if not is_date(self.cells):
                raise InputError(about_unknown_zone(self.name, zone, "it cannot be read"))
            vars(self).update(cells=self.cells.cast(pa.timestamp(self.cells.type.unit, "UTC")), unknown_zone=zone)
        if is_date(self.cells):
            days = self.cells.to_numpy().astype("M8[D]")
            if len(far := days[np.abs(days.view(np.int64)) > _MOST_DAYS]):  # A blank stays negative.
                raise InputError(
                    f"{quoted(self.name)} holds the date {far[0]}, so it was probably converted with the wrong unit, "
                    "such as seconds for milliseconds. Correct that column or remove it."
                )


@dataclass(frozen=True, eq=False)
class Part:
    """Holds one of the tables that are stacked into another, such as that of train.csv."""

    # Such as "train" or "fold 2".
    name: str
    # What messages call it: usually its file's name.
    title: str
    table: "Table"
    # The position of its first row in the stacked table.
    start: int
    # Its own name for each of the stacked table's columns that it has.
    own_names: Mapping[str, str]

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + len(self.table))

    def placed(self, finding: Finding) -> Finding:
        """Return a finding about this part's own table, saying which part that is."""
        lead = f"{self.title}: "
        anonymous = finding.anonymous and lead + finding.anonymous
        return replace(finding, message=lead + finding.message, anonymous=anonymous)

    @contextmanager
    def naming_faults(self) -> Iterator[None]:
        """Make an error about this part's own table say which part that is."""
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.title}: {error.message}", *error.remedies) from None


@dataclass(frozen=True, eq=False)
class Table:
    """Holds the data rows of a sheet by column, and remembers what has been derived from them."""

    # Unique and never blank, so that each can be chosen.
    names: tuple[str, ...]
    # May convert a column when it is first asked for, so that unused columns cost nothing.
    columns: Sequence[Column]
    # Each row's number in its sheet, for messages and for writing labels back.
    row_numbers: Ints
    # The header cells as they stand, blank or repeated; None without a header.
    header: tuple[str, ...] | None = None
    source: Source | None = None
    # What the user overruled.
    settings: ReadSettings = field(default_factory=ReadSettings)
    findings: tuple[Finding, ...] = ()
    # The columns with formulas that have no stored value, and so read as blank.
    uncalculated: tuple[str, ...] = ()
    # Columns made beside the file's own. They are not in `names` or `columns`, so no writer sees them.
    computed: tuple[Column, ...] = ()
    # The tables that this one was stacked from. It then has no `source`, and its last column names each row's part.
    parts: tuple[Part, ...] = ()
    # The kinds that the user has given columns, by their exact names.
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    # The strptime format that the user has given the time column, by its exact name.
    time_formats: Mapping[str, str] = field(default_factory=dict)
    _derived: OrderedDict[Hashable, Any] = field(default_factory=OrderedDict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def sources(self) -> tuple[Source, ...]:
        """These are all the files that the rows came from."""
        return tuple(filter(None, (self.source, *(part.table.source for part in self.parts))))

    @property
    def is_from_files(self) -> bool:
        return len(self.sources) == max(len(self.parts), 1)

    @property
    def title(self) -> str:
        """Name the table's file, or those of its parts."""
        return self.source.path.name if self.source else listing([part.title for part in self.parts])

    def pieces(self, column: Column) -> list[tuple[Part, Column]]:
        """Return each part's own form of a stacked column, or nothing if the column was not stacked."""
        if not self.parts or column.name not in self.names or self.column(column.name) is not column:
            return []
        having = (part for part in self.parts if column.name in part.own_names)
        return [(part, part.table.column(part.own_names[column.name])) for part in having]

    def row_name(self, position: int) -> str:
        """Give a row's number as the user sees it, such as "4", or "4 of test.csv" among stacked parts."""
        within = [f" of {part.title}" for part in self.parts if part.start <= position]
        return f"{self.row_numbers[position]}{''.join(within[-1:])}"

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def find(self, name: str) -> int | None:
        """Return the position of one of the file's columns, whatever the case and spacing of its name."""
        if name in self._positions:
            return self._positions[name]
        matches = [i for i, own in enumerate(self.names) if _loosely(own) == _loosely(name)]
        if len(matches) > 1:
            alike = listing([quoted(self.names[i]) for i in matches], last="or")
            raise InputError(f"{quoted(name)} could be the column {alike}. Give its exact name.")
        return matches[0] if matches else None

    def column(self, name: str) -> Column:
        """Return the file's or computed column of this name, or raise an error that suggests where it may be."""
        for column in self.computed:
            if column.name == name:
                return column
        position = self.find(name)
        if position is None:
            by_loose_name = {_loosely(own): own for own in self.names}
            near = difflib.get_close_matches(_loosely(name), by_loose_name, n=3)
            hint = (
                f"Did you mean {listing([quoted(by_loose_name[one]) for one in near], last='or')}?"
                if near
                else f"The columns are {listing([quoted(own) for own in self.names], most=12)}."
            )
            raise InputError(
                f"There is no column {quoted(name)}. {hint}{self._place_read()}", *self._other_places(name)
            )
        return self.columns[position]

    def with_computed(self, name: str, cells: pa.ChunkedArray, sources: tuple[str, ...] = ()) -> "Table":
        """Return this table with one more computed column, which can be chosen like any other but is never written.

        `sources` names the file's columns that it was made from. If its name is taken it gets a number, so read the
        name from `computed[-1]`.
        """
        name = unique_names([*self.names, *(column.name for column in self.computed), name])[-1]
        column = Column(name, cells, computed_from=tuple(self.column(source).name for source in sources))
        wider = replace(self, computed=(*self.computed, column))
        return self._remembered_by(wider)

    def with_kinds(self, choices: tuple[str, ...]) -> "Table":
        """Return this table with the kinds that the user has given its columns, each as the text COLUMN=KIND."""
        kinds: dict[str, Kind] = {}
        for name, kind in kinds_chosen(choices):
            if (first := kinds.setdefault(self.column(name).name, kind)) != kind:
                raise InputError(f"{quoted(name)} is given two kinds, {first} and {kind}. Keep one.")
        if kinds == self.kinds:
            return self
        # What was derived under other kinds no longer holds, so the copy starts with an empty memory.
        return self.remember(("with kinds", frozenset(kinds.items())), lambda: replace(self, kinds=kinds))

    def with_time_format(self, names: Sequence[str], time_format: str | None) -> "Table":
        """Return this table with a format for the times in some columns, so that all who read them agree."""
        formats = {self.column(name).name: time_format for name in names} if time_format else {}
        if formats == self.time_formats:
            return self
        return self.remember(("with time format", *names, time_format), lambda: replace(self, time_formats=formats))

    def with_own_memory(self) -> "Table":
        """Return a copy that starts with this table's derived columns, and whose further ones displace none of them."""
        return self._remembered_by(replace(self))

    def _remembered_by(self, other: "Table") -> "Table":
        with _DERIVED_LOCK:
            other._derived.update(self._derived)
        return other

    def _place_read(self) -> str:
        if self.source is None or not self.source.has_layout:
            return ""
        what = "The file" if self.source.sheet is None else f"Sheet {quoted(self.source.sheet)}"
        header = f"row {self.source.header_row} as the header" if self.source.header_row else "no header"
        return f" {what} was read with {header}."

    def _other_places(self, name: str) -> Iterator[Remedy]:
        """Suggest where a column may be that is not here."""
        if self.source is None or not self.source.has_layout:
            return
        heads = [cell_text(column.cells[:_HEAD_ROWS]).to_pylist() for column in self.columns[:_HEAD_COLUMNS]]
        for number, *cells in zip(self.row_numbers[:_HEAD_ROWS].tolist(), *heads, strict=True):
            if _loosely(name) in map(_loosely, filter(None, cells)):
                yield Remedy(f"Take row {number} as the header", "header_row", number)
                return
        if self.source.header_row != 1:
            yield Remedy("Choose the header row", "header_row")
        others = [sheet for sheet in self.source.sheets if sheet != self.source.sheet]
        if len(others) > _SHEETS_OFFERED:
            yield Remedy("Choose the sheet", "sheet")
        else:
            yield from (Remedy(f"Read sheet {quoted(sheet)}", "sheet", sheet) for sheet in others)

    def rows_named(self, positions: Ints) -> str:
        """Name rows by the numbers that the user sees, as in "rows 4, 9 and 12 more"."""
        numbers = [self.row_name(position) for position in positions[:5]]
        return f"{ROW.of(len(positions))} {listing(numbers, len(positions))}"

    def remember(self, key: Hashable, derive: Callable[[], T]) -> T:
        """Work out a derived column once, so that a changed setting does not parse the cells again.

        No thread waits for another's `derive`. Two that ask at once each do the work, and both get the first result.
        """
        with _DERIVED_LOCK:
            known = [self._derived[key]] if key in self._derived else []
        value: T = known[0] if known else derive()
        with _DERIVED_LOCK:
            value = self._derived.setdefault(key, value)
            self._derived.move_to_end(key)
            if len(self._derived) > _DERIVED_COLUMNS_KEPT:
                self._derived.popitem(last=False)
        return value


def never_calculated(names: Sequence[str]) -> str:
    return (
        f"{listing([quoted(name) for name in names])} {agree(len(names), 'has', 'have')} formulas that were never "
        "calculated, so they read as blank. Open the workbook in a spreadsheet, recalculate and save it again."
    )


def _loosely(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())
