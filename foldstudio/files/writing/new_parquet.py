"""Writes a clean Parquet file, in which each column has one type."""

from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from foldstudio.files.writing.new_table import CleanTable


def write_parquet(stream: BinaryIO, clean: CleanTable, schema: pa.Schema | None = None) -> None:
    schema = schema or pa.schema([(column.name, column.cells.type) for column in clean.columns])
    with pq.ParquetWriter(stream, schema) as writer:
        for _, columns in clean.blocks(cells=5_000_000):
            writer.write_table(pa.Table.from_arrays([column.cells for column in columns], schema=schema))
