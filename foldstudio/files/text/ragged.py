"""Judges the rows of a text file that have more or fewer cells than the others."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, upper_first
from foldstudio.files.cell_grid import CellGrid, as_ranges
from foldstudio.files.layout.findings import named_rows
from foldstudio.files.layout.locate import Layout
from foldstudio.table.read_settings import ReadSettings


def check_cell_counts(grid: CellGrid, layout: Layout, settings: ReadSettings) -> list[Finding]:
    """Refuses rows whose cells may have slipped into other columns, and a last row that was cut off."""
    if grid.misfits is not None:
        _refuse_misfits(grid.row_numbers[np.intersect1d(grid.misfits, layout.data)], settings)
    if grid.cell_counts is None:
        return []
    counts = grid.cell_counts[layout.data]
    usual = int(counts[0] if (counts == counts[0]).all() else np.bincount(counts).argmax())
    expected = usual if layout.header is None else int(grid.cell_counts[layout.header])
    _refuse_long_rows(grid, layout, counts, expected, usual)
    short = layout.data[counts < min(expected, layout.columns.stop)]
    if not len(short):
        return []
    if grid.ends_mid_line and short[0] == len(grid.row_numbers) - 1 and settings.last_row is None:
        raise _cut_off(int(grid.row_numbers[-1]), int(counts[-1]), expected)
    rows = upper_first(named_rows(grid.row_numbers[short]))
    if grid.is_aligned:
        raise InputError(
            f"{rows} {agree(len(short), 'has', 'have')} fewer cells than the others. Among columns lined up with "
            "spaces, it cannot be told which are blank. Write NA in each gap, or save the file as CSV."
        )
    if _are_halves(short, grid.cell_counts[short], expected):
        message = (
            f"{rows} seem to be halves of rows that a line break within a cell has cut in two. Each was read as a "
            "row, so values may be in the wrong columns. Put quotation marks around those cells."
        )
        return [Finding("short-rows", "warning", message)]
    message = f"{rows} {agree(len(short), 'has', 'have')} fewer than {expected} cells. The last were taken as blank."
    return [Finding("short-rows", "info", message)]


def _refuse_misfits(rows: Ints, settings: ReadSettings) -> None:
    if len(rows):
        raise InputError(
            f"This is a printed report, and {named_rows(rows)} {agree(len(rows), 'does', 'do')} not keep to its "
            "columns. Drop any that is a heading. Otherwise, export the data as CSV.",
            Remedy("Drop those rows", "drop_rows", settings.drop_rows + as_ranges(rows)),
            Remedy("Choose a separator", "delimiter"),
        )


def _are_halves(rows: Ints, counts: Ints, expected: int) -> bool:
    """Returns whether the short rows all come in pairs that would make one whole row."""
    if len(rows) % 2:
        return False
    return bool(((rows[1::2] == rows[::2] + 1) & (counts[::2] + counts[1::2] == expected + 1)).all())


def _refuse_long_rows(grid: CellGrid, layout: Layout, counts: Ints, expected: int, usual: int) -> None:
    if counts.max() <= expected:
        return
    is_long = grid.filled_rows(range(expected, grid.width))[layout.data]
    # An empty cell too many is harmless, unless the last column can be blank: it may be that blank, pushed along.
    is_over = counts > max(expected, usual)
    if not grid.filled(min(expected, layout.columns.stop) - 1)[layout.data[~is_over]].all():
        is_long |= is_over
    if is_long.any():
        rows = grid.row_numbers[layout.data[is_long]]
        others = "the other rows" if layout.header is None else f"the header on row {grid.row_numbers[layout.header]}"
        advice = "Put quotation marks around any cell that holds the separator, or name the extra column."
        if grid.is_aligned:
            advice = "Nothing marks where its lined-up columns end, so a space within a cell parts it. Save it as CSV."
        if (counts == expected + 1).all():
            advice += " If the rows begin with row names, as R writes them, add a name at the start of the header."
        raise InputError(
            f"{upper_first(named_rows(rows))} {agree(len(rows), 'has', 'have')} more cells than {others} "
            f"({counts[is_long][0]} against {expected}), so values may be in the wrong columns. {advice}",
            Remedy("Choose the separator", "delimiter"),
            Remedy("Choose the header row", "header_row"),
        )


def _cut_off(row: int, count: int, expected: int) -> InputError:
    return InputError(
        f"The file stops within row {row}, after {count} of {expected} cells, so it seems to have been cut off. "
        "Copy, download or save it again.",
        Remedy("Leave that row out", "last_row", row - 1),
        Remedy("Take it as it stands", "last_row", row),
    )
