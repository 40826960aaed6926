"""The user's rows, each with its fold."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.words import upper_first
from foldstudio.charts.palette import fold_colour
from foldstudio.engine.plan import part_named
from foldstudio.study.study import Study
from foldstudio.table.cells.as_text import cell_text, is_date, is_number, plain_cells
from foldstudio.table.cells.value_labels import cells_with_labels
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.dates.column import read_dates
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.table import Table
from foldstudio.ui.models.grids.grid import GridColumn, GridData

# A longer list is no way to find a fold. Searching is.
_MOST_FOLDS_LISTED = 1001
# Telling numbers from text, only to align them, would take seconds over thousands of columns.
_MOST_ALIGNED = 200
# More columns of inner folds would push the user's own far out of sight.
_MOST_INNER_SHOWN = 20


def data_grid(table: Table, study: Study | None = None, repeat: int = 0) -> GridData:
    if study is None:
        return GridData(tuple(_own_columns(table, ())), table.row_numbers)
    plan, membership = study.plan, study.plan.membership(repeat)
    shown = plan.columns_of(repeat)
    labels = [
        fold_column(study.column_names[at], plan.labellings[at].codes, plan.labellings[at].labels, plan.is_partition)
        for at in shown
    ]
    inner = list(zip(plan.inner_names, plan.inner, strict=True))[plan.splits_of(repeat)]
    labels += [
        fold_column(name, folds.codes, folds.labels, coloured=False) for name, folds in inner[:_MOST_INNER_SHOWN]
    ]
    return GridData(
        (*labels, *_own_columns(table, tuple(column.name for column in labels))),
        table.row_numbers,
        groups=study.data.groups.codes,
        folds=plan.periods or fold_names(membership.labels),
        in_fold=lambda fold: membership.rows[membership.folds == fold],
    )


def fold_column(name: str, codes: Ints, labels: tuple[str, ...], coloured: bool = True) -> GridColumn:
    """`codes` are places in `labels`, or negative for none."""
    places = pa.array(codes, mask=codes < 0)

    def colour(row: int) -> str | None:
        return fold_colour(int(codes[row]), len(labels)) if codes[row] >= 0 else None

    cells = pa.chunked_array([pa.array(labels, pa.string()).take(places)])
    return GridColumn(name, cells, order=lambda: places, colour=colour if coloured else None)


def fold_names(labels: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(upper_first(part_named(label)) for label in labels) if len(labels) <= _MOST_FOLDS_LISTED else ()


def _own_columns(table: Table, replaced: tuple[str, ...]) -> Iterator[GridColumn]:
    if table.parts:
        yield GridColumn("In file", pa.chunked_array([pa.repeat(one.title, len(one.table)) for one in table.parts]))
    numeric = table.remember(
        "numeric columns",
        lambda: {name for name in table.names[:_MOST_ALIGNED] if contents_of(table, name) == "number"},
    )
    for place, name in enumerate(table.names):
        report_progress("Preparing the table", place / len(table.names))
        if name not in replaced:
            cells = cells_with_labels(table.columns[place])
            yield GridColumn(name, cells, name in numeric, partial(_order, table, name))


def _order(table: Table, name: str) -> pa.Array | pa.ChunkedArray:
    column, kind = table.column(name), contents_of(table, name)
    if is_number(column.cells) or is_date(column.cells):
        return plain_cells(column.cells)
    try:
        if kind == "number":
            return pa.array(read_numbers(table, name).values)
        if kind == "date":
            return read_dates(table, column)
    except InputError:
        # A column with a few stray words sorts as the text that it is.
        pass
    return cell_text(column.cells)
