"""Holds a column of fold labels that is ready to be written."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.files.writing.new_table import rows_at
from foldstudio.table.cells.as_text import cell_text, is_number, is_text
from foldstudio.table.table import Column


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
