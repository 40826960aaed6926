"""Finds rows that equal another in all but their ID."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from foldstudio.audit.cell_samples import ACTIVITY, chance_alike, comparable, few_cells, value_codes
from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.arrow import flags
from foldstudio.table.cell_text import is_text
from foldstudio.table.table import Table

_TIMES_CHANCE = 10
_COLUMNS_HASHED = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def copied_rows(table: Table, ignored: tuple[str, ...]) -> tuple[Ints, Ints]:
    """The rows that equal another in all but the ignored columns, and a number for each set of equal rows.

    None are given where the columns take so few values that chance explains the copies.
    """
    return table.remember(("copied rows", ignored), lambda: _search(table, ignored))


def _search(table: Table, ignored: tuple[str, ...]) -> tuple[Ints, Ints]:
    columns = [table.columns[i].cells for i, name in enumerate(table.names) if name not in ignored]
    chances = [chance_alike(cells) for cells in columns]
    pairs_by_chance = math.prod(chances) * len(table) * (len(table) - 1) / 2
    if columns and pairs_by_chance <= len(table):
        # The most varied columns first, since they rule out most rows.
        varied_first = [columns[position] for position in np.argsort(chances, kind="stable")]
        rows, copy_sets = _equal_among(_suspects(varied_first[:_COLUMNS_HASHED]), varied_first)
        set_sizes = np.bincount(copy_sets)
        if (set_sizes * (set_sizes - 1) / 2).sum() >= _TIMES_CHANCE * pairs_by_chance:
            return rows, copy_sets
    return np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64)


def _suspects(columns: Sequence[pa.ChunkedArray]) -> Ints:
    """The rows that share a rough hash with another, which is far quicker than comparing their text."""
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)
    for cells in columns:
        report_progress(ACTIVITY)
        hashes += np.concatenate([_last_bytes(chunk) for chunk in comparable(cells).chunks if len(chunk)])
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(32)
    ordered = np.sort(hashes)
    shared = pa.array(ordered[1:][ordered[1:] == ordered[:-1]])
    return np.flatnonzero(flags(pc.is_in(hashes, shared)))


def _last_bytes(cells: pa.Array) -> NDArray[np.uint64]:
    """Each cell's last eight bytes as one number."""
    if not is_text(cells):
        numbers = cells if pa.types.is_floating(cells.type) else cells.cast(pa.int64(), safe=False)
        return np.asarray(numbers.fill_null(0)).view(np.uint64)
    texts = cells.cast(pa.large_string())
    _, offsets, text = texts.buffers()
    ends = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts) + 1]
    padded = bytes(8) + bytes(text or b"")
    words = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
    surplus_bits = 64 - 8 * np.minimum(np.diff(ends), 8)
    return np.asarray(words[ends[1:]] >> surplus_bits.astype(np.uint64))


def _equal_among(rows: Ints, columns: Sequence[pa.ChunkedArray]) -> tuple[Ints, Ints]:
    copy_sets: Ints = np.zeros(len(rows), dtype=np.int64)
    for step, cells in enumerate(columns):
        if not len(rows):
            break
        report_progress(ACTIVITY, step / len(columns))
        keys = copy_sets * len(rows) + value_codes(few_cells(cells, rows))
        _, copy_sets, set_sizes = np.unique(keys, return_inverse=True, return_counts=True)
        has_copy = set_sizes[copy_sets] > 1
        rows, copy_sets = rows[has_copy], copy_sets[has_copy]
    return rows, copy_sets
