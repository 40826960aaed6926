"""Compares pairs of rows, to tell whether they are of one entity: its traits, such as a birth date, would agree."""

import numpy as np

from foldstudio.audit.leaks.columns.ordered import OrderedColumn
from foldstudio.base.arrays import Ints

# A column that is nearly always the same agrees by chance.
_MOST_ALIKE = 0.75
_FEWEST_PAIRS = 10
STEADY = 0.9


def successive_pairs(same: Ints, within: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Sort the rows by `same` and then by `within`, and pair each with the next one that has its value of `same`."""
    order = rows[np.lexsort((within[rows], same[rows]))]
    paired = same[order[1:]] == same[order[:-1]]
    return order[:-1][paired], order[1:][paired]


def agreement(column: OrderedColumn, first: Ints, second: Ints) -> float:
    """Return Cohen's kappa over the pairs of filled cells: 1 if all agree, 0 as by chance, NaN if nothing shows."""
    one, other = column.codes[first], column.codes[second]
    filled = (one >= 0) & (other >= 0)
    if np.count_nonzero(filled) < _FEWEST_PAIRS or column.chance_alike > _MOST_ALIKE:
        return np.nan
    return float(1 - np.mean(one[filled] != other[filled]) / (1 - column.chance_alike))


def combined(first: Ints, second: Ints) -> Ints:
    """Give each pair of codes one number. Either code may be -1."""
    return (first + np.int64(1)) * (int(second.max(initial=0)) + 2) + second + 1
