"""This module finds which groups lie in which folds."""

import numpy as np

from foldstudio.base.arrays import Bools, Ints


def distinct_pairs(groups: Ints, folds: Ints, group_count: int, fold_count: int) -> tuple[Ints, Ints]:
    """Return each distinct pair of group and fold among the rows, as two arrays sorted by group."""
    fold_of_group = np.full(group_count, -1, dtype=folds.dtype)
    fold_of_group[groups] = folds
    # Whole groups are the usual case, and need no sort.
    if np.array_equal(fold_of_group.take(groups), folds):
        present = np.flatnonzero(fold_of_group >= 0)
        return present, fold_of_group[present]
    keys = np.sort(groups.astype(np.int64) * fold_count + folds)
    group, fold = np.divmod(keys[np.append(True, keys[1:] != keys[:-1])], fold_count)
    return group, fold


def has_several(groups: Ints, values: Ints, group_count: int) -> Bools:
    """Mark each group whose rows hold more than one value, such as two folds. No row's group may be -1."""
    one_value = np.zeros(group_count, values.dtype)
    one_value[groups] = values
    several = np.zeros(group_count, bool)
    several[groups[one_value[groups] != values]] = True
    return several
