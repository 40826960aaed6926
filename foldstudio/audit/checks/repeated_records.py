"""These checks are for a table in long form, which should hold every row once for each repeat."""

from collections.abc import Iterator

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.words import quoted
from foldstudio.engine.plan import Plan
from foldstudio.table.dataset import Dataset, Groups


def same_in_each_repeat(groups: Groups, repeat_of_row: Ints, values: Ints | Floats) -> bool:
    """Return whether each group has the same values, equally often, in every repeat."""
    rows = np.flatnonzero(groups.included & (repeat_of_row >= 0))
    sizes = np.bincount(repeat_of_row[rows])
    if sizes.min() != sizes.max():
        return False
    keys = [values[rows], *([groups.codes[rows]] if groups.is_grouped else [])]
    order = np.lexsort([*keys, repeat_of_row[rows]])
    by_repeat = (key[order].reshape(len(sizes), -1) for key in keys)
    return all(np.array_equal(key[1:], key[:-1], equal_nan=True) for key in by_repeat)


def unlike_repeats(plan: Plan, data: Dataset) -> Iterator[str]:
    """Report repeats that do not hold the same rows.

    Each repeat is checked separately, which would hide a leak if the repeats were really different records.
    """
    if plan.repeat_of_row is None:
        return
    outcome = data.outcome
    if not same_in_each_repeat(data.groups, plan.repeat_of_row, np.zeros_like(plan.repeat_of_row)):
        each = f" of each {data.groups.noun.one}" if data.groups.is_grouped else ""
        yield f"The repeats do not hold the same number of rows{each}."
    elif outcome is not None and not same_in_each_repeat(data.groups, plan.repeat_of_row, outcome.row_keys):
        yield f"The repeats do not hold the same rows: {quoted(outcome.name)} differs between them."


def unlabelled_rows(plan: Plan) -> Bools:
    """Return a mask of the rows that lack a label in a repeat that they belong to."""
    lacking = [one.codes < 0 for one in plan.labellings]
    rows: Bools = (np.logical_or if plan.repeat_of_row is None else np.logical_and).reduce(lacking)
    return rows
