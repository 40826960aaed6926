"""A plan in the form that scikit-learn takes as `cv`."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.engine.plan import Labelling, Plan


class Splitter:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    @cached_property
    def labels(self) -> NDArray[Any]:
        """One label per row, by position, with a column for each repeat or split if there are several.

        Numbered folds are integers. Beside "test", or None for a row without a label, they are in an object array.
        """
        columns = [_row_labels(labelling) for labelling in self._plan.labellings]
        return columns[0] if len(columns) == 1 else np.column_stack(columns)

    def split(self, X: Any = None, y: Any = None, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        """Training and validation positions. The data must be the rows that the plan was made for, in order."""
        rows = len(self._plan.labellings[0].codes)
        for given in (X, y, groups):
            length = rows if given is None else given.shape[0] if hasattr(given, "shape") else len(given)
            if length != rows:
                raise InputError(
                    f"These folds were made for {rows:,} rows, but the data has {length:,}. Make the folds from "
                    "the same rows, in the same order, after any filtering."
                )
        return self._plan.splits()

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self._plan.split_count

    def __reduce__(self) -> tuple[type["Splitter"], tuple[Plan]]:
        # A search that is copied, saved or sent to a worker needs the splits, and must not carry the data along.
        return Splitter, (self._plan,)


def _row_labels(labelling: Labelling) -> NDArray[Any]:
    labels = [int(label) if label.removeprefix("-").isdecimal() else label for label in labelling.labels]
    if labelling.codes.min() >= 0 and all(isinstance(label, int) for label in labels):
        return np.array(labels).take(labelling.codes)
    return np.array([*labels, None], dtype=object)[labelling.codes]
