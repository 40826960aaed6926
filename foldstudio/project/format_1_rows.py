"""Finds the rows that a project of format 1 was saved with. It stores the first and the last, not those between.

The folds are stored by position, so the subtotal rule of that format must stay as it is, right or wrong.
"""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.findings import Finding
from foldstudio.files.cell_grid import CellGrid, RowSelection, as_ranges
from foldstudio.files.formats import detect_format
from foldstudio.files.layout.findings import named_rows
from foldstudio.files.layout.locate import RowRole, find_layout, typical_rows_of
from foldstudio.files.layout.totals import digit_count, number_readings, run_starts
from foldstudio.files.read import explained_faults, read_grid, read_table, table_in
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.table import Table

_REDO = "Make new folds from the data file."
_MARKS = r"[\s!-/:-@_]*"
_LABEL = (
    rf"(?i:{_MARKS}(?:(?:grand |sub-?|sous-|overall )?totals?|sum|average|mean|(?:zwischen|gesamt)?summe|somme|summ?a"
    r"|(?:teil|gesamt)?ergebnis|(?:ins)?gesamt|(?:sub|eind)?totaa?le?|totalt|razem|celkem|итого|всего|合计|合計|总计|小计|小計)"
    rf"(?:{_MARKS}|[ :].*)|.+ (?:(?:sub)?totaa?le?|ergebnis|summe|gesamt|итог){_MARKS})"
)


def read_as_format_1(
    path: Path, settings: ReadSettings, row_count: int, chosen_end: int | None = None
) -> tuple[Table, list[Finding]]:
    """Reads a project's data with its stored settings. The findings name any rows that are read otherwise today.

    `chosen_end` is the last row if the user gave one, so that the rows after it were not lost by mistake.
    """
    if (last_row := settings.last_row) is None:
        return read_table(path, settings), []
    # That format knew no other quoting. Only a text file has a separator.
    settings = replace(settings, quoting="standard") if settings.delimiter else settings
    with explained_faults(path):
        grid, source = read_grid(path.absolute(), detect_format(path), settings)
    layout = find_layout(grid, settings, path.name)
    aside = np.flatnonzero(np.isin(layout.roles, (RowRole.UNDER_HEADER, RowRole.PAGE, RowRole.TOTAL)))
    rows = np.union1d(layout.data, aside)
    is_dropped = np.append(_subtotals(grid, layout.columns, rows)[:-1], False)
    # Nor does it store a row of units under the header, or titles over a table with none: only the count shows them.
    surplus = len(rows) - is_dropped.sum() - row_count
    is_dropped[: surplus if surplus == 1 or (surplus > 1 and not settings.header_row) else 0] = True
    dropped = rows[is_dropped]
    keep, drop = (as_ranges(grid.row_numbers[one]) for one in (np.setdiff1d(aside, dropped), dropped))
    table = table_in(grid, source, replace(settings, keep_rows=keep, drop_rows=drop))
    lost = grid.row_numbers[np.intersect1d(dropped, layout.data) if settings.header_row else dropped[:0]]
    today = grid.row_numbers[find_layout(grid, replace(settings, last_row=chosen_end), path.name).data]
    findings = rows_without_fold(np.append(lost, today[today > last_row]))
    if len(kept := grid.row_numbers[np.setdiff1d(aside, dropped)]):
        message = f"The project gives a fold to {named_rows(kept)}, which may be totals or part of the header. {_REDO}"
        findings.append(Finding("possible-totals", "warning", message))
    return table, findings


def rows_without_fold(lost: Ints) -> list[Finding]:
    if not len(lost):
        return []
    message = f"The project has no fold for {named_rows(lost)}, which may be data. {_REDO}"
    return [Finding("rows-without-fold", "warning", message)]


def _subtotals(grid: CellGrid, columns: range, rows: Ints) -> Bools:
    def spellings(column: int) -> Spellings:
        return Spellings.of(grid.column(columns[column], "", RowSelection(rows)).cells)

    claims, starts, found = {}, {0: run_starts(spellings(0))}, np.zeros(len(rows), np.bool_)
    for column, own in enumerate(map(spellings, range(len(columns))[:12])):
        labelled = matches(own.texts, _LABEL)[own.codes]
        if (labelled if len(rows) <= 50_000 else np.append(labelled[:200], labelled[-200:])).any():
            starts[column] = run_starts(own)
            claims[column] = labelled & (np.bincount(starts[column])[starts[column]] == 1)
    amounts = typical_rows_of(grid, rows, columns).value_columns[-8:] if claims else []
    for values, column in product([one for amount in amounts for one in number_readings(spellings(amount))], claims):
        at = np.flatnonzero(claims[column][1:]) + 1
        for skipped in (np.logical_or.reduce(list(claims.values())), claims[column]):
            found[_adding_up(values, skipped, at, [starts[0][at - 1], starts[column][at - 1], 0 * at])] = True
    return found


def _adding_up(values: Floats, skipped: Bools, at: Ints, groups: list[Ints]) -> Ints:
    amounts = np.where(skipped, 0, np.nan_to_num(values))
    sums, terms, sizes = (np.append(0, np.cumsum(one)) for one in (amounts, amounts != 0, ~skipped))
    is_sum, is_telling = np.zeros((2, len(at)), np.bool_)
    for group in (None, None, *groups):
        starts = np.maximum.accumulate(np.append(0, np.where(is_sum, 0, at)))[:-1] if group is None else group
        fits = np.isclose(sums[at] - sums[starts], values[at], rtol=1e-9, atol=0.0051) & (sizes[at] > sizes[starts])
        is_sum |= fits
        is_telling |= fits & (terms[at] - terms[starts] > 1)
    digits = sum(map(digit_count, values[at[is_telling][:3]]))
    return at[is_sum] if is_telling.sum() > (~is_sum).sum() and digits >= 3 else at[:0]
