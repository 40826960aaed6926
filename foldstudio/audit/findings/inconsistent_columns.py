"""This module finds columns, such as a birth date, that should be constant within a group but vary in a few."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.findings.cell_samples import ACTIVITY, chance_alike, comparable, evenly
from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import flags, one_array
from foldstudio.table.cells.selection import few_cells
from foldstudio.table.dataset import Groups
from foldstudio.table.table import Table

_FEWEST_GROUPS = 20
_MOST_VARYING = 0.05
# A column that is nearly always the same, such as a rare flag, is constant within groups by chance.
_MOST_ALIKE = 0.75


def inconsistent_columns(table: Table, groups: Groups) -> dict[str, Ints]:
    """Map each column that is constant within nearly every group to the groups in which it varies."""
    return table.remember(("inconsistent columns", groups), lambda: _search(table, groups))


def _search(table: Table, groups: Groups) -> dict[str, Ints]:
    repeated = int(np.count_nonzero(groups.sizes > 1))
    if repeated < _FEWEST_GROUPS:
        return {}
    first_of_row = np.where(groups.included, groups.first_rows.take(groups.codes), np.arange(len(table)))
    later = evenly(np.flatnonzero(first_of_row != np.arange(len(table))))
    sampled, places = np.unique([later, first_of_row[later]], return_inverse=True)
    own_places, first_places = places.reshape(2, -1)
    firsts = cache(lambda: _distinct(first_of_row))
    found = {}
    for position, name in enumerate(table.names):
        report_progress(ACTIVITY, position / len(table.names))
        if name in groups.columns:
            continue
        cells = table.columns[position].cells
        sample = one_array(comparable(few_cells(cells, sampled)))
        # Twice the limit, since large groups weigh more in a sample of rows.
        is_steady = _differ(sample.take(own_places), sample.take(first_places)).mean() <= 2 * _MOST_VARYING
        if is_steady and chance_alike(cells) <= _MOST_ALIKE:
            values = comparable(cells)
            may_have_blanks = values.null_count or pa.types.is_floating(values.type)
            rows, place_of_row = _distinct(_first_filled(values, groups)) if may_have_blanks else firsts()
            # Gathered in two steps, the cells that are fetched at random lie close together, which is faster.
            varying = np.unique(groups.codes[_differ(values, few_cells(values, rows).take(place_of_row))])
            if 0 < len(varying) <= _MOST_VARYING * repeated:
                found[name] = varying
    return found


def _distinct(rows: Ints) -> tuple[Ints, Ints]:
    """Take a row for each row of the table, and return what np.unique does with `return_inverse`, without sorting."""
    is_named = np.zeros(len(rows), np.bool_)
    is_named[rows] = True
    return np.flatnonzero(is_named), (np.cumsum(is_named, dtype=np.int32) - 1).take(rows)


def _first_filled(values: pa.ChunkedArray, groups: Groups) -> Ints:
    """Return, for each row, its group's first row that has a value. A blank one would hide any variation."""
    rows = np.arange(len(values))
    filled = rows[groups.included & flags(pc.equal(values, values).fill_null(False))]
    first = np.full(groups.count, len(values) - 1)
    np.minimum.at(first, groups.codes[filled], filled)
    return np.where(groups.included, first.take(groups.codes), rows)


def _differ(own: pa.ChunkedArray, first: pa.ChunkedArray) -> Bools:
    """Compare cells pairwise. A blank or a NaN never counts as different."""
    if not pa.types.is_floating(own.type):
        return flags(pc.not_equal(own, first).fill_null(False))
    return flags(pc.or_(pc.less(own, first), pc.greater(own, first)).fill_null(False))
