"""This module counts the training and validation rows of each split, and finds their first and last times."""

import numpy as np

from foldstudio.audit.results import SplitSizes
from foldstudio.base.arrays import Ints
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.table.dataset import Times


def rows_per_side(labelling: Labelling) -> tuple[Ints, Ints]:
    """Count each split's training and validation rows from label totals, so that many splits cost no more than few."""
    rows = np.bincount(np.add(labelling.codes, 1, dtype=np.intp), minlength=len(labelling.labels) + 1)[1:]
    trainable = rows * labelling.trains
    return (trainable.sum() - trainable)[labelling.validated], rows[labelling.validated]


def measure_splits(plan: Plan, times: Times | None) -> SplitSizes:
    train_rows, validate_rows = np.concatenate([rows_per_side(one) for one in plan.labellings], axis=1)
    if times is None:
        return SplitSizes(plan.split_labels, train_rows, validate_rows)
    spans = np.array([[_span(times.ranks[side]) for side in sides] for sides in plan.splits()])
    return SplitSizes(plan.split_labels, train_rows, validate_rows, spans[:, 0], spans[:, 1])


def _span(ranks: Ints) -> tuple[int, int]:
    known = ranks[ranks >= 0]
    return (int(known.min()), int(known.max())) if len(known) else (-1, -1)
