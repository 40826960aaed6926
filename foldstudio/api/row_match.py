"""Finds the rows of a plan in the data that a model is given, which may have been sorted since."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.frames import table_from_frame
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.profile import column_kind
from foldstudio.table.table import Table

_Hashes: TypeAlias = NDArray[np.uint64]
_MOST_COLUMNS = 100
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


def _checksum(hashes: _Hashes) -> int:
    """A sum that is the same for the same values in any order."""
    return int(hashes.sum())


def _ordered_checksum(hashes: _Hashes) -> int:
    return _checksum(pd.util.hash_array(hashes + np.arange(len(hashes), dtype=np.uint64)))


@dataclass(frozen=True, eq=False)
class _Column:
    """A column of the caller's data that holds the same values as one that the plan was made from."""

    hashes: _Hashes
    is_feature: bool
    # Whether it is surely that column, and not another with the same values.
    is_sure: bool


@dataclass(frozen=True, eq=False)
class RowSignature:
    """Checksums that recognise the rows of a plan. No cell or index label can be read back from them."""

    # The name and `_checksum` of each column, and the `_ordered_checksum` of each.
    columns: frozenset[tuple[str, int]]
    sequences: frozenset[int]
    index_checksum: int
    # The rows in the order of their index labels' hashes; None if labels repeat.
    index_order: Ints | None
    index_sequence: int

    @classmethod
    def of(cls, table: Table, in_use: tuple[str, ...], index: "pd.Index[Any] | None") -> Self:
        """Without `index` the rows count from 0, as when pandas reads their file."""
        columns, sequences = set(), set()
        for name, hashes in _hashed_columns(table, {*in_use, *table.names[:_MOST_COLUMNS]}):
            if (hashes != hashes[0]).any():
                columns.add((name, _checksum(hashes)))
                sequences.add(_ordered_checksum(hashes))
        index = pd.RangeIndex(len(table)) if index is None else index
        labels = _index_hashes(index)
        order = np.argsort(labels).astype(np.int32) if index.is_unique else None
        return cls(frozenset(columns), frozenset(sequences), _checksum(labels), order, _ordered_checksum(labels))

    def positions(self, rows: int, X: Any, *others: Any) -> Ints:
        """Where each of the plan's rows is in the data. An index proposes the order and the cells can overrule it."""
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
            agreeing = [column for column in columns if _ordered_checksum(column.hashes[order]) in self.sequences]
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
        labels = _index_hashes(index)
        if _ordered_checksum(labels) == self.index_sequence:
            return np.arange(len(labels))
        if self.index_order is None or _checksum(labels) != self.index_checksum:
            return None
        positions = np.empty(len(labels), np.int64)
        positions[self.index_order] = np.argsort(labels)
        return positions

    def _recognised(self, data: Any, is_feature: bool) -> Iterator[_Column]:
        # A flat X is a placeholder: LightGBM passes uninitialised memory.
        if data is None or (is_feature and isinstance(data, np.ndarray) and data.ndim == 1):
            return
        frame = _as_frame(data)
        if frame.empty:
            return
        table, checksums = table_from_frame(frame), {checksum for _, checksum in self.columns}
        for name, hashes in _hashed_columns(table, table.names):
            if (checksum := _checksum(hashes)) in checksums:
                is_sure = not is_feature or (name, checksum) in self.columns or len(pd.unique(hashes)) > _MANY_VALUES
                yield _Column(hashes, is_feature, is_sure)


def _settle_the_order(agreeing: list[_Column], differing: list[_Column]) -> bool:
    """Whether most features are in the plan's order, and those tell nearly all rows apart."""
    features = [column for column in agreeing if column.is_feature]
    if len(features) <= sum(column.is_feature for column in differing):
        return False
    joint = np.zeros_like(features[0].hashes)
    for column in features:
        joint = pd.util.hash_array(column.hashes + joint)
    return len(pd.unique(joint)) >= _SETTLING_SHARE * len(joint)


def _as_frame(data: Any) -> pd.DataFrame:
    """The data's first columns; none for data without plain columns, such as a sparse matrix or images."""
    if isinstance(data, pd.DataFrame | pd.Series):
        return pd.DataFrame(data).iloc[:, :_MOST_COLUMNS]
    if hasattr(data, "to_pandas"):
        return _as_frame(data.to_pandas())
    if isinstance(data, list | tuple):
        with suppress(ValueError):
            return _as_frame(np.array(data, dtype=object)).infer_objects()
    if isinstance(data, np.ndarray) and data.ndim <= 2 and not data.dtype.names:
        return pd.DataFrame(data.reshape(len(data), -1)[:, :_MOST_COLUMNS])
    return pd.DataFrame()


def _index_hashes(index: "pd.Index[Any]") -> _Hashes:
    # pandas cannot hash tuples among other labels.
    labels = index.map(str) if index.nlevels == 1 and index.inferred_type.startswith("mixed") else index
    return np.asarray(pd.util.hash_pandas_object(labels, index=False), np.uint64)


def _hashed_columns(table: Table, names: Iterable[str]) -> Iterator[tuple[str, _Hashes]]:
    for name in names:
        # A column that cannot be read, such as one of nested objects, only gives no evidence.
        with suppress(ValueError, TypeError, NotImplementedError):
            yield name, _cell_hashes(table, name)


def _cell_hashes(table: Table, name: str) -> _Hashes:
    """Hash numbers by their value in 32 bits, which is what survives a file, an array or LightGBM."""
    if column_kind(table, name) == "number":
        with suppress(InputError), np.errstate(over="ignore"):
            values = read_numbers(table, name).values.astype(np.float32) + np.float32(0)
            return pd.util.hash_array(np.where(np.isnan(values), np.float32("nan"), values))
    spellings = Spellings.of(table.column(name).cells)
    return pd.util.hash_array(spellings.texts.to_numpy(zero_copy_only=False), categorize=False)[spellings.codes]
