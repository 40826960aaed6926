"""Finds where the table lies in a grid, in the same way for text files and workbooks."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.errors import InputError
from foldstudio.base.remedy import Remedy
from foldstudio.files.reading.declared import columns_around, main_table, rows_of_table
from foldstudio.files.reading.footer import Footer
from foldstudio.files.reading.grid import Grid
from foldstudio.files.reading.header import find_header
from foldstudio.files.reading.sample import Row, Sample, filled_count, is_value
from foldstudio.files.reading.subtotals import find_subtotals, rows_called_totals
from foldstudio.files.reading.sums import MOST_COLUMNS_SUMMED, Claim
from foldstudio.files.reading.total_labels import is_summary_label
from foldstudio.table.arrow import flags
from foldstudio.table.read_settings import ReadSettings

_SAMPLE_CELLS = 20_000
_LEAST_SAMPLE_ROWS, _MOST_SAMPLE_ROWS = 12, 200
_MOST_FOOTER_ROWS = 40


@dataclass(frozen=True, eq=False)
class Layout:
    """Rows and columns by their position in the grid."""

    header: int | None
    header_cells: tuple[str, ...] | None
    columns: range
    data: Ints
    # The rows that hold something and are not data.
    above: Ints
    repeated_headers: Ints
    beside: Ints
    subtotals: Ints
    below: Ints
    # Rows of data that are labelled like a total.
    doubtful: Ints


def find_layout(grid: Grid, settings: ReadSettings, what: str) -> Layout:
    """`what` names the file or the sheet in a message."""
    filled = np.flatnonzero(grid.filled_rows(range(grid.width))).astype(np.int32)
    if not len(filled):
        raise InputError(f"{what} is empty.")
    within = filled if settings.last_row is None else filled[grid.row_numbers[filled] <= settings.last_row]
    header, body = _split_at_header(grid, _some(within, what, settings), settings.header_row, what)
    table = main_table(grid, settings.header_row)
    if table and table.header_row and (header is None or grid.row_numbers[header] != table.header_row):
        header, body = _split_at_header(grid, within, table.header_row, what)
    columns = _table_columns(grid, header, _some(body, what, settings))
    if table:
        columns = columns_around(grid, table, columns, within[grid.row_numbers[within] <= table.area.bottom])
    header_cells = None if header is None else _header_cells(grid, header, columns)
    is_beside = np.zeros(len(body), np.bool_) if len(columns) == grid.width else ~grid.filled_rows(columns)[body]
    is_repeat = _repeats(grid, columns, header_cells)[body]
    rows = _some(body[~is_beside & ~is_repeat], what, settings)
    is_open_ended = settings.last_row is None
    data = _some(rows_of_table(grid, table, columns, rows), what, settings) if table and is_open_ended else rows
    data, doubtful = _without_summaries(grid, columns, data, is_open_ended)
    left_out = rows[:0] if len(data) == len(rows) else np.setdiff1d(rows, data, assume_unique=True)
    subtotals, below = left_out[left_out < data[-1]], np.append(left_out[left_out > data[-1]], filled[len(within) :])
    above = filled[: np.searchsorted(filled, body[0])]
    above = above[above != header]
    repeats, beside = body[is_repeat], body[is_beside]
    return Layout(header, header_cells, columns, data, above, repeats, beside, subtotals, below, doubtful)


def _some(rows: Ints, what: str, settings: ReadSettings) -> Ints:
    if len(rows):
        return rows
    if settings.last_row is not None:
        raise InputError(f"{what} has no data up to row {settings.last_row}.", Remedy("Read on", "last_row", None))
    raise InputError(f"{what} has no rows of data under its header.")


def _sample_size(width: int) -> int:
    return min(max(_SAMPLE_CELLS // width, _LEAST_SAMPLE_ROWS), _MOST_SAMPLE_ROWS)


def _split_at_header(grid: Grid, filled: Ints, header_row: int | None, what: str) -> tuple[int | None, Ints]:
    """The header, and the rows under it."""
    if header_row == 0:
        return None, filled
    if header_row is not None:
        matches = np.flatnonzero(grid.row_numbers[filled] == header_row)
        if not len(matches):
            raise InputError(
                f"{what} has nothing on row {header_row} to take for a header.",
                Remedy("Find the header", "header_row", None),
            )
        return int(filled[matches[0]]), filled[matches[0] + 1 :]
    head = filled[: _sample_size(grid.width)]
    header, first = find_header(Sample(grid.trimmed_rows(head, range(grid.width))), grid.row_numbers[head].tolist())
    return None if header is None else int(head[header]), filled[first:]


def _header_cells(grid: Grid, header: int, columns: range) -> tuple[str, ...]:
    """A name that is merged down through a header of two rows lies in the upper one."""
    cells = list(grid.text_rows(np.array([header]), columns)[0])
    for place, column in enumerate(columns):
        for first, last in grid.merged.get(int(grid.column_numbers[column]), ()):
            if first < grid.row_numbers[header] <= last:
                top = np.searchsorted(grid.row_numbers, [first])
                cells[place] = grid.text_rows(top, range(column, column + 1))[0][0]
    return tuple(cells)


def _table_columns(grid: Grid, header: int | None, body: Ints) -> range:
    """From the first named column to the last, and on through unnamed neighbours that hold something."""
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


def _repeats(grid: Grid, columns: range, header: tuple[str, ...] | None) -> Bools:
    """The rows that say what the header does, as where files were joined or pages printed."""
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


def _without_summaries(grid: Grid, columns: range, rows: Ints, is_open_ended: bool) -> tuple[Ints, Ints]:
    """The rows of data, and those among them that are labelled like totals."""
    labelled = rows_called_totals(grid, columns, rows)
    data = rows
    if labelled:
        head = Sample(grid.trimmed_rows(rows[: _sample_size(len(columns))], columns))
        amounts = [columns[column] for column in head.value_columns[-MOST_COLUMNS_SUMMED:]]
        data = rows[~find_subtotals(grid, rows, labelled, amounts, columns[0])]
    if not is_open_ended:
        return np.append(data, rows[rows > data[-1]]), rows[:0]
    data = data[: _footer_start(grid, columns, data)]
    # Past the first column such a word is mostly a category, unless it is on the last row alone.
    suspects = [
        rows[own]
        for column, own in labelled.items()
        if column == columns[0] or (rows[own][0] == data[-1] and _is_one_word(grid, data[-1:], column))
    ]
    return data, np.intersect1d(np.concatenate(suspects), data) if suspects else rows[:0]


def _is_one_word(grid: Grid, row: Ints, column: int) -> bool:
    return " " not in grid.trimmed_rows(row, range(column, column + 1))[0][0]


def _footer_start(grid: Grid, columns: range, data: Ints) -> int:
    size = _sample_size(len(columns))
    first = max(len(data) - min(_MOST_FOOTER_ROWS, size), 1)
    tail = grid.trimmed_rows(data[first:], columns)
    gaps = np.diff(grid.row_numbers[data]) > 1
    # Where empty rows part the data too, one says nothing about what follows it.
    after_gap = gaps[first - 1 :] & (np.count_nonzero(gaps) <= 3)
    head = grid.trimmed_rows(data[: min(first, size)], columns)
    body = Sample(head + _plain_start(head, tail))

    def claim(place: int) -> Claim:
        summed = [columns[column] for column in body.value_columns if is_value(tail[place][column])]
        summaries = [first + n for n, row in enumerate(tail[:place]) if is_summary_label(row)]
        return Claim(grid, summed[-MOST_COLUMNS_SUMMED:], np.delete(data[: first + place + 1], summaries))

    return first + Footer(body, claim).start(tail, after_gap.tolist())


def _plain_start(head: list[Row], tail: list[Row]) -> list[Row]:
    """The last rows up to the first that could be a note or a total, so that none is its own evidence."""
    sample = Sample(head + tail)
    for place, row in enumerate(tail[:-1]):
        if is_summary_label(row) or 2 * filled_count(row) <= sample.usual_count or sample.is_header(row):
            return tail[:place]
    return tail[:-1]
