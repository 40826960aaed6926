"""Previews a file's first and last rows and how each would be read, even if the file as a whole cannot be read."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.file_format import Format
from foldstudio.files.read import explained_faults, read_grid, settings_for_format, table_in
from foldstudio.files.table_file import WhichMember, open_table_file
from foldstudio.files.text.format import TEXT
from foldstudio.table.lazy import Lazy
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source
from foldstudio.table.table import Table

PreviewRole: TypeAlias = Literal["header", "data", "set aside", "unknown"]
_FIRST_ROWS, _LAST_ROWS, _COLUMNS = 50, 10, 200
_MOST_BYTES_READ_WHOLE = 64 * 2**20


@dataclass(frozen=True)
class PreviewRow:
    # 0 for the names of a file without a layout, which are on no row.
    number: int
    cells: tuple[str, ...]
    role: PreviewRole


@dataclass(frozen=True, eq=False)
class FilePreview:
    # The names of the ReadSettings that the file's format has a use for.
    settable: frozenset[str] = frozenset()
    # The numbers jump between the first rows and the last.
    rows: tuple[PreviewRow, ...] = ()
    # The sheet column of each cell in a row, from 0.
    columns: tuple[int, ...] = ()
    # The sheets, and what was found or given. The header row is known only if there is a table.
    source: Source | None = None
    # There is either a table or an error.
    table: Table | None = None
    error: InputError | None = None
    # False for a large text file, of which only the start was read: its table is to show, not to make folds of.
    is_whole: bool = True
    # The tables to choose among in a ZIP archive.
    members: tuple[str, ...] = ()


def preview_file(path: Path, settings: ReadSettings) -> FilePreview:
    """Returns a preview, which holds any InputError instead of raising it. Settings that do not apply are ignored."""
    try:
        with explained_faults(path), open_table_file(path, settings.member) as file:
            settable = settings_for_format(file.format) | file.settings
            settings = ReadSettings(**{name: value for name, value in settings.given().items() if name in settable})
            preview = _preview(file.path, file.format, settings)
        source = preview.source and file.as_given(preview.source)
        table = preview.table and replace(preview.table, source=source)
        members = file.archive.packing.members if file.archive and file.archive.packing else ()
        return replace(preview, settable=settable, source=source, table=table, members=members)
    except WhichMember as error:
        return FilePreview(frozenset(("member",)), error=error, members=error.members)
    except InputError as error:
        return FilePreview(error=error)


def _preview(path: Path, format: Format, settings: ReadSettings) -> FilePreview:
    if format.read_table:
        return _preview_without_layout(format.read_table(path, settings))
    read_start = format.read_grid_start if path.stat().st_size > _MOST_BYTES_READ_WHOLE else None
    is_whole = read_start is None
    try:
        grid, source = read_start(path, settings) if read_start else read_grid(path, format, settings)
    except InputError as error:
        return replace(_without_grid(path, format, settings), error=error)
    try:
        # Rows named by number may lie past the start, which is all that was read.
        table = table_in(grid, source, settings, is_whole)
    except InputError as error:
        return replace(_shown(grid, None, is_whole), source=source, error=error)
    return replace(_shown(grid, table, is_whole), source=table.source, table=table)


def _shown(grid: CellGrid, table: Table | None, is_whole: bool) -> FilePreview:
    positions = _ends(len(grid.row_numbers), is_whole)
    columns = range(min(grid.width, _COLUMNS))
    rows = tuple(
        PreviewRow(number, cells, _role(table, number))
        for number, cells in zip(grid.row_numbers[positions].tolist(), grid.text_rows(positions, columns), strict=True)
    )
    return FilePreview(rows=rows, columns=tuple(grid.column_numbers[: len(columns)].tolist()), is_whole=is_whole)


def _ends(count: int, is_whole: bool) -> Ints:
    first = min(count, _FIRST_ROWS)
    return np.append(np.arange(first), np.arange(max(first, count - _LAST_ROWS) if is_whole else count, count))


def _role(table: Table | None, number: int) -> PreviewRole:
    if table is None or table.source is None:
        return "unknown"
    if number == table.source.header_row:
        return "header"
    return (
        "data" if table.row_numbers.take(table.row_numbers.searchsorted(number), mode="clip") == number else "set aside"
    )


def _preview_without_layout(table: Table) -> FilePreview:
    texts = Lazy(len(table.names), lambda position: table.columns[position].cells)
    shown = _shown(CellGrid(texts, [None] * len(texts), table.row_numbers, np.arange(len(texts))), table, is_whole=True)
    header = PreviewRow(0, table.names[:_COLUMNS], "header")
    return replace(shown, rows=(header, *shown.rows), source=table.source, table=table)


def _without_grid(path: Path, format: Format, settings: ReadSettings) -> FilePreview:
    """Returns what can still be shown: a text file's lines, or the sheets of a workbook that lacks
    the one asked for.
    """
    if format is not TEXT:
        others = _preview(path, format, replace(settings, sheet=None)) if settings.sheet is not None else FilePreview()
        return FilePreview(source=others.source)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = file.read(2**16).replace("\0", "").split("\n")[:_FIRST_ROWS]
    rows = tuple(PreviewRow(number, (line,), "unknown") for number, line in enumerate(lines, start=1))
    return FilePreview(rows=rows, columns=(0,), is_whole=False)
