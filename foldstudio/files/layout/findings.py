"""Builds the findings that say which rows and columns were left out of a table, and what was assumed about it."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, agree, listing, quoted, upper_first
from foldstudio.files.cell_grid import CellGrid, as_ranges, in_ranges, runs
from foldstudio.files.layout.locate import Layout, RowRole
from foldstudio.files.layout.total_labels import is_total_label
from foldstudio.files.workbook.references import column_letters
from foldstudio.table.read_settings import ReadSettings

_MOST_RUNS_NAMED, _MOST_RUNS_IN_REMEDY = 8, 100
_WHY = {
    RowRole.ABOVE: "above the data",
    RowRole.UNDER_HEADER: "describing the columns",
    RowRole.REPEAT: "repeating the header",
    RowRole.PAGE: "heading or ending a page",
    RowRole.BESIDE: "with nothing in the table's columns",
    RowRole.TOTAL: "summing up other rows",
    RowRole.BELOW: "under the data",
    RowRole.DROPPED: "as asked",
}


def layout_findings(grid: CellGrid, layout: Layout, settings: ReadSettings) -> list[Finding]:
    findings = (
        _set_aside(grid, layout, settings),
        _columns_set_aside(grid, layout),
        _in_doubt("possible-totals", grid.row_numbers[layout.possible_totals], "much like a total", settings),
        _in_doubt("possible-header", grid.row_numbers[layout.possible_header], "worded like a header", settings),
        _no_header(grid, layout, settings),
        _header_assumed(grid, layout),
    )
    return [finding for finding in findings if finding]


def named_rows(numbers: Ints) -> str:
    """Returns row numbers as a phrase for a message, such as "rows 1 to 4, 9 and 12 more"."""
    shown = runs(numbers)[:_MOST_RUNS_NAMED].tolist()
    parts = [str(first) if first == last else f"{first} to {last}" for first, last in shown]
    rest = len(numbers) - sum(last - first + 1 for first, last in shown)
    return f"{ROW.of(len(numbers))} {listing(parts, len(parts) + rest, _MOST_RUNS_NAMED)}"


def _set_aside(grid: CellGrid, layout: Layout, settings: ReadSettings) -> Finding | None:
    numbers = grid.row_numbers
    aside = layout.set_aside
    kinds = {role: rows for role in _WHY if len(rows := aside[layout.roles[aside] == role])}
    plain = [f"{named_rows(numbers[rows])} {_WHY[role]}" for role, rows in kinds.items()]
    full = [f"{part} ({_example(grid, rows)})" for part, rows in zip(plain, kinds.values(), strict=True)]
    if len(empty := _empty_rows(grid, layout)):
        plain, full = ([*parts, f"empty {named_rows(empty)}"] for parts in (plain, full))
    if not plain:
        return None
    remedies = [Remedy("Choose the header row", "header_row")] if RowRole.ABOVE in kinds else []
    for role in sorted(kinds.keys() - {RowRole.BESIDE, RowRole.NONE if layout.header is None else RowRole.ABOVE}):
        if len(found := numbers[kinds[role]][~in_ranges(numbers[kinds[role]], settings.drop_rows)]):
            remedies.append(_keep(found, settings))
    if RowRole.DROPPED in kinds:
        remedies.append(Remedy("Drop no rows", "drop_rows", None))
    message, anonymous = (f"Set aside as not data: {'; '.join(parts)}." for parts in (full, plain))
    return Finding("rows-set-aside", "info", message, anonymous, tuple(remedies))


def _example(grid: CellGrid, rows: Ints) -> str:
    cells = list(filter(None, grid.trimmed_rows(rows[:1], range(grid.width))[0]))
    return quoted(next((cell for cell in cells if is_total_label(cell)), cells[0]), 40)


def _empty_rows(grid: CellGrid, layout: Layout) -> Ints:
    """Returns the numbers of the empty rows between the header and the last row of data."""
    first, last = grid.row_numbers[[layout.data[0] if layout.header is None else layout.header, layout.data[-1]]]
    is_empty = np.ones(grid.row_numbers[-1] + 1, np.bool_)
    is_empty[grid.row_numbers[layout.roles > 0]] = False
    return np.flatnonzero(is_empty[first + 1 : last]) + int(first) + 1


def _columns_set_aside(grid: CellGrid, layout: Layout) -> Finding | None:
    outside = (column for column in range(grid.width) if column not in layout.columns and grid.has_cells(column))
    rows = layout.data if layout.header is None else np.append(layout.header, layout.data)
    letters = [column_letters(grid.column_numbers[column]) for column in outside if grid.filled(column)[rows].any()]
    if not letters:
        return None
    count = len(letters)
    message = (
        f"{agree(count, 'Column', 'Columns')} {listing(letters)} {agree(count, 'lies', 'lie')} apart from the table "
        f"and {agree(count, 'was', 'were')} not read."
    )
    return Finding("columns-set-aside", "info", message)


def _in_doubt(code: str, numbers: Ints, look: str, settings: ReadSettings) -> Finding | None:
    count = len(numbers)
    if not count:
        return None
    message = (
        f"{upper_first(named_rows(numbers))} {agree(count, 'is', 'are')} {look}, but may be data and "
        f"{agree(count, 'was', 'were')} kept. A row that is not data distorts the folds, so drop any such row."
    )
    drop = Remedy("Choose the rows to drop", "drop_rows")
    if len(runs(numbers)) <= _MOST_RUNS_IN_REMEDY:
        drop = Remedy(f"Drop {_in_short(numbers)}", "drop_rows", settings.drop_rows + as_ranges(numbers))
    return Finding(code, "warning", message, remedies=(drop, _keep(numbers, settings)))


def _keep(numbers: Ints, settings: ReadSettings) -> Remedy:
    ranges = as_ranges(numbers) if len(runs(numbers)) <= _MOST_RUNS_IN_REMEDY else (f"{numbers[0]}-{numbers[-1]}",)
    return Remedy(f"Keep {_in_short(numbers)}", "keep_rows", settings.keep_rows + ranges)


def _in_short(numbers: Ints) -> str:
    return named_rows(numbers) if len(runs(numbers)) <= 3 else f"the {len(numbers):,} rows from row {numbers[0]}"


def _no_header(grid: CellGrid, layout: Layout, settings: ReadSettings) -> Finding | None:
    if layout.header is not None or settings.header_row is not None:
        return None
    first = int(grid.row_numbers[layout.data[0]])
    message = f"Row {first} looks like data, so the table was read without a header and its columns are numbered."
    remedies = [Remedy(f"Take row {first} as the header", "header_row", first)]
    remedies += [Remedy("It is data", "header_row", 0)] * layout.is_header_assumed
    return Finding("no-header", "warning" if layout.is_header_assumed else "info", message, remedies=tuple(remedies))


def _header_assumed(grid: CellGrid, layout: Layout) -> Finding | None:
    if layout.header is None or not layout.is_header_assumed:
        return None
    row, example = int(grid.row_numbers[layout.header]), _example(grid, np.array([layout.header]))
    rest = "was taken for the header, but may be data. If it is data, it has been left out."
    remedies = (Remedy("Read it as data", "header_row", 0), Remedy("It is the header", "header_row", row))
    return Finding("header-assumed", "warning", f"Row {row} ({example}) {rest}", f"Row {row} {rest}", remedies)
