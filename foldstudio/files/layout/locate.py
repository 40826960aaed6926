"""Finds where the table lies in a grid, in the same way for text files and workbooks."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.files.cell_grid import CellGrid, in_ranges
from foldstudio.files.layout.first_row import could_be_header, is_sure_header
from foldstudio.files.layout.footer import between_pages, first_note, is_trailer, repeated_headings
from foldstudio.files.layout.header import find_header, is_words_over_values, rows_under_header
from foldstudio.files.layout.total_labels import is_total_label
from foldstudio.files.layout.totals import find_totals
from foldstudio.files.layout.typical_rows import TypicalRows, filled_count, is_value
from foldstudio.files.workbook.parts import ExcelTable
from foldstudio.table.cells.arrow import flags
from foldstudio.table.read_settings import ReadSettings, row_ranges

_SAMPLE_CELLS = 20_000
_LEAST_SAMPLE_ROWS, _MOST_SAMPLE_ROWS = 12, 200
_MOST_FOOTER_ROWS = 40


class RowRole(IntEnum):
    """A role says what a row is taken for. Messages name the roles in this order."""

    NONE, DATA, ABOVE, UNDER_HEADER, REPEAT, PAGE, BESIDE, TOTAL, BELOW, DROPPED = range(10)


@dataclass(frozen=True, eq=False)
class Layout:
    """A layout says which rows and columns of a grid are the table, by their positions in the grid."""

    header: int | None
    header_cells: tuple[str, ...] | None
    columns: range
    data: Ints
    # Each row's RowRole. The header and empty rows have none.
    roles: Ints
    # Rows of data that look like a total, or that may belong to the header.
    possible_totals: Ints
    possible_header: Ints
    # Whether the first row may as well be the other of the two: the header, or data.
    is_header_assumed: bool

    @property
    def set_aside(self) -> Ints:
        return np.flatnonzero(self.roles > int(RowRole.DATA))


def find_layout(grid: CellGrid, settings: ReadSettings, what: str) -> Layout:
    """Finds the header, the columns and each row's role. `what` names the file or sheet in error messages."""
    numbers, is_filled = grid.row_numbers, grid.filled_rows(range(grid.width))
    if not is_filled.any():
        raise InputError(f"{what} is empty.")
    is_dropped = in_ranges(numbers, settings.drop_rows)
    is_kept = in_ranges(numbers, settings.keep_rows) & ~is_dropped
    is_within = is_filled & (numbers <= (settings.last_row or numbers[-1]))
    table = main_table(grid, settings.header_row)
    wanted = _require_rows(np.flatnonzero(is_within & ~is_dropped), what, settings)
    header_row = grid.header_row if settings.header_row is None else settings.header_row
    header, body, is_assumed = _split_at_header(grid, wanted, (table and table.header_row) or header_row, what)
    columns = _table_columns(grid, header, _require_rows(body, what, settings))
    if table:
        columns = columns_around(grid, table, columns, wanted[numbers[wanted] <= table.area.bottom])
    header_cells = None if header is None else _header_cells(grid, header, columns)

    # Dropped rows are judged with the others, as a total under them still includes them.
    roles, start = is_filled * np.int8(RowRole.DATA), body[0] if header is None else header + 1
    roles[:start] *= RowRole.ABOVE
    roles[is_filled & ~is_within] = RowRole.BELOW
    roles[start:][(is_within & _repeats(grid, columns, header_cells))[start:]] = RowRole.REPEAT
    if len(columns) < grid.width:
        roles[start:][(is_within & ~grid.filled_rows(columns))[start:]] = RowRole.BESIDE
    rows = _require_rows(np.flatnonzero(roles == int(RowRole.DATA)), what, settings)
    typical = typical_rows_of(grid, rows, columns)
    sampled = rows[: len(typical.rows)]
    if extra := rows_under_header(header_cells, typical) if header_cells else 0:
        roles[rows[:extra]], rows = RowRole.UNDER_HEADER, rows[extra:]
    if header is not None and (is_page := _page_rows(grid, roles, header, columns, typical)).any():
        roles[is_page] = RowRole.PAGE
        rows = _require_rows(rows[~is_page[rows]], what, settings)
    end = (
        len(rows)
        if settings.last_row
        else _notes_start(grid, columns, rows, table.area.bottom if table else numbers[-1])
    )
    roles[rows[end:]], rows = RowRole.BELOW, rows[:end]
    # The sample is taken again if any of its rows has since been set aside.
    typical = typical if np.array_equal(rows[: len(sampled)], sampled) else typical_rows_of(grid, rows, columns)
    is_total, is_doubted = find_totals(grid, columns, rows, typical)
    roles[rows[is_total]] = RowRole.TOTAL
    if table and table.totals_row:
        roles[is_within & (numbers == table.totals_row)] = RowRole.TOTAL

    if header is not None:
        roles[header], is_kept[:header] = RowRole.NONE, False
    is_end = numbers == (settings.last_row or 0)
    roles[(is_kept & (roles > 0) & (roles != int(RowRole.BESIDE))) | (is_end & (roles == int(RowRole.TOTAL)))] = (
        RowRole.DATA
    )
    roles[is_dropped & (roles == int(RowRole.DATA))] = RowRole.DROPPED
    data = _require_rows(np.flatnonzero(roles == int(RowRole.DATA)), what, settings)
    doubts = (rows[is_doubted], rows[: header is not None and is_words_over_values(typical)])
    totals, first = (one[(roles[one] == RowRole.DATA) & ~is_kept[one]] for one in doubts)
    return Layout(header, header_cells, columns, data, roles, totals, first, is_assumed)


