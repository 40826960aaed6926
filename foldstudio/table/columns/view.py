"""The one view of a column that suggestions, the search for leaks, the models and the window share."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Floats, Ints, count_codes, dense_ranks, look_up
from foldstudio.base.cached import cached_property
from foldstudio.base.errors import InputError
from foldstudio.base.settings.column_kinds import Kind
from foldstudio.base.settings.durations import MICROSECONDS_A_DAY
from foldstudio.table.cells.arrow import matches, one_array, replaced, trimmed
from foldstudio.table.cells.as_text import cell_text, is_date
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import excerpt, few_cells, spread_cells
from foldstudio.table.cells.spellings import Spellings, spellings_of
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.columns.headings import Heading, heading_of
from foldstudio.table.columns.kinds import column_kind
from foldstudio.table.dataset import Times
from foldstudio.table.dates.parsing import DateTexts
from foldstudio.table.dates.times import read_times
from foldstudio.table.numbers.column import numbers_among
from foldstudio.table.outcome.classes import class_keys
from foldstudio.table.table import Table


@dataclass(frozen=True, eq=False)
class _Reading:
    # One for each row, by which the rows sort; NaN where missing.
    values: Floats
    unread: int = 0
    doubt: InputError | None = None
    has_days: bool = False


@dataclass(frozen=True, eq=False)
class ColumnView:
    """Reads a column, or some of its rows, by its kind. Nothing is read until it is asked for, or ever refused."""

    table: Table
    name: str
    # Rising positions in the table; None for all rows.
    rows: Ints | None = None
    # For the column that puts the rows in time order: those times, so that no other use can read it differently.
    times: Times | None = None
    # Whether it holds the groups' IDs, which are labels even if they are written as numbers.
    is_group: bool = False

    @cached_property
    def kind(self) -> Kind:
        if self.is_group and self.name not in self.table.kinds:
            return "id"
        if self.times is not None:
            return "number" if pa.types.is_floating(self.times.distinct.type) else "date"
        return column_kind(self.table, self.name)

    @property
    def heading(self) -> Heading:
        return heading_of(self.name)

    @property
    def is_ordered(self) -> bool:
        """Whether the values lie on a scale, so that near values are alike. Otherwise they are mere labels."""
        return self.kind in ("number", "date")

    @property
    def values(self) -> Floats:
        """Give each row its number, its date in days or the code of its label, with NaN where it is missing."""
        return self._reading.values

    @property
    def has_days(self) -> bool:
        """Whether the values are days since 1970, which those of periods without a date are not."""
        return self._reading.has_days

    @property
    def unread(self) -> int:
        """Count the cells that are taken for missing because they hold a word among numbers or dates."""
        return self._reading.unread

    @property
    def doubt(self) -> InputError | None:
        """This says why the dates may not be in their true order, if they may not."""
        return self._reading.doubt

    @property
    def codes(self) -> Ints:
        """Give each row's place among the distinct values in rising order, or -1 where it is missing."""
        return self._levels[1]

    @property
    def count(self) -> int:
        """Count the distinct values."""
        return len(self._levels[0])

    @property
    def numbers(self) -> Floats | None:
        """Give the distinct values in rising order, if the column is of numbers."""
        return self._levels[0] if self.kind == "number" else None

    @cached_property
    def texts(self) -> pa.Array:
        """Give one spelling of each distinct value."""
        row_of_value = np.zeros(self.count + 1, np.intp)
        row_of_value[self.codes[::-1]] = np.arange(len(self.codes))[::-1]
        return trimmed(one_array(cell_text(self._cells.take(row_of_value[:-1]))).cast(pa.large_string()))

    @cached_property
    def filled(self) -> Bools:
        return ~np.isnan(self._reading.values)

    @cached_property
    def sizes(self) -> Ints:
        """Count the rows that hold each value."""
        return count_codes(self.codes, self.count)

    @cached_property
    def has_fractions(self) -> bool:
        return self.kind == "number" and bool((self.values > np.floor(self.values)).any())

    @property
    def _cells(self) -> pa.ChunkedArray:
        cells = spread_cells(self.table.column(self.name))
        return cells if self.rows is None else few_cells(cells, self.rows)

    @cached_property
    def _levels(self) -> tuple[Floats, Ints]:
        distinct, places = np.unique(self._reading.values[self.filled], return_inverse=True)
        codes = np.full(len(self.filled), -1, np.int32)
        codes[self.filled] = places
        return distinct, codes

    @cached_property
    def _reading(self) -> _Reading:
        if self.times is not None:
            days = _days(self.times)
            return _Reading(days if self.rows is None else days[self.rows], has_days=is_date(self.times.distinct))
        if self.kind == "number":
            return _Reading(*numbers_among(self.table, self._cells))
        return self._dates() if self.kind == "date" else self._labels()

    def _dates(self) -> _Reading:
        table = self.table if self.rows is None else excerpt(self.table, self.name, self.rows)
        try:
            times = read_times(table, self.name)
        except InputError as doubt:
            spellings = Spellings.of(self._cells)
            dates = DateTexts.of(spellings.texts)
            likeliest = min(dates.days.values(), key=lambda days: np.isnan(days).sum())
            return _Reading((likeliest + dates.microseconds / MICROSECONDS_A_DAY)[spellings.codes], doubt=doubt)
        return _Reading(_days(times), doubt=times.doubt, has_days=is_date(times.distinct))

    def _labels(self) -> _Reading:
        """Rank labels whatever their case and spacing: by value if all are numbers, or else by the alphabet."""
        column = self.table.column(self.name)
        spellings = spellings_of(self.table, column) if self.rows is None else Spellings.of(self._cells)
        missing = missing_texts(spellings.texts, self.table.settings)
        keys = replaced(class_keys(spellings.texts), pa.array(missing), None)
        if are_numbers := contents_of(self.table, self.name) == "number":
            # Long IDs differ beyond the digits that a float keeps, so they are lined up and still compared as text.
            keys = pc.utf8_lpad(keys, pc.max(pc.utf8_length(keys)).as_py() or 0)
        ranks = pc.rank(keys, tiebreaker="dense").to_numpy()
        if are_numbers and not (matches(spellings.texts, r"\d+") | missing).all():
            # Signs and fractions do not line up.
            values = np.zeros(len(ranks) + 1)
            values[ranks] = numbers_among(self.table, pa.chunked_array([spellings.texts]))[0]
            ranks = np.argsort(np.argsort(values, kind="stable"))[ranks]
        codes = np.full(len(ranks), np.nan)
        codes[~missing] = dense_ranks(ranks[~missing])
        return _Reading(codes[spellings.codes])


def _days(times: Times) -> Floats:
    """Give each row's time in days, or as the plain number that it is. Periods without a date count one each."""
    distinct = times.distinct
    if is_date(distinct):
        points = distinct.to_numpy(zero_copy_only=False).astype("M8[us]").astype(np.int64) / MICROSECONDS_A_DAY
    elif pa.types.is_floating(distinct.type) or pa.types.is_integer(distinct.type):
        points = distinct.to_numpy().astype(np.float64)
    else:
        points = np.arange(times.count, dtype=np.float64)
    return look_up(points, times.ranks, missing=np.nan)
