"""Small tables for tests, made without a file."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source
from foldstudio.table.table import Column, Table


def table_of(settings=None, delimiter=None, **cells):
    """Each keyword is a column: its cells, or a Column. The header is row 1."""
    columns = [
        values if isinstance(values, Column) else Column(name, pa.chunked_array([pa.array(values)]))
        for name, values in cells.items()
    ]
    source = Source(Path("data.csv"), "csv", "", delimiter=delimiter) if delimiter else None
    rows = np.arange(len(columns[0].cells)) + 2
    return Table(tuple(cells), columns, rows, source=source, settings=ReadSettings(**(settings or {})))


def codes_of(findings):
    return [finding.code for finding in findings]


def offered(error):
    return [(remedy.setting, remedy.value) for remedy in error.remedies]
