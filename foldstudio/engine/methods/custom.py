"""A plan from splits that were made elsewhere."""

from collections.abc import Sequence

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.engine.plan import Labelling, Plan


def plan_from_pairs(pairs: Sequence[tuple[Ints, Ints]], row_count: int) -> Plan:
    """The plan for checked (train, validate) positions: folds where they are a partition, else splits."""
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
