"""Writes a table with its labels as a new file, in the format that a suffix names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from foldstudio.base.progress import report_progress
from foldstudio.files.file_format import Format
from foldstudio.files.formats import FORMAT_BY_NAME, FORMAT_BY_SUFFIX
from foldstudio.files.writing.column_types import typed_values
from foldstudio.files.writing.new_table import WRITING, LabelColumn, NewTable, label_cells, rows_at
from foldstudio.table.cells.arrow import flags
from foldstudio.table.cells.as_text import has_time_of_day, is_text, uniform_times
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.cells.selection import cells_of_kind, spread_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.ids.labelled import comparable_ids
from foldstudio.table.numbers.parsing import NumberTexts
from foldstudio.table.table import Column, Table


@dataclass(frozen=True)
class ColumnUses:
    """Column uses name the columns that hold IDs, which stay text however like numbers they look, and amounts."""

    ids: Collection[str] = ()
    amounts: Collection[str] = ()


def write_new_file(stream: BinaryIO, suffix: str, table: NewTable, exact_text: bool) -> int:
    """Writes the table in the suffix's format, and returns how many cells got an apostrophe to stop a formula."""
    write_new = FORMAT_BY_SUFFIX[suffix].write_new
    assert write_new is not None
    return write_new(stream, suffix, table, exact_text)


def labelled_table(table: Table, labels: Sequence[LabelColumn], suffix: str, uses: ColumnUses) -> NewTable:
    added = [one for one in labels if one.fills is None]
    filling = {one.fills: one for one in labels}
    format = FORMAT_BY_SUFFIX[suffix]
    if format.check_fits:
        format.check_fits(len(table), len(table.names) + len(added))
    columns = []
    for position, column in enumerate(table.columns):
        report_progress(WRITING)
        if position in filling:
            columns.append(_filled(column, filling[position]))
            continue
        is_id = column.name in uses.ids
        written = comparable_ids(table, column) if is_id else column
        if _has_times_as_text(table, column):
            written = replace(written, cells=uniform_times(written.cells))
        columns.append(_typed(table, _unmerged(written, is_id), format, uses))
    header = (*(table.header or table.names), *(one.name for one in added))
    return NewTable(header, (*columns, *(one.as_column() for one in added)))


def _has_times_as_text(table: Table, column: Column) -> bool:
    """Tells whether the column's dates were turned into text as they were read, to sit among other kinds of cell."""
    if table.parts:
        return is_text(column.cells) and contents_of(table, column.name) == "date"
    dates = cells_of_kind(column, "date")
    return dates is not None and has_time_of_day(dates)


def _unmerged(column: Column, is_id: bool) -> Column:
    """Copies a merged cell's ID, text or date to each row that it covers. A number stays on one
    row, or sums would grow.
    """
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


def _typed(table: Table, column: Column, format: Format, uses: ColumnUses) -> Column:
    """Gives a column the types that the format can store.

    A word such as NA among numbers is kept where each cell has a type, and becomes null where each column has one.
    """
    if format.cell_types == "text" or column.name in uses.ids:
        return column
    if table.source and FORMAT_BY_NAME[table.source.format].cell_types == "text":
        values = typed_values(table, column.cells, is_amount=column.name in uses.amounts)
        if values is not None:
            column = replace(column, typed=pa.StructArray.from_arrays([values], ["value"]))
    if format.cell_types == "per column" and column.typed is not None:
        for values in column.typed.flatten():
            others = column.cells.filter(flags(values.is_null()))
            if len(others) < len(values) and missing_texts(Spellings.of(others).texts, table.settings).all():
                return Column(column.name, pa.chunked_array([values]))
    return column
