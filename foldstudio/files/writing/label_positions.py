"""Works out which cells of the source's sheet get which label. The header counts as one more row to label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.files.writing.new_table import LabelColumn
from foldstudio.table.source import Source
from foldstudio.table.table import Table


@dataclass(frozen=True, eq=False)
class SheetColumn:
    # From 0.
    index: int
    # The labels, and last the column's name.
    texts: tuple[str, ...]
    # For each of the placement's rows, a place in `texts`; -1 where nothing is to be written.
    codes: Ints
    holds_decimals: bool = False


@dataclass(frozen=True, eq=False)
class LabelPositions:
    """Label positions say which rows and columns of the source's sheet are written, and with what text."""

    # The numbers of the header row, if there is one, and of the table's rows.
    rows: Ints
    # The sheet column after the table's last, from 0.
    end: int
    # Columns of the table whose blanks get filled, and new columns; both from left to right.
    filled: tuple[SheetColumn, ...]
    added: tuple[SheetColumn, ...]

    @classmethod
    def of(cls, labels: Sequence[LabelColumn], table: Table, source: Source) -> Self:
        header_rows = np.array([source.header_row] if source.header_row else [], table.row_numbers.dtype)
        end = source.first_column + len(table.names)

        def placed(column: LabelColumn, index: int, header_code: int) -> SheetColumn:
            codes = np.concatenate([np.full(len(header_rows), header_code), column.codes], dtype=np.int32)
            return SheetColumn(index, (*column.labels, column.name), codes, column.holds_decimals)

        filled = [placed(one, source.first_column + one.fills, -1) for one in labels if one.fills is not None]
        new = [one for one in labels if one.fills is None]
        return cls(
            np.concatenate([header_rows, table.row_numbers]),
            end,
            tuple(sorted(filled, key=lambda column: column.index)),
            tuple(placed(one, index, len(one.labels)) for index, one in enumerate(new, end)),
        )

    def added_at(self, start: int) -> Self:
        return replace(self, added=tuple(replace(one, index=index) for index, one in enumerate(self.added, start)))

    def between(self, first_row: int, end_row: int) -> Self:
        """Returns the positions on the sheet's rows from `first_row` up to, but not including, `end_row`."""
        span = slice(*np.searchsorted(self.rows, np.array([first_row, end_row], self.rows.dtype)))
        filled, added = (
            tuple(replace(column, codes=column.codes[span]) for column in columns)
            for columns in (self.filled, self.added)
        )
        return replace(self, rows=self.rows[span], filled=filled, added=added)
