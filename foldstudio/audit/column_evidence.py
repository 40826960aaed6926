"""What a table's other columns say about its IDs. It does not depend on the plan, so it is worked out once."""

import math

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.cell_text import cell_text
from foldstudio.table.dataset import Groups
from foldstudio.table.table import Table

_SAMPLE_ROWS = 2000
_FEWEST_GROUPS = 20
_MOST_VARYING = 0.05
# A column that is nearly always the same, such as a rare flag, is constant within groups by chance.
_MOST_ALIKE = 0.75
_TIMES_CHANCE = 10
_ACTIVITY = "Checking the other columns"


def inconsistent_columns(table: Table, groups: Groups) -> dict[str, Ints]:
    """The columns that are constant within nearly every group, each with the groups where it is not."""
    return table.remember(("inconsistent columns", groups), lambda: _inconsistent_columns(table, groups))


def _inconsistent_columns(table: Table, groups: Groups) -> dict[str, Ints]:
    repeated = int(np.count_nonzero(groups.sizes > 1))
    if repeated < _FEWEST_GROUPS:
        return {}
    first_of_row = groups.first_rows[groups.codes]
    later_rows = np.flatnonzero(groups.included & (first_of_row != np.arange(len(table))))
    sample = _evenly(later_rows)
    found = {}
    for position, name in enumerate(table.names):
        report_progress(_ACTIVITY, position / len(table.names))
        if name in groups.columns:
            continue
        cells = table.columns[position].cells
        # Twice the limit, since large groups weigh more in a sample of rows.
        if len(_differing(cells, sample, first_of_row)) > 2 * _MOST_VARYING * len(sample):
            continue
        if _chance_alike(cells) <= _MOST_ALIKE:
            varying = np.unique(groups.codes[_differing(cells, later_rows, first_of_row)])
            if 0 < len(varying) <= _MOST_VARYING * repeated:
                found[name] = varying
    return found


def _differing(cells: pa.ChunkedArray, rows: Ints, first_of_row: Ints) -> Ints:
    """The rows whose cell differs from that of their group's first row, blanks aside."""
    own, first = _comparable(cells.take(rows)), _comparable(cells.take(first_of_row[rows]))
    differing: Ints = rows[pc.not_equal(own, first).fill_null(False).to_numpy(zero_copy_only=False)]
    return differing


def copied_rows(table: Table, ignored: tuple[str, ...]) -> tuple[Ints, Ints]:
    """The rows that equal another in all but the ignored columns, and a number for each set of equal rows.

    None are given where the columns take so few values that chance explains the copies.
    """
    return table.remember(("copied rows", ignored), lambda: _copied_rows(table, ignored))


def _copied_rows(table: Table, ignored: tuple[str, ...]) -> tuple[Ints, Ints]:
    columns = [table.columns[i].cells for i, name in enumerate(table.names) if name not in ignored]
    chances = [_chance_alike(cells) for cells in columns]
    rows: Ints = np.arange(len(table))
    copy_sets: Ints = np.zeros(len(table), dtype=np.int64)
    pairs_by_chance = math.prod(chances) * len(table) * (len(table) - 1) / 2
    if not columns or pairs_by_chance > len(table):
        return rows[:0], copy_sets[:0]
    # The most varied column first, since it rules out most rows.
    for step, position in enumerate(np.argsort(chances, kind="stable")):
        report_progress(_ACTIVITY, step / len(columns))
        codes = _codes(columns[position].take(rows) if step else columns[position])
        copy_sets = _codes(pa.chunked_array([copy_sets * len(rows) + codes])) if step else codes
        has_copy = np.bincount(copy_sets)[copy_sets] > 1
        rows, copy_sets = rows[has_copy], copy_sets[has_copy].astype(np.int64)
        if not len(rows):
            break
    set_sizes = np.bincount(copy_sets)
    if (set_sizes * (set_sizes - 1) / 2).sum() < _TIMES_CHANCE * pairs_by_chance:
        return rows[:0], copy_sets[:0]
    return rows, copy_sets


def _evenly(rows: Ints) -> Ints:
    return rows[:: -(-len(rows) // _SAMPLE_ROWS)]


def _comparable(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return cells if pa.types.is_primitive(cells.type) and cells.type != pa.null() else cell_text(cells)


def _codes(cells: pa.ChunkedArray) -> Ints:
    encoded = pc.dictionary_encode(_comparable(cells), null_encoding="encode")
    return np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])


def _chance_alike(cells: pa.ChunkedArray) -> float:
    """The chance that two rows agree in this column, from a sample."""
    counts = np.bincount(_codes(cells.take(_evenly(np.arange(len(cells))))))
    rows = int(counts.sum())
    return float((counts * (counts - 1)).sum() + 1) / (rows * (rows - 1) + 1)
