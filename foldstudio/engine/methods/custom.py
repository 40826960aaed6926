"""Makes a plan from splits that were made elsewhere, such as by a scikit-learn splitter."""

from collections.abc import Sequence

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.engine.plan import Labelling, Plan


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
