"""Writes a Parquet file's own columns again, with their types and metadata, and the labels."""

from collections.abc import Sequence
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from foldstudio.files.writing.labels import LabelColumn
from foldstudio.files.writing.new_parquet import write_parquet
from foldstudio.files.writing.new_table import CleanTable
from foldstudio.table.table import Column, Table


def widen_parquet(stream: BinaryIO, original: BinaryIO, table: Table, labels: Sequence[LabelColumn]) -> None:
    schema, columns = pq.read_schema(original), list(table.columns)
    for position, field in enumerate(schema):
        if columns[position].cells.type != field.type:  # Periods, which were read as text.
            columns[position] = Column(field.name, pq.ParquetFile(original).read([field.name]).column(0))
    for one in labels:
        if one.fills is None:
            columns.append(one.as_column())
            schema = schema.append(pa.field(one.name, columns[-1].cells.type))
            continue
        cells, field = one.filled_into(columns[one.fills].cells), schema.field(one.fills)
        columns[one.fills] = Column(one.name, cells)
        if cells.type != field.type:
            # The metadata would tell pandas to expect the old type.
            schema = schema.set(one.fills, field.with_type(cells.type)).remove_metadata()
    write_parquet(stream, CleanTable(tuple(schema.names), tuple(columns)), schema)