def check_rows_named(grid: CellGrid, layout: Layout, settings: ReadSettings) -> None:
    """Raises InputError for a number in keep_rows or drop_rows that can have no effect, since it is probably a slip."""
    header, end = 0 if layout.header is None else grid.row_numbers[layout.header], grid.row_numbers[-1]
    for name in ("keep_rows", "drop_rows"):
        for first, last in (one for text in getattr(settings, name) for one in row_ranges(text)):
            undo = Remedy("Find the rows again", name, None)
            if first > end:
                raise InputError(f"There is no row {first} to {name[:4]}: the last is row {end}.", undo)
            if name == "keep_rows" and last <= header:
                message = f"Row {last} cannot be kept as data, because the header is on row {header}."
                raise InputError(message, Remedy("Choose the header row", "header_row"), undo)


def typical_rows_of(grid: CellGrid, rows: Ints, columns: range) -> TypicalRows:
    return TypicalRows(grid.trimmed_rows(rows[: _sample_size(len(columns))], columns))


def _require_rows(rows: Ints, what: str, settings: ReadSettings) -> Ints:
    if len(rows):
        return rows
    if settings.drop_rows:
        raise InputError(f"{what} has no data but the rows to drop.", Remedy("Drop no rows", "drop_rows", None))
    if settings.last_row is not None:
        raise InputError(f"{what} has no data up to row {settings.last_row}.", Remedy("Read on", "last_row", None))
    raise InputError(f"{what} has no rows of data under its header.")


