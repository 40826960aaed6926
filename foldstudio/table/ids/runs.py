"""Numbers runs of consecutive rows, as an ID for signals that have no other."""

import numpy as np
import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.table.table import Table


def run_numbers(table: Table, length: int) -> Ints:
    """Number the runs from 1. None reaches from one stacked file into the next."""
    sizes = [len(part.table) for part in table.parts] or [len(table)]
    return np.cumsum(np.concatenate([np.arange(size) % min(length, size + 1) == 0 for size in sizes]))


def with_runs(table: Table, length: int) -> Table:
    """Return the table with a last computed column, which holds each row's run."""
    return table.remember(
        ("runs", length), lambda: table.with_computed("Run", pa.chunked_array([run_numbers(table, length)]))
    )
