"""Reads one column as IDs, whether it is the file's own or computed."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import replaced
from foldstudio.table.cells.missing import among
from foldstudio.table.cells.selection import spread_cells
from foldstudio.table.cells.spellings import Spellings, spellings_of
from foldstudio.table.ids.labelled import comparable_ids
from foldstudio.table.ids.normalise import join_look_alikes, keys_of, ranks_of
from foldstudio.table.table import Column, Table


@dataclass(frozen=True, eq=False)
class IdColumn:
    """Holds a column's IDs as numbers, which are equal for all spellings of one ID."""

    column: Column
    spellings: Spellings
    # For each spelling: its canonical text, and its ID's number in the order of those (-1 for a blank).
    # Look-alikes whose canonical texts differ share the number of the first.
    keys: pa.Array
    ids: Ints
    # Whether `column` and `spellings` show value labels in place of the codes that tell the IDs apart.
    is_by_label: bool = False

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def file_columns(self) -> tuple[str, ...]:
        """These are the names of the file's own columns that the IDs come from."""
        return (self.name,) if self.column.computed_from is None else self.column.computed_from

    @cached_property
    def count(self) -> int:
        return int(self.ids.max(initial=-1)) + 1

    @cached_property
    def codes(self) -> Ints:
        """Give the number of each row's ID, or -1 where it is blank."""
        return self.ids[self.spellings.codes]

    def spelled(self, rows: Ints) -> pa.Array:
        """Return the IDs of these rows as they are spelled, with null for a blank."""
        places = self.spellings.codes[rows]
        return self.spellings.texts.take(pa.array(places, mask=self.ids[places] < 0))


def ids_as_written(table: Table, name: str) -> tuple[Column, Spellings]:
    """Return a column of IDs and its spellings, before any is filled down."""
    stored = table.column(name)
    column = comparable_ids(table, stored)
    return column, spellings_of(table, column) if column is stored else Spellings.of(spread_cells(column))


def read_id_column(table: Table, name: str, exact: bool = False, fill_down: bool = False) -> IdColumn:
    """Read a column as IDs. A merged cell covers its rows, and with `fill_down` an ID covers the blanks below it."""
    report_progress(f"Reading the IDs in {name}")
    column, spellings = ids_as_written(table, name)
    keys = keys_of(spellings.texts, exact)
    # A number that stands for a missing outcome, such as 999, may well be someone's ID.
    if words := tuple(word for word in table.settings.missing if not _is_plain_number(word)):
        keys = replaced(keys, among(spellings.texts, words), "")
    ids = ranks_of(keys) if exact else join_look_alikes(keys, ranks_of(keys))
    if fill_down:
        sources = np.where(ids[spellings.codes] >= 0, np.arange(len(table)), 0)
        # No ID is carried from the end of one file into the next.
        starts = [part.start for part in table.parts]
        sources[starts] = starts
        spellings = Spellings(spellings.texts, spellings.codes[np.maximum.accumulate(sources)])
    return IdColumn(column, spellings, keys, ids)


def _is_plain_number(word: str) -> bool:
    return word.strip().lstrip("-").replace(".", "", 1).isdigit()
