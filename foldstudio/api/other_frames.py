"""Presents polars frames and Arrow tables as pandas frames, without changing a value or a type."""

from typing import Any

import pandas as pd
import pyarrow as pa

from foldstudio.base.errors import InputError
from foldstudio.table.column_names import unique_names


def refuse_lazy(data: Any) -> None:
    if hasattr(type(data), "collect"):
        raise InputError(
            "Folds go by position, and a lazy frame can give its rows in another order each time. "
            "Call collect() once, and use its result for both the folds and the model."
        )


def as_pandas(data: Any) -> pd.DataFrame:
    """Keep the columns in Arrow, since NumPy would round long IDs in a column with blanks."""
    if isinstance(data, pd.DataFrame):
        return data
    refuse_lazy(data)
    if not hasattr(data, "__arrow_c_stream__") or not hasattr(data, "columns"):
        raise InputError(
            f"The data must be a pandas or polars DataFrame, an Arrow table, a path or a table from read_table, "
            f"not {type(data).__name__}."
        )
    try:
        # Asked through the standard interface, polars would give views even inside lists.
        table = pa.table(data.to_arrow() if hasattr(data, "to_arrow") else data)
        # Arrow would give all columns of one name the same type.
        if len(set(table.column_names)) < table.num_columns:
            table = table.rename_columns(list(unique_names(table.column_names)))
        frame: pd.DataFrame = with_common_types(table).to_pandas(types_mapper=_pandas_type)
    except pa.ArrowException as error:
        raise InputError(f"The frame has a column of a type that cannot be read. Drop or cast it. ({error})") from None
    return frame


def with_common_types(data: Any) -> Any:
    """Cast Arrow's text views and unsigned category codes, which few functions take. Other data is left alone."""
    if isinstance(data, pa.Array | pa.ChunkedArray):
        return data.cast(_common_type(data.type))
    if isinstance(data, pa.Table | pa.RecordBatch):
        fields = [field.with_type(_common_type(field.type)) for field in data.schema]
        return data.cast(pa.schema(fields, data.schema.metadata))
    return data


def _common_type(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        return pa.dictionary(pa.int32(), _common_type(kind.value_type), kind.ordered)
    return pa.large_string() if pa.types.is_string_view(kind) else kind


def _pandas_type(kind: pa.DataType) -> pd.ArrowDtype | None:
    """Leave pandas its own types, such as periods."""
    return None if isinstance(kind, pa.BaseExtensionType) else pd.ArrowDtype(kind)
