"""Makes a table of a pandas frame."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from foldstudio.base.errors import InputError
from foldstudio.table.cells.mixed_types import Values, typed_column
from foldstudio.table.column_names import unique_names
from foldstudio.table.lazy import Lazy
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import check_shape
from foldstudio.table.table import Column, Table


def table_from_frame(frame: pd.DataFrame, settings: ReadSettings | None = None) -> Table:
    """Make a table whose first columns are the named index levels. Each column is converted when first used."""
    check_shape(*frame.shape)
    if frame.empty:
        raise InputError(f"The frame has no {'columns' if len(frame) else 'rows'}.")
    labels = [_label_text(label) for label in frame.columns]
    index_names = [_label_text(name) for name in frame.index.names]
    levels = [level for level, name in enumerate(index_names) if name and name not in labels]
    header = (*(index_names[level] for level in levels), *labels)
    names = unique_names(header)
    # From version 3, pandas copies the cells itself before a later edit can reach them.
    own = frame.copy(deep=pd.__version__.startswith("2."))

    def series(position: int) -> "pd.Series[Any]":
        if position < len(levels):
            return own.index.get_level_values(levels[position]).to_series()
        return own.iloc[:, position - len(levels)]

    columns = Lazy(len(names), lambda position: _column(names[position], series(position)))
    return Table(names, columns, np.arange(1, len(frame) + 1), header, settings=settings or ReadSettings())


def _label_text(label: object) -> str:
    if isinstance(label, tuple):
        return " ".join(map(_label_text, label)).strip()
    return "" if label is None else str(label)


def _column(name: str, series: "pd.Series[Any]") -> Column:
    cells = _of_one_type(series)
    if cells is not None:
        return Column(name, cells)
    values = series.to_numpy(object, copy=True)
    values[series.isna().to_numpy()] = None
    return typed_column(name, *Values.of([values.tolist()]).split(slice(None)))


def _of_one_type(series: "pd.Series[Any]") -> pa.ChunkedArray | None:
    """Convert a series to Arrow, or return None if no one type holds all of its values unchanged."""
    try:
        cells = pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        return None
    is_bent = series.dtype == object and not pa.types.is_string(cells.type) and len(set(map(type, series.dropna()))) > 1
    stored = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
    if is_bent or isinstance(stored, pa.BaseExtensionType):
        return None
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
