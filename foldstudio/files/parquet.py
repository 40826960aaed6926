"""Reads and writes Parquet. Such a file has its own column names and types, so there is no layout to find."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from foldstudio.base.progress import report_progress
from foldstudio.files.file_format import CopyJob, CopyResult, Format, Signature, damaged
from foldstudio.table.size_limits import check_shape, check_size
from foldstudio.table.source import Source

if TYPE_CHECKING:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from foldstudio.files.writing.new_table import NewTable
    from foldstudio.table.read_settings import ReadSettings
    from foldstudio.table.table import Table

# Files keep the names of frequencies that pandas has since given up.
_RENAMED = {"A": "Y", "H": "h", "T": "min", "S": "s", "L": "ms", "U": "us", "N": "ns"}


def _is_parquet(signature: Signature) -> bool:
    start = signature.first_bytes
    return start.startswith(b"PAR1\x15") or (start.startswith(b"PAR1") and signature.suffix == ".parquet")


def _read(path: Path, settings: ReadSettings) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from foldstudio.files.without_layout import table_without_layout

    # One open file for the cells and the hash, in case another takes its name meanwhile.
    with path.open("rb") as stream:
        try:
            cells = _cells(pq.ParquetFile(stream))
        except MemoryError:
            raise  # Arrow's own is an ArrowException too.
        except (pa.ArrowException, OSError, UnicodeDecodeError):
            raise damaged(path) from None
        stream.seek(0)
        sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
    columns = list(map(with_periods_named, cells.schema, cells.columns))
    return table_without_layout(Source(path, PARQUET.name, sha256), tuple(cells.column_names), columns, settings)


def _cells(file: pq.ParquetFile) -> pa.Table:
    import pyarrow as pa

    metadata = file.metadata
    check_shape(metadata.num_rows, len(file.schema_arrow))
    check_size(sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)), "unpacked")
    batches, rows, size = [], 0, 0
    for batch in file.iter_batches():
        batch.validate(full=True)
        batches.append(batch)
        # Repeated values are stored once, so the file's own figure can be far too low.
        rows, size = rows + len(batch), size + batch.get_total_buffer_size()
        check_size(size, "or more unpacked")
        report_progress("Reading the file", rows / metadata.num_rows)
    return pa.Table.from_batches(batches, file.schema_arrow)


def with_periods_named(field: pa.Field, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Returns pandas periods, stored as counts from 1970, as names such as 2020-01. Other columns are unchanged."""
    import pyarrow as pa
    import pyarrow.compute as pc

    metadata = field.metadata or {}
    # Arrow knows the type only once pandas has told it.
    if getattr(field.type, "extension_name", None) == "pandas.period":
        frequency, cells = field.type.freq, cells.cast(pa.int64())
    elif metadata.get(b"ARROW:extension:name") == b"pandas.period":
        frequency = json.loads(metadata[b"ARROW:extension:metadata"])["freq"]
    else:
        return cells
    import pandas as pd

    counts = cells.drop_null().unique()
    names = pd.PeriodIndex.from_ordinals(counts.to_numpy(), freq=_current_name(frequency)).astype(str)
    return pa.chunked_array([pa.array(names, pa.string())]).take(pc.index_in(cells, counts))


def _current_name(frequency: str) -> str:
    unit, dash, end = frequency.lstrip("0123456789").partition("-")
    return _RENAMED.get(unit, unit) + dash + end


def _write_new(stream: BinaryIO, _suffix: str, table: NewTable, _exact_text: bool) -> int:
    import pyarrow as pa

    _write(stream, table, pa.schema([(column.name, column.cells.type) for column in table.columns]))
    return 0


def _add_columns(stream: BinaryIO, job: CopyJob) -> CopyResult:
    """Writes the source file's own columns again, with their types and metadata, and then the labels."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    from foldstudio.files.writing.new_table import NewTable
    from foldstudio.table.table import Column

    schema, columns = pq.read_schema(job.original), list(job.table.columns)
    for position, field in enumerate(schema):
        if columns[position].cells.type != field.type:  # Periods, which were read as text.
            columns[position] = Column(field.name, pq.ParquetFile(job.original).read([field.name]).column(0))
    for one in job.labels:
        if one.fills is None:
            columns.append(one.as_column())
            schema = schema.append(pa.field(one.name, columns[-1].cells.type))
            continue
        cells, field = one.filled_into(columns[one.fills].cells), schema.field(one.fills)
        columns[one.fills] = Column(one.name, cells)
        if cells.type != field.type:
            # The metadata would tell pandas to expect the old type.
            schema = schema.set(one.fills, field.with_type(cells.type)).remove_metadata()
    _write(stream, NewTable(tuple(schema.names), tuple(columns)), schema)
    return CopyResult()


def _write(stream: BinaryIO, table: NewTable, schema: pa.Schema) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with pq.ParquetWriter(stream, schema) as writer:
        for _, columns in table.blocks(cells=5_000_000):
            writer.write_table(pa.Table.from_arrays([column.cells for column in columns], schema=schema))


PARQUET = Format(
    name="parquet",
    title="Parquet",
    suffixes=(".parquet",),
    recognises=_is_parquet,
    cell_types="per column",
    read_table=_read,
    write_new=_write_new,
    offered_suffixes=(".parquet",),
    add_columns=_add_columns,
)
