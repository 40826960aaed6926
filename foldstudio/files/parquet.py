"""A Parquet file as a table. It has names and types of its own, so there is no layout to find."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.files.formats import damaged
from foldstudio.files.pandas_periods import with_periods_named
from foldstudio.table.column_names import unique_names
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import check_shape, check_size
from foldstudio.table.source import Source
from foldstudio.table.table import Column, Table


def read_parquet(path: Path, settings: ReadSettings) -> Table:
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
    if not len(cells) or not cells.num_columns:
        raise InputError(f"{quoted(path.name)} has no rows of data.")
    header = tuple(cells.column_names)
    names = unique_names(header)
    columns = list(map(Column, names, map(with_periods_named, cells.schema, cells.columns)))
    return Table(names, columns, np.arange(1, len(cells) + 1), header, Source(path, "parquet", sha256), settings)


def _cells(file: pq.ParquetFile) -> pa.Table:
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