def _sample_size(width: int) -> int:
    return min(max(_SAMPLE_CELLS // width, _LEAST_SAMPLE_ROWS), _MOST_SAMPLE_ROWS)


def _split_at_header(grid: CellGrid, filled: Ints, header_row: int | None, what: str) -> tuple[int | None, Ints, bool]:
    """Returns the header's position or None, the positions of the filled rows under it, and whether it is in doubt."""
    if header_row == 0:
        return None, filled, False
    if header_row is not None:
        matches = np.flatnonzero(grid.row_numbers[filled] == header_row)
        if not len(matches):
            message = f"{what} has nothing on row {header_row} to take for a header."
            raise InputError(message, Remedy("Find the header", "header_row", None))
        return int(filled[matches[0]]), filled[matches[0] + 1 :], False
    typical = typical_rows_of(grid, filled, range(grid.width))
    header, first = find_header(typical, grid.row_numbers[filled[: len(typical.rows)]].tolist())
    if header is None:
        return None, filled[first:], not first and could_be_header(typical)
    return int(filled[header]), filled[first:], not is_sure_header(typical, typical.rows[header])


def _header_cells(grid: CellGrid, header: int, columns: range) -> tuple[str, ...]:
    """Returns the header's texts. A cell that is merged down into the header row gives the text at its top."""
    cells = list(grid.text_rows(np.array([header]), columns)[0])
    for place, column in enumerate(columns):
        for first, last in grid.merged.get(int(grid.column_numbers[column]), ()):
            if first < grid.row_numbers[header] <= last:
                top = np.searchsorted(grid.row_numbers, [first])
                cells[place] = grid.text_rows(top, range(column, column + 1))[0][0]
    return tuple(cells)


def _table_columns(grid: CellGrid, header: int | None, body: Ints) -> range:
    """Returns the columns from the first named one to the last, plus adjoining unnamed ones that hold something."""
    naming = body[: _sample_size(grid.width)] if header is None else np.array([header])
    is_named = np.array([any(cells) for cells in zip(*grid.trimmed_rows(naming, range(grid.width)), strict=True)])
    # An empty stretch that the grid skips parts the table from whatever lies far off.
    stretches = np.split(np.arange(grid.width), np.flatnonzero(np.diff(grid.column_numbers) > 1) + 1)
    stretch = max(stretches, key=lambda columns: is_named[columns].sum())
    first, last = stretch[is_named[stretch]][[0, -1]].tolist()
    while first > stretch[0] and grid.filled(first - 1)[body].any():
        first -= 1
    while last < stretch[-1] and grid.filled(last + 1)[body].any():
        last += 1
    return range(first, last + 1)


def _repeats(grid: CellGrid, columns: range, header: tuple[str, ...] | None) -> Bools:
    """Marks the rows that repeat the header, as happens where files were joined or pages printed."""
    names = {column: cell for column, cell in zip(columns, header or (), strict=False) if cell and not is_value(cell)}
    repeats = np.full(len(grid.row_numbers), bool(names) and len(columns) > 1)
    for column, name in names.items():
        is_name = pc.equal(grid.texts[column], name)
        if column == columns[0]:
            is_name = pc.or_(is_name, pc.equal(grid.texts[column], "\ufeff" + name))
        repeats &= flags(is_name.fill_null(False))
        if np.count_nonzero(repeats) <= 1:
            return repeats
    candidates = np.flatnonzero(repeats)
    repeats[candidates] = [header is not None and row[1:] == header[1:] for row in grid.text_rows(candidates, columns)]
    return repeats


def _page_rows(grid: CellGrid, roles: Ints, header: int, columns: range, typical: TypicalRows) -> Bools:
    """Marks the rows among the data that head or end a printed page."""
    is_data = roles == int(RowRole.DATA)
    around = np.flatnonzero((roles == int(RowRole.ABOVE)) | (roles == int(RowRole.UNDER_HEADER)))
    is_page = np.zeros(len(roles), np.bool_)
    if len(around):
        is_page = is_data & repeated_headings(grid, np.union1d(around, [header]), columns, typical)
    if (starts_page := is_page | (roles == int(RowRole.REPEAT))).any():
        is_page |= is_data & between_pages(grid, starts_page)
    return is_page


def _notes_start(grid: CellGrid, columns: range, rows: Ints, bottom: int) -> int:
    first = max(len(rows) - min(_MOST_FOOTER_ROWS, _sample_size(len(columns))), 1)
    head, tail = typical_rows_of(grid, rows[:first], columns).rows, grid.trimmed_rows(rows[first:], columns)
    after_gap = np.diff(grid.row_numbers[rows[first - 1 :]]) > 1
    # Where empty rows part the data too, one says nothing about what follows it.
    after_gap &= after_gap.any() and np.count_nonzero(np.diff(grid.row_numbers[rows]) > 1) <= 3
    # The last rows count as data up to the first that could be a note, so that none is its own evidence.
    both = TypicalRows([*head, *tail])
    plain = takewhile(lambda row: 2 * filled_count(row) > both.usual_count and not both.is_header(row), tail[:-1])
    body = TypicalRows([row for row in (*head, *plain) if not any(map(is_total_label, row[:1]))] or head)
    if tail and any(tail[-1]) and is_trailer(body, tail[-1], len(rows) - 1):
        return len(rows) - 1
    return first + first_note(body, tail, after_gap.tolist(), int(np.sum(grid.row_numbers[rows[first:]] <= bottom)))


def main_table(grid: CellGrid, header_row: int | None) -> ExcelTable | None:
    """Returns the Excel table that holds most of the sheet's cells, unless the user has chosen another header row."""
    if not grid.tables:
        return None
    filled = {column: grid.filled(column) for column in filter(grid.has_cells, range(grid.width))}
    count = sum(map(np.count_nonzero, filled.values()))
    for table in grid.tables:
        rows = (grid.row_numbers >= table.area.top) & (grid.row_numbers <= table.area.bottom)
        inside = sum(np.count_nonzero(filled[column][rows]) for column in _own_columns(grid, table) if column in filled)
        if 2 * inside > count and header_row in (None, table.header_row):
            return table
    return None


def columns_around(grid: CellGrid, table: ExcelTable, columns: range, rows: Ints) -> range:
    """Narrows `columns` to the Excel table and its neighbours, up to the first empty column on each side."""
    own = _own_columns(grid, table)
    empty = [column for column in columns if column not in own and not grid.filled(column)[rows].any()]
    start = max((column + 1 for column in empty if column < own[0]), default=columns.start)
    return range(start, min((column for column in empty if column > own[-1]), default=columns.stop))


def _own_columns(grid: CellGrid, table: ExcelTable) -> range:
    return range(*np.searchsorted(grid.column_numbers, [table.area.left, table.area.right + 1]))
