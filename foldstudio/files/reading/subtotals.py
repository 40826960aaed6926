"""Finds the rows that are labelled as totals and hold the sums of the run of rows above them."""

from collections.abc import Sequence

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.files.reading.grid import Grid
from foldstudio.files.reading.sums import digit_count, is_same_sum, readings, spellings_in
from foldstudio.files.reading.total_labels import TOTAL_LABEL
from foldstudio.table.arrow import matches

_MOST_LABEL_COLUMNS = 12
_END_ROWS = 200
_MOST_ROWS_ALWAYS_SEARCHED = 50_000
_LEAST_DIGITS = 3


def rows_called_totals(grid: Grid, columns: range, data: Ints) -> dict[int, Bools]:
    """By column, the rows that it calls totals. Subtotals go on to a table's end, so a long one is judged by that."""
    searched: Sequence[int] = columns[:_MOST_LABEL_COLUMNS]
    if len(data) > _MOST_ROWS_ALWAYS_SEARCHED:
        ends = np.append(data[:_END_ROWS], data[-_END_ROWS:])
        searched = [column for column in searched if _labelled(grid, column, ends).any()]
    labelled = {column: _labelled(grid, column, data) for column in searched}
    return {column: rows for column, rows in labelled.items() if rows.any()}


def find_subtotals(grid: Grid, data: Ints, labelled: dict[int, Bools], amounts: Sequence[int], first: int) -> Bools:
    """`amounts` are the columns to add up, and `first` is the table's first."""
    found = np.zeros(len(data), np.bool_)
    starts = {column: _run_starts(grid, column, data) for column in {first, *labelled}}
    # A label on two rows running is a name, such as Total Care.
    claims = {column: rows & _stands_alone(starts[column]) for column, rows in labelled.items()}
    any_claim = np.logical_or.reduce(list(claims.values()))
    for values in readings(grid, amounts, data):
        for column, own in claims.items():
            rows = np.flatnonzero(own[1:]) + 1
            group_starts = [starts[key][rows - 1] for key in {first, column}]
            # Another column's labels may be totals of another level, or data such as "Total loss".
            for skipped in (any_claim, own):
                found[_adding_up(values, skipped, rows, group_starts)] = True
    return found


def _labelled(grid: Grid, column: int, rows: Ints) -> Bools:
    spellings = spellings_in(grid, column, rows)
    return matches(spellings.texts, TOTAL_LABEL)[spellings.codes]


def _run_starts(grid: Grid, column: int, rows: Ints) -> Ints:
    """For each row, where its run of equal cells begins."""
    is_new = np.diff(spellings_in(grid, column, rows).codes, prepend=-1) != 0
    return np.maximum.accumulate(np.where(is_new, np.arange(len(rows)), 0))


def _stands_alone(run_starts: Ints) -> Bools:
    return np.equal(np.bincount(run_starts)[run_starts], 1)


def _adding_up(values: Floats, skipped: Bools, rows: Ints, group_starts: list[Ints]) -> Ints:
    """Those of `rows` that hold the sum of their group, of all since the last total, or of all above.

    None do unless the matches outnumber the misses and are too exact for chance.
    """
    amounts = np.where(skipped, 0, np.nan_to_num(values))
    sums, terms, sizes = (np.append(0, np.cumsum(one)) for one in (amounts, amounts != 0, ~skipped))
    is_sum, is_telling = np.zeros((2, len(rows)), np.bool_)

    def try_from(starts: Ints) -> None:
        fits = is_same_sum(sums[rows] - sums[starts], values[rows]) & (sizes[rows] > sizes[starts])
        is_sum[fits] = True
        is_telling[fits & (terms[rows] - terms[starts] > 1)] = True

    for _level in range(2):
        try_from(np.maximum.accumulate(np.append(0, np.where(is_sum, 0, rows)))[:-1])
    for starts in (*group_starts, np.zeros_like(rows)):
        try_from(starts)
    digits = sum(map(digit_count, values[rows[is_telling][:_LEAST_DIGITS]]))
    return rows[is_sum] if is_telling.sum() > (~is_sum).sum() and digits >= _LEAST_DIGITS else rows[:0]
