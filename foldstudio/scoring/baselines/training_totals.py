"""This module sums values over each split's training rows, for all splits in one pass.

A split trains on all the training rows but those it validates, so its total is the grand total minus theirs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, has_several
from foldstudio.engine.plan import Labelling

# Up to this many codes per row, an array with a place for every code is quicker than sorting.
_SPARSE_FROM = 4
_WEIGHT_STEPS = 2**20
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
        return not has_several(groups, self.splits, groups.max(initial=0) + 1).any()


class TrainingTotals:
    """This gives each validated row a total over its split's training rows with the same key, such as its group."""

    def __init__(self, split_rows: SplitRows, keys: Ints | None = None) -> None:
        self._trains, self._validated, self._splits = split_rows.trains, split_rows.validated, split_rows.splits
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

    def summed_over_keys(self, term: Callable[..., Floats], *values: Floats) -> Floats:
        """Return each validated row's sum, over all keys, of a `term` of their training totals. NaN counts as 0.

        A split changes the terms of only the keys that it validates, so each sum is the grand one plus those changes.
        """
        grand = [np.bincount(self._cell_keys[self._cells], self._of_training(one)) for one in values]
        cells = np.flatnonzero(np.bincount(self._validated_cells))
        whole, left = (
            np.nan_to_num(term(*totals), posinf=0) for totals in (grand, [self._by_cell(one)[cells] for one in values])
        )
        split_of_cell = np.zeros(len(self._cell_keys), np.intp)
        split_of_cell[self._cells] = self._splits
        changes = np.bincount(split_of_cell[cells], left - whole[self._cell_keys[cells]])
        return np.asarray(whole.sum() + changes[split_of_cell[self._validated_cells]], dtype=float)

    def medians(self, values: Floats, weights: Floats | None) -> Floats:
        """Return each validated row's weighted training median, which is meaningless where its total weight is 0.

        The rows are sorted once. Each split then looks for half of the weight, skipping the rows that it validates.
        """
        if not len(values):
            return values
        # In whole numbers the sums are exact, so rounding can never land on a validated row.
        whole = np.ones(len(values)) if weights is None else np.ceil(weights / (weights.mean() or 1) * _WEIGHT_STEPS)
        order = np.lexsort((values, self._cell_keys[self._cells]))
        cells, weight = self._cells[order], np.asarray(self._of_training(whole), dtype=float)[order]
        reached, in_cell = np.cumsum(weight), np.bincount(cells, weight, len(self._cell_keys))
        by_cell = np.argsort(cells, kind="stable")
        skipped = np.empty(len(values))
        skipped[by_cell] = np.cumsum(weight[by_cell]) - (np.cumsum(in_cell) - in_cell)[cells[by_cell]]
        in_key = np.bincount(self._cell_keys, in_cell)
        half = (np.cumsum(in_key) - in_key / 2)[self._cell_keys] - in_cell / 2
        middles = []
        for wanted in (half, half + 0.25):
            before = np.bincount(cells, weight * (reached - skipped < wanted[cells]), len(half))
            middles.append(values[order[np.searchsorted(reached, wanted + before).clip(max=len(values) - 1)]])
        return np.asarray((middles[0] / 2 + middles[1] / 2)[self._validated_cells], dtype=float)

    def squared_counts(self, classes: Ints, class_count: int, weights: Floats | None) -> Floats:
        """Return each validated row's sum of squared training weights per class, without a loop over the classes.

        With T rows of a class under a key and O of them in the split, (T - O)² is T² less O(2T - O). Summing T over the
        key's rows gives the first term, and summing 2T - O over the split's rows gives the second.
        """
        keys, trained = self._cell_keys[self._cells], self._of_training(weights)

        def rows_alike(codes: Ints) -> Floats:
            places, _ = _compacted(codes * np.int64(class_count) + classes)
            return np.asarray(np.bincount(places, trained)[places] * (1 if trained is None else trained), dtype=float)

        in_key, in_split = rows_alike(keys), rows_alike(self._cells)
        squares = np.bincount(keys, in_key)[keys] - np.bincount(self._cells, 2 * in_key - in_split)[self._cells]
        return np.asarray(squares if self._validated is None else squares[self._validated], dtype=float)

    def _of_training(self, values: Floats | Bools | None) -> Floats | Bools | None:
        if self._trains is None:
            return values
        return self._trains if values is None else values * self._trains

    def _by_cell(self, values: Floats | Bools | None) -> Floats:
        own = np.bincount(self._cells, self._of_training(values), len(self._cell_keys)).astype(np.float64, copy=False)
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
