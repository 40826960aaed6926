"""Writes a clean Parquet file, in which each column has one type."""

from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from foldstudio.files.writing.grid import Grid


def write_parquet(stream: BinaryIO, grid: Grid, schema: pa.Schema | None = None) -> None:
    schema = schema or pa.schema([(column.name, column.cells.type) for column in grid.columns])
    with pq.ParquetWriter(stream, schema) as writer:
        for _, columns in grid.blocks(cells=5_000_000):
            writer.write_table(pa.Table.from_arrays([column.cells for column in columns], schema=schema))
