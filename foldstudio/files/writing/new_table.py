"""Holds the header and cells from which a new file is written."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import one_array
from foldstudio.table.cells.as_text import cell_text, plain_cells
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
