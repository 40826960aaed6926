"""Writes a table afresh, with its labels, in the format that a suffix names."""

from collections.abc import Sequence
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.files.writing.grid import Grid, is_text, rows_at
from foldstudio.files.writing.labels import LabelColumn
from foldstudio.files.writing.new_parquet import write_parquet
from foldstudio.files.writing.new_text import write_text
from foldstudio.files.writing.xlsx.new_workbook import write_workbook
from foldstudio.table.cell_text import cell_text
from foldstudio.table.table import Column, Table

DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
CLEAN_SUFFIXES = (".csv", ".xlsx", ".tsv", ".parquet")


def write_grid(stream: BinaryIO, suffix: str, grid: Grid, exact_text: bool) -> int:
    """Returns how many cells got an apostrophe."""
    if suffix in DELIMITERS:
        return write_text(stream, grid, DELIMITERS[suffix], exact_text)
    if suffix == ".parquet":
        write_parquet(stream, grid)
    else:
        write_workbook(stream, grid, "Data")
    return 0


def labelled_grid(table: Table, labels: Sequence[LabelColumn]) -> Grid:
    header, columns = list(table.header or table.names), list(table.columns)
    for one in labels:
        if one.fills is None:
            header.append(one.name)
            columns.append(rows_at(one.choices, one.codes))
        else:
            columns[one.fills] = with_labels_filled(columns[one.fills], one)
    return Grid(tuple(header), tuple(columns))


def with_labels_filled(column: Column, labels: LabelColumn) -> Column:
    """The column keeps its type if the labels fit it, and is otherwise text."""
    if not np.any(labels.codes >= 0):
        return column
    old, new = column.cells, rows_at(labels.choices, labels.codes).cells
    if not is_text(new) and (pa.types.is_integer(old.type) or pa.types.is_floating(old.type)):
        return Column(column.name, pc.coalesce(new.cast(old.type), old))
    return Column(column.name, pc.coalesce(cell_text(new), cell_text(old)))
