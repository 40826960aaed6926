"""Reads a table whose column names are known, such as a lookup table, without setting any row under
the header aside.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from foldstudio.base.errors import InputError
from foldstudio.base.words import quoted
from foldstudio.files.cell_grid import RowSelection
from foldstudio.files.file_format import Format
from foldstudio.files.read import explained_faults, read_grid, read_table
from foldstudio.files.table_file import open_table_file
from foldstudio.files.text.format import DELIMITERS, TEXT
from foldstudio.table.column_names import unique_names
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.table import Table

_MOST_TITLE_ROWS = 30


def read_plain_table(path: Path, names: tuple[str, ...]) -> Table:
    """Reads every filled row under the header, which is the first row that has all of `names`, or
    else the first row.
    """
    with explained_faults(path), open_table_file(path) as file:
        table = _read_as_written(file.path, file.format, names) if file.format.has_layout else read_table(file.path)
    return replace(table, source=table.source and file.as_given(table.source))


def _read_as_written(path: Path, format: Format, names: tuple[str, ...]) -> Table:
    if format is TEXT:
        # As we write it. A spreadsheet program may have saved it again in another way.
        with suppress(InputError):
            written = ReadSettings(delimiter=DELIMITERS.get(path.suffix.lower()), quoting="standard", encoding="utf-8")
            if _has_all(table := _read(path, format, written, names), names):
                return table
    return _read(path, format, ReadSettings(), names)


def _has_all(table: Table, names: tuple[str, ...]) -> bool:
    return all(table.find(name) is not None for name in names)


def _read(path: Path, format: Format, settings: ReadSettings, names: tuple[str, ...]) -> Table:
    grid, source = read_grid(path.absolute(), format, settings)
    filled = np.flatnonzero(grid.filled_rows(range(grid.width)))
    if len(filled) < 2:
        raise InputError(f"{quoted(path.name)} has no rows of data.")
    heads = grid.text_rows(filled[:-1][:_MOST_TITLE_ROWS], range(grid.width))
    empty = [Table(unique_names(cells), [], filled[:0], cells, source) for cells in heads]
    header = next((place for place, table in enumerate(empty) if _has_all(table, names)), 0)
    rows, table = RowSelection(filled[header + 1 :]), empty[header]
    columns = [grid.column(place, name, rows) for place, name in enumerate(table.names)]
    source = replace(source, header_row=int(grid.row_numbers[filled[header]]))
    return replace(table, source=source, columns=columns, row_numbers=grid.row_numbers[rows.positions])
