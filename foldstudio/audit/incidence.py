"""Finds which groups lie in which folds, and how many rows each side of a split holds."""

import numpy as np

from foldstudio.base.arrays import Ints, count_codes
from foldstudio.engine.plan import Labelling


def group_fold_pairs(groups: Ints, folds: Ints, group_count: int, fold_count: int) -> tuple[Ints, Ints]:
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


def rows_per_side(labelling: Labelling) -> tuple[Ints, Ints]:
    """Count each split's training and validation rows from label totals, so that many splits cost no more than few."""
    rows = count_codes(labelling.codes, len(labelling.labels))
    trainable = rows * labelling.trains
    return (trainable.sum() - trainable)[labelling.validated], rows[labelling.validated]
