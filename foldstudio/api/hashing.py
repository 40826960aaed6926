"""Hashes the columns and the index of a caller's data, so that its rows can be recognised without being kept."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from foldstudio.api.other_frames import with_common_types
from foldstudio.base.errors import InputError
from foldstudio.table.cells.arrow import unknown_zone_in
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.table import Table

Hashes: TypeAlias = NDArray[np.uint64]
MOST_COLUMNS = 100


def checksum(hashes: Hashes) -> int:
    """Return a sum that is the same for the same values in any order."""
    return int(hashes.sum())


def ordered_checksum(hashes: Hashes) -> int:
    """Return a sum that changes when the values change places."""
    return checksum(pd.util.hash_array(hashes + np.arange(len(hashes), dtype=np.uint64)))


def as_frame(data: Any) -> pd.DataFrame:
    """Return the data's first columns, or none if it has no plain columns, as with a sparse matrix or images."""
    if isinstance(data, pd.DataFrame | pd.Series):
        return pd.DataFrame(data).iloc[:, :MOST_COLUMNS]
    if isinstance(data, pa.Table | pa.RecordBatch):
        # pandas' own types cannot hold a time zone that is unknown.
        kept = {kind: pd.ArrowDtype(kind) for kind in data.schema.types if unknown_zone_in(kind)}
        return as_frame(with_common_types(data).to_pandas(types_mapper=kept.get))
    if hasattr(data, "to_pandas"):
        return as_frame(with_common_types(data).to_pandas())
    if isinstance(data, list | tuple):
        with suppress(ValueError):
            return as_frame(np.array(data, dtype=object)).infer_objects()
    if isinstance(data, np.ndarray) and data.ndim <= 2 and not data.dtype.names:
        return pd.DataFrame(data.reshape(len(data), -1)[:, :MOST_COLUMNS])
    return pd.DataFrame()


def index_hashes(index: "pd.Index[Any]") -> Hashes:
    """Hash each label of a frame's index."""
    # pandas cannot hash tuples among other labels.
    labels = index.map(str) if index.nlevels == 1 and index.inferred_type.startswith("mixed") else index
    return np.asarray(pd.util.hash_pandas_object(labels, index=False), np.uint64)


def hashed_columns(table: Table, names: Iterable[str]) -> Iterator[tuple[str, Hashes]]:
    """Yield the name and the cells' hashes of each of these columns that can be read."""
    for name in names:
        # A column that cannot be read, such as one of nested objects, only gives no evidence.
        with suppress(ValueError, TypeError, NotImplementedError):
            yield name, _cell_hashes(table, name)


def _cell_hashes(table: Table, name: str) -> Hashes:
    """Hash numbers by their value in 32 bits, which is what survives a file, an array or LightGBM."""
    if contents_of(table, name) == "number":
        with suppress(InputError), np.errstate(over="ignore"):
            values = read_numbers(table, name).values.astype(np.float32) + np.float32(0)
            return pd.util.hash_array(np.where(np.isnan(values), np.float32("nan"), values))
    spellings = Spellings.of(table.column(name).cells)
    return pd.util.hash_array(spellings.texts.to_numpy(zero_copy_only=False), categorize=False)[spellings.codes]
