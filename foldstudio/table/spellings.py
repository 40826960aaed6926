"""A column as its distinct texts and a code per row, so that each text is worked on once."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.table.cell_text import cell_text, plain_cells
from foldstudio.table.table import Column, Table

_SAMPLE_RUNS, _SAMPLE_RUN_ROWS = 4, 250


@dataclass(frozen=True, eq=False)
class Spellings:
    # Never null: a blank cell is "".
    texts: pa.Array
    # Each row's place in `texts`.
    codes: Ints

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> Self:
        cells = plain_cells(cells)
        if pa.types.is_nested(cells.type) or isinstance(cells.type, pa.BaseExtensionType):
            cells = cell_text(cells)
        encoded = one_array(pc.dictionary_encode(cells, null_encoding="encode"))
        texts = cell_text(encoded.dictionary).cast(pa.large_string())
        return cls(texts.fill_null("") if texts.null_count else texts, encoded.indices.to_numpy())

    @cached_property
    def counts(self) -> Ints:
        """The rows of each text."""
        return np.bincount(self.codes, minlength=len(self.texts))

    def rows_of(self, texts: Bools) -> Ints:
        return np.flatnonzero(texts[self.codes])

    def commonest(self, texts: Bools, most: int = 5) -> list[str]:
        places = np.flatnonzero(texts)
        return list(self.texts.take(places[np.argsort(-self.counts[places], kind="stable")[:most]]).to_pylist())


def spellings_of(table: Table, column: Column) -> Spellings:
    return table.remember(("spellings", column.name), lambda: Spellings.of(spread_cells(column)))


def spread_cells(column: Column) -> pa.ChunkedArray:
    """The cells, with each merged cell's value on all the rows that it covers."""
    if not column.merged:
        return plain_cells(column.cells)
    sources = np.arange(len(column.cells))
    for first, last in column.merged:
        sources[first : last + 1] = first
    return plain_cells(column.cells).take(sources)


def typed_cells(column: Column, kind: str) -> pa.ChunkedArray | None:
    """The cells of one kind, number or date, that a workbook holds among a column's text."""
    if column.typed is None or column.typed.type.get_field_index(kind) < 0:
        return None
    return spread_cells(replace(column, cells=pa.chunked_array([column.typed.field(kind)])))


def sample_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """At most a thousand cells, in runs from the top to the bottom."""
    if len(cells) > _SAMPLE_RUNS * _SAMPLE_RUN_ROWS:
        starts = np.linspace(0, len(cells) - _SAMPLE_RUN_ROWS, _SAMPLE_RUNS, dtype=int)
        runs = [chunk for start in starts for chunk in cells.slice(start, _SAMPLE_RUN_ROWS).chunks]
        cells = pa.chunked_array(runs, cells.type)
    return plain_cells(cells)


def one_array(cells: pa.ChunkedArray) -> pa.Array:
    return cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells


def flags(marks: pa.Array) -> Bools:
    return np.asarray(marks.to_numpy(zero_copy_only=False), dtype=bool)


def matches(texts: pa.Array, pattern: str) -> Bools:
    """Which texts are of this form from end to end."""
    return flags(pc.match_substring_regex(texts, f"^(?:{pattern})$"))
