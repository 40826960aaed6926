"""Checks the row positions of splits made elsewhere, such as by a scikit-learn splitter, and makes a plan of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foldstudio.base.arrays import Ints
from foldstudio.engine.plan import Labelling, Plan


def fault_in_pairs(pairs: Sequence[tuple[NDArray[np.generic], NDArray[np.generic]]], rows: int) -> str | None:
    """Say what is wrong with the first faulty split, or return None if all are sound."""
    for number, sides in enumerate(pairs, start=1):
        uses = np.zeros(rows, dtype=np.int64)
        for name, side in zip(("training", "validation"), sides, strict=True):
            if side.size == 0:
                return f"Split {number} has no {name} rows."
            if side.ndim != 1 or side.dtype.kind not in "iu":
                return f"Split {number} gives its {name} rows as something other than whole-number positions."
            positions = side.astype(np.int64)
            if positions.min() < 0 or positions.max() >= rows:
                return f"Split {number} has a {name} position outside 0 to {rows - 1:,}."
            counts = np.bincount(positions, minlength=rows)
            if counts.max() > 1:
                return f"Split {number} lists a {name} row twice."
            uses += counts
        if uses.max() > 1:
            return f"Split {number} both trains and validates on {np.count_nonzero(uses > 1):,} of its rows."
    return None


def plan_from_pairs(pairs: Sequence[tuple[Ints, Ints]], row_count: int) -> Plan:
    """Build a plan from pairs of training and validation row positions, which the caller has checked.

    The plan has folds if the pairs form a k-fold partition, and separate splits otherwise.
    """
    folds = np.full(row_count, -1, np.int32)
    for fold, (_, validate) in enumerate(pairs):
        folds[validate] = fold
    labelled = np.count_nonzero(folds >= 0)
    validated_once = sum(len(validate) for _, validate in pairs) == labelled
    if validated_once and all(
        len(train) + len(validate) == labelled and np.all(folds[train] >= 0) for train, validate in pairs
    ):
        return Plan("folds", (Labelling.of_folds(folds, len(pairs)),))
    return Plan("splits", tuple(Labelling.of_split(train, validate, row_count) for train, validate in pairs))
