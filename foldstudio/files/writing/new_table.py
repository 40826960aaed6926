"""Holds what is to be written: a column of labels, or the header and cells of a new file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import one_array
from foldstudio.table.cells.as_text import cell_text, is_number, is_text, plain_cells
from foldstudio.table.table import Column

WRITING = "Writing the table"
# Long cells make a block shorter, so that it takes no more room than one of cells this long.
_USUAL_CELL_BYTES = 64


@dataclass(frozen=True, eq=False)
class NewTable:
    # Unlike the columns' names, these may be blank or repeated.
    header: tuple[str, ...]
    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    @property
    def nbytes(self) -> int:
        return sum(column.cells.nbytes for column in self.columns)

    def blocks(self, cells: int = 500_000) -> Iterator[tuple[int, list[Column]]]:
        """Yields the table in blocks of about so many cells, each with the position of its first row."""
        fitting = cells * _USUAL_CELL_BYTES * len(self) // max(1, self.nbytes)
        size = max(1, min(cells // len(self.columns), fitting))
        for first in range(0, len(self), size):
            report_progress(WRITING, first / len(self))
            yield first, [_rows_between(column, first, first + size) for column in self.columns]


def texts_of(cells: pa.ChunkedArray | pa.Array) -> pa.Array:
    """Returns a block's cells as one array of text."""
    return one_array(cell_text(cells).cast(pa.string()))


def rows_at(column: Column, positions: Ints) -> Column:
    """Returns a column of the cells at these positions, with a blank for -1."""
    picks = pa.array(positions, mask=positions < 0)
    typed = None if column.typed is None else column.typed.take(picks)
    return replace(column, cells=plain_cells(column.cells).take(picks), typed=typed, merged=())


def _rows_between(column: Column, first: int, end: int) -> Column:
    typed = None if column.typed is None else column.typed[first:end]
    return replace(column, cells=column.cells[first:end], typed=typed)


@dataclass(frozen=True, eq=False)
class LabelColumn:
    name: str
    # Each row's place in `labels`; -1 where nothing is to be written.
    codes: Ints
    labels: tuple[str, ...]
    # The position of the table's column whose blanks these labels fill; None for a new column.
    fills: int | None = None
    # Whether the labels are numbers with fractions, such as predictions. A fold named 1.10 is text.
    holds_decimals: bool = False

    def as_column(self) -> Column:
        return rows_at(
            label_cells(self.name, pa.chunked_array([self.labels], pa.string()), self.holds_decimals), self.codes
        )

    def filled_into(self, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        """Returns the cells with the labels filled in. They stay numbers if the labels are numbers,
        or else become text.
        """
        if not np.any(self.codes >= 0):
            return cells
        new = self.as_column().cells
        if is_number(cells) and not is_text(new):
            return pc.coalesce(new.cast(pa.string()).cast(cells.type), cells)
        return pc.coalesce(cell_text(new), cell_text(cells))


def label_cells(name: str, texts: pa.ChunkedArray, holds_decimals: bool = False) -> Column:
    """Returns labels as a column in which numbered folds are numbers and other labels are text."""
    numbered = pc.match_substring_regex(texts, "^-?[0-9]" if holds_decimals else "^(0|[1-9][0-9]{0,14})$")
    numbers = pc.if_else(numbered, texts, None).cast(pa.float64() if holds_decimals else pa.int64())
    if numbers.null_count == texts.null_count:
        return Column(name, numbers)
    return Column(name, texts, pa.StructArray.from_arrays([numbers.combine_chunks()], ["number"]))
