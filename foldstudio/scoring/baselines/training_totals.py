"""This module sums values over each split's training rows, for all splits in one pass.

A split trains on all the training rows but those it validates, so its total is the grand total minus theirs.
"""

from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.plan import Labelling

# Up to this many codes per row, an array with a place for every code is quicker than sorting.
_SPARSE_FROM = 4
_Column = TypeVar("_Column", Ints, Floats)


@dataclass(frozen=True, eq=False)
class SplitRows:
    """This lists one labelling's rows that have an outcome, and says which train and which split validates each."""

    rows: Ints
    # The split that validates each of them; `split_count` for none.
    splits: Ints
    split_count: int
    # Which of them are trained on and which are validated; None for all.
    trains: Bools | None
    validated: Bools | None

    @classmethod
    def of(cls, labelling: Labelling, known: Bools) -> Self:
        count = len(labelling.validated)
        split_of_label = np.full(len(labelling.labels), count, np.int32)
        split_of_label[labelling.validated] = np.arange(count)
        rows = np.flatnonzero(known & (labelling.codes >= 0)).astype(np.int32)
        labels = labelling.codes[rows]
        splits = split_of_label[labels]
        trains = None if labelling.trains.all() else labelling.trains[labels]
        return cls(rows, splits, count, trains, None if count == len(split_of_label) else splits < count)

    def at_rows(self, values: _Column) -> _Column:
        """Return a column's values on these rows, without a copy if they are all the rows of the table."""
        return values if len(values) == len(self.rows) else values[self.rows]

    def of_validated(self, values: Ints) -> Ints:
        return values if self.validated is None else values[self.validated]

    def keeps_whole(self, groups: Ints) -> bool:
        """Return whether each group's rows are all validated by the same split, or all by none."""
        split_of_group = np.empty(groups.max(initial=0) + 1, self.splits.dtype)
        split_of_group[groups] = self.splits
        return bool((split_of_group[groups] == self.splits).all())


class TrainingTotals:
    """This gives each validated row a total over its split's training rows with the same key, such as its group."""

    def __init__(self, split_rows: SplitRows, keys: Ints | None = None) -> None:
        self._trains, self._validated = split_rows.trains, split_rows.validated
        width = split_rows.split_count + 1
        if keys is None:
            self._cells, self._cell_keys = split_rows.splits, np.zeros(width, np.intp)
        else:
            places, cells = _compacted(_compacted(keys)[0] * np.int64(width) + split_rows.splits)
            self._cells, self._cell_keys = places.astype(np.int32), (cells // width).astype(np.int32)
        self._validated_cells = split_rows.of_validated(self._cells)

    def totals(self, values: Floats | Bools | None) -> Floats:
        """Return each validated row's training total of `values`, or its count of training rows if that is None."""
        return self._by_cell(values)[self._validated_cells]

    def squared_counts(self, classes: Ints, class_count: int) -> Floats:
        """Return each validated row's sum of squared training counts per class, without a loop over the classes.

        With T rows of a class under a key and O of them in the split, (T - O)² is T² less O(2T - O). Summing T over the
        key's rows gives the first term, and summing 2T - O over the split's rows gives the second.
        """
        keys, trains = self._cell_keys[self._cells], 1 if self._trains is None else self._trains

        def rows_alike(codes: Ints) -> Floats:
            places, _ = _compacted(codes * np.int64(class_count) + classes)
            return np.asarray(np.bincount(places, self._trains)[places] * trains, dtype=float)

        in_key, in_split = rows_alike(keys), rows_alike(self._cells)
        squares = np.bincount(keys, in_key)[keys] - np.bincount(self._cells, 2 * in_key - in_split)[self._cells]
        return np.asarray(squares if self._validated is None else squares[self._validated], dtype=float)

    def _by_cell(self, values: Floats | Bools | None) -> Floats:
        if self._trains is not None:
            values = self._trains if values is None else values * self._trains
        own = np.bincount(self._cells, values, len(self._cell_keys)).astype(np.float64, copy=False)
        # Summed from the same parts, so that a key with no training rows comes to exactly 0.
        np.subtract(np.bincount(self._cell_keys, own)[self._cell_keys], own, out=own)
        return own


def _compacted(codes: Ints) -> tuple[Ints, Ints]:
    """Renumber sparse codes so that they can index an array. Return the new codes and the old code of each."""
    count = int(codes.max(initial=0)) + 1
    if count <= _SPARSE_FROM * len(codes):
        return codes, np.arange(count)
    distinct, places = np.unique(codes, return_inverse=True)
    return places, distinct
