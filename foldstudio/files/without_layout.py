"""Builds the table for a format that stores its own column names, such as Parquet."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.words import quoted
from foldstudio.table.cells.arrow import about_unknown_zone
from foldstudio.table.column_names import unique_names
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source
from foldstudio.table.table import Column, Table


def table_without_layout(
    source: Source, header: tuple[str, ...], cells: Sequence[pa.ChunkedArray], settings: ReadSettings
) -> Table:
    """Returns a table of these columns in which every row is data. Raises InputError if there are no rows."""
    if not cells or not len(cells[0]):
        raise InputError(f"{quoted(source.path.name)} has no rows of data.")
    names, numbers = unique_names(header), np.arange(1, len(cells[0]) + 1)
    columns = list(map(Column, names, cells))
    findings = tuple(
        Finding("unknown-time-zone", "warning", about_unknown_zone(one.name, one.unknown_zone, "it is read in UTC"))
        for one in columns
        if one.unknown_zone
    )
    return Table(names, columns, numbers, header, replace(source, has_layout=False), settings, findings)
