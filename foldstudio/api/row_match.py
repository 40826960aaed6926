"""Finds the rows of a plan in the data that a model is given, which may have been sorted since."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from foldstudio.api.hashing import (
    MOST_COLUMNS,
    Hashes,
    as_frame,
    checksum,
    hashed_columns,
    index_hashes,
    ordered_checksum,
)
from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.table.frames import table_from_frame
from foldstudio.table.table import Table

# Two columns with few values, such as 0 and 1, can hold the same ones by chance.
_MANY_VALUES = 10
# Columns that tell this share of the rows apart settle the order, whatever a shuffled outcome says.
_SETTLING_SHARE = 0.95
_REORDERED = (
    "The data is not in the order that these folds were made for, and has no index that shows which row is which, so "
    "the folds would leak. Make the folds from the rows as they are now, or keep the frame's index when you sort it."
)
_UNKNOWN_INDEX = (
    "The data has another index than these folds were made for, and its columns do not show which row is which. "
    "Make the folds from the rows as they are now. If the order has not changed, pass cv=list(plan.split())."
)


@dataclass(frozen=True, eq=False)
class _KnownColumn:
    """This column of the caller's data holds the same values as one that the plan was made from."""

    hashes: Hashes
    is_feature: bool
    # Whether it is surely that column, and not another with the same values.
    is_sure: bool


@dataclass(frozen=True, eq=False)
class RowSignature:
    """These checksums recognise the rows of a plan. No cell or index label can be read back from them."""

    # The name and `checksum` of each column, and the `ordered_checksum` of each.
    columns: frozenset[tuple[str, int]]
    sequences: frozenset[int]
    index_checksum: int
    # The rows in the order of their index labels' hashes; None if labels repeat.
    index_order: Ints | None
    index_sequence: int

    @classmethod
    def of(cls, table: Table, in_use: tuple[str, ...], index: "pd.Index[Any] | None") -> Self:
        """Sign a table's rows. Without `index` they count from 0, as when pandas reads their file."""
        columns, sequences = set(), set()
        for name, hashes in hashed_columns(table, {*in_use, *table.names[:MOST_COLUMNS]}):
            if (hashes != hashes[0]).any():
                columns.add((name, checksum(hashes)))
                sequences.add(ordered_checksum(hashes))
        index = pd.RangeIndex(len(table)) if index is None else index
        labels = index_hashes(index)
        order = np.argsort(labels).astype(np.int32) if index.is_unique else None
        return cls(frozenset(columns), frozenset(sequences), checksum(labels), order, ordered_checksum(labels))

    def positions(self, rows: int, X: Any, *others: Any) -> Ints:
        """Find each of the plan's rows in the data. An index proposes the order, and the cells can overrule it."""
        unmoved = np.arange(rows)
        columns = [*self._recognised(X, is_feature=True)]
        columns += [column for one in others for column in self._recognised(one, is_feature=False)]
        indexes = [one.index for one in (X, *others) if isinstance(one, pd.DataFrame | pd.Series)]
        own = [index for index in indexes if not index.equals(pd.RangeIndex(rows))]
        # An index of 0, 1, 2 and so on may have been sorted into that order, or numbered afresh.
        proposed = [order for index in own or indexes if (order := self._by_index(index)) is not None]
        if not indexes or (proposed and not own):
            proposed.append(unmoved)
        fitting: list[Ints] = []
        for order in (*proposed, unmoved):
            agreeing = [column for column in columns if ordered_checksum(column.hashes[order]) in self.sequences]
            differing = [column for column in columns if column.is_sure and column not in agreeing]
            if _settle_the_order(agreeing, differing):
                return order
            if differing:
                continue
            is_backed = any(order is one for one in proposed) or (agreeing and not fitting)
            if is_backed and not any(np.array_equal(order, one) for one in fitting):
                fitting.append(order)
        if len(fitting) != 1:
            raise InputError(_UNKNOWN_INDEX if fitting or not columns else _REORDERED)
        return fitting[0]

    def _by_index(self, index: "pd.Index[Any]") -> Ints | None:
        labels = index_hashes(index)
        if ordered_checksum(labels) == self.index_sequence:
            return np.arange(len(labels))
        if self.index_order is None or checksum(labels) != self.index_checksum:
            return None
        positions = np.empty(len(labels), np.int64)
        positions[self.index_order] = np.argsort(labels)
        return positions

    def _recognised(self, data: Any, is_feature: bool) -> Iterator[_KnownColumn]:
        # A flat X is a placeholder: LightGBM passes uninitialised memory.
        if data is None or (is_feature and isinstance(data, np.ndarray) and data.ndim == 1):
            return
        frame = as_frame(data)
        if frame.empty:
            return
        table, checksums = table_from_frame(frame), {total for _, total in self.columns}
        for name, hashes in hashed_columns(table, table.names):
            if (total := checksum(hashes)) in checksums:
                is_sure = not is_feature or (name, total) in self.columns or len(pd.unique(hashes)) > _MANY_VALUES
                yield _KnownColumn(hashes, is_feature, is_sure)


def _settle_the_order(agreeing: list[_KnownColumn], differing: list[_KnownColumn]) -> bool:
    """Say whether most features are in the plan's order, and those tell nearly all rows apart."""
    features = [column for column in agreeing if column.is_feature]
    if len(features) <= sum(column.is_feature for column in differing):
        return False
    joint = np.zeros_like(features[0].hashes)
    for column in features:
        joint = pd.util.hash_array(column.hashes + joint)
    return len(pd.unique(joint)) >= _SETTLING_SHARE * len(joint)
