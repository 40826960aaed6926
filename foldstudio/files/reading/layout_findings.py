"""Says what was left out of a table, and what was assumed about it."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import ROW, agree, listing, quoted, upper_first
from foldstudio.files.reading.grid import Grid, runs
from foldstudio.files.reading.layout import Layout
from foldstudio.files.reading.total_labels import is_total_label
from foldstudio.files.references import column_letters
from foldstudio.table.read_settings import ReadSettings

_MOST_RUNS_NAMED = 8


def layout_findings(grid: Grid, layout: Layout, settings: ReadSettings) -> list[Finding]:
    findings = (_set_aside(grid, layout), _columns_set_aside(grid, layout), _doubtful(grid, layout))
    return [finding for finding in (*findings, _no_header(grid, layout, settings)) if finding]


def named_rows(numbers: Ints) -> str:
    """'rows 1 to 4, 9 and 12 more'."""
    shown = runs(numbers)[:_MOST_RUNS_NAMED].tolist()
    parts = [str(first) if first == last else f"{first} to {last}" for first, last in shown]
    rest = len(numbers) - sum(last - first + 1 for first, last in shown)
    return f"{ROW.of(len(numbers))} {listing(parts, len(parts) + rest, _MOST_RUNS_NAMED)}"


def _set_aside(grid: Grid, layout: Layout) -> Finding | None:
    numbers = grid.row_numbers
    kinds = (
        (layout.above, "above the data"),
        (layout.repeated_headers, "repeating the header"),
        (layout.beside, "with nothing in the table's columns"),
        (layout.subtotals, "with totals of the rows above"),
        (layout.below, "under the data"),
    )
    plain = [f"{named_rows(numbers[rows])} {where}" for rows, where in kinds if len(rows)]
    examples = [f" ({_example(grid, rows)})" for rows, _ in kinds if len(rows)]
    full = [part + example for part, example in zip(plain, examples, strict=True)]
    if len(empty := _empty_rows(grid, layout)):
        plain, full = ([*parts, f"empty {named_rows(empty)}"] for parts in (plain, full))
    if not plain:
        return None
    remedies = [Remedy("Choose the header row", "header_row")] if len(layout.above) else []
    if len(layout.below):
        last = int(numbers[layout.below[-1]])
        remedies.append(Remedy(f"Read down to row {last}", "last_row", last))
    message, anonymous = (f"Set aside as not data: {'; '.join(parts)}." for parts in (full, plain))
    return Finding("rows-set-aside", "info", message, anonymous, tuple(remedies))


def _example(grid: Grid, rows: Ints) -> str:
    cells = list(filter(None, grid.trimmed_rows(rows[:1], range(grid.width))[0]))
    return quoted(next((cell for cell in cells if is_total_label((cell,))), cells[0]), 40)


def _empty_rows(grid: Grid, layout: Layout) -> Ints:
    """The numbers of the empty rows between the header and the last row of data."""
    first, last = grid.row_numbers[[layout.data[0] if layout.header is None else layout.header, layout.data[-1]]]
    is_empty = np.ones(grid.row_numbers[-1] + 1, np.bool_)
    for rows in (layout.above, layout.data, layout.repeated_headers, layout.beside, layout.subtotals):
        is_empty[grid.row_numbers[rows]] = False
    return np.flatnonzero(is_empty[first + 1 : last]) + int(first) + 1


def _columns_set_aside(grid: Grid, layout: Layout) -> Finding | None:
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


def _doubtful(grid: Grid, layout: Layout) -> Finding | None:
    count = len(layout.doubtful)
    if not count:
        return None
    rows = upper_first(named_rows(grid.row_numbers[layout.doubtful]))
    message = (
        f"{rows} {agree(count, 'is labelled like a total but was', 'are labelled like totals but were')} kept as data. "
        "A total among the data distorts the outcome, so take out any that is one."
    )
    remedies: tuple[Remedy, ...] = ()
    if layout.doubtful[-1] == layout.data[-1] and len(layout.data) > 1:
        last = int(grid.row_numbers[layout.data[-2]])
        remedies = (Remedy(f"Stop at row {last}", "last_row", last),)
    return Finding("possible-totals", "warning", message, remedies=remedies)


def _no_header(grid: Grid, layout: Layout, settings: ReadSettings) -> Finding | None:
    if layout.header is not None or settings.header_row is not None:
        return None
    first = int(grid.row_numbers[layout.data[0]])
    message = f"Row {first} looks like data, so the table was read without a header and its columns are numbered."
    return Finding(
        "no-header", "info", message, remedies=(Remedy(f"Take row {first} as the header", "header_row", first),)
    )
