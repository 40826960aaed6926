"""Writes a table afresh, with its labels, in the format that a suffix names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from foldstudio.base.progress import report_progress
from foldstudio.files.text.write_new import write_text
from foldstudio.files.workbook.xlsx.write_new import check_sheet_size, write_workbook
from foldstudio.files.writing.column_types import typed_values
from foldstudio.files.writing.labels import LabelColumn, label_cells
from foldstudio.files.writing.new_parquet import write_parquet
from foldstudio.files.writing.new_table import WRITING, CleanTable, rows_at
from foldstudio.table.cells.arrow import flags
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.cells.missing import missing_cells
from foldstudio.table.cells.selection import spread_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.table import Column, Table

DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
CLEAN_SUFFIXES = (".csv", ".xlsx", ".tsv", ".parquet")


@dataclass(frozen=True)
class ColumnUses:
    """What is known of a text file's columns, by name: IDs stay text, however like numbers they look."""

    ids: Collection[str] = ()
    amounts: Collection[str] = ()


def write_clean(stream: BinaryIO, suffix: str, clean: CleanTable, exact_text: bool) -> int:
    """Returns how many cells got an apostrophe."""
    if suffix in DELIMITERS:
        return write_text(stream, clean, DELIMITERS[suffix], exact_text)
    if suffix == ".parquet":
        write_parquet(stream, clean)
    else:
        write_workbook(stream, clean)
    return 0


def labelled_table(table: Table, labels: Sequence[LabelColumn], suffix: str, uses: ColumnUses) -> CleanTable:
    added = [one for one in labels if one.fills is None]
    filling = {one.fills: one for one in labels}
    if suffix == ".xlsx":
        check_sheet_size(len(table), len(table.names) + len(added))
    columns = []
    for position, column in enumerate(table.columns):
        report_progress(WRITING)
        if position in filling:
            columns.append(_filled(column, filling[position]))
        else:
            columns.append(_typed(table, _unmerged(column, column.name in uses.ids), suffix, uses))
    header = (*(table.header or table.names), *(one.name for one in added))
    return CleanTable(header, (*columns, *(one.as_column() for one in added)))


def _unmerged(column: Column, is_id: bool) -> Column:
    """Each row that a merged cell covered gets its ID, text or date. A number stays on one row, or sums would grow."""
    if not column.merged:
        return column
    firsts = Spellings.of(column.cells.take([first for first, _ in column.merged]))
    is_spread = is_id | ~NumberTexts.of(firsts.texts).is_number[firsts.codes]
    column = replace(column, merged=tuple(compress(column.merged, is_spread)))
    positions = replace(column, cells=pa.chunked_array([np.arange(len(column.cells))]))
    return rows_at(column, spread_cells(positions).to_numpy())


def _filled(column: Column, labels: LabelColumn) -> Column:
    cells = labels.filled_into(column.cells)
    return label_cells(column.name, cells) if is_text(cells) else Column(column.name, cells)


def _typed(table: Table, column: Column, suffix: str, uses: ColumnUses) -> Column:
    """A word such as NA among numbers stays in a sheet, and is null in Parquet, where a column has one type."""
    if suffix in DELIMITERS or column.name in uses.ids:
        return column
    if table.source and table.source.format == "csv":
        values = typed_values(table, column.cells, is_amount=column.name in uses.amounts)
        if values is not None:
            column = replace(column, typed=pa.StructArray.from_arrays([values], ["value"]))
    if suffix == ".parquet" and column.typed is not None:
        for values in column.typed.flatten():
            others = column.cells.filter(flags(values.is_null()))
            if len(others) < len(values) and (not len(others) or missing_cells(others, table.settings).all()):
                return Column(column.name, pa.chunked_array([values]))
    return column
