"""Measures which columns keep one value within each group, as a birth date does within a patient's rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints, count_codes, dense_ranks, sum_by_code
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import casefolded, one_array
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.cells.missing import MISSING_WORDS, among
from foldstudio.table.cells.selection import few_cells, spread_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.dataset import Groups
from foldstudio.table.table import Column, Table

_ACTIVITY = "Checking the other columns"
_SAMPLE_GROUPS, _SAMPLE_ROWS, _QUICK_PAIRS = 400, 2000, 60
# A column that varies in this share of the groups is no trait, however its spellings are tidied.
_PLAINLY_VARYING = 0.6
_PLACEHOLDERS = ("unknown", "none", "missing", "not known", "unnamed", "anonymous", "redacted")


@dataclass(frozen=True, eq=False)
class GroupSpellings:
    """Holds a column as one spelling for each group, and the rows that have another."""

    texts: pa.Array
    # A place in `texts` for each group, and how many of its rows have that spelling.
    codes: Ints
    sizes: Ints
    other_groups: Ints
    other_codes: Ints

    @classmethod
    def of(cls, cells: pa.ChunkedArray, groups: Ints, sizes: Ints) -> Self:
        spellings = Spellings.of(cells)
        # The extra place is that of excluded rows.
        codes = np.zeros(len(sizes) + 1, spellings.codes.dtype)
        codes[groups] = spellings.codes
        others = np.flatnonzero(codes.take(groups) != spellings.codes)
        others = others[groups[others] >= 0]
        sizes = sizes - count_codes(groups[others], len(sizes))
        return cls(spellings.texts, codes[:-1], sizes, groups[others], spellings.codes[others])

    def per_group(self, values: Ints) -> tuple[Ints, Bools, int]:
        """Given each text's value, or -1, return each group's highest, whether it varies, and how many could."""
        highest, others = values[self.codes], values[self.other_codes]
        filled = self.sizes * (highest >= 0) + sum_by_code(self.other_groups, others >= 0, len(highest))
        lowest = np.where(highest < 0, np.iinfo(values.dtype).max, highest)
        np.minimum.at(lowest, self.other_groups[others >= 0], others[others >= 0])
        np.maximum.at(highest, self.other_groups, others)
        return highest, lowest < highest, int(np.count_nonzero(filled > 1))


# These go by the groups, since the search for leaks reads a copy of the table that has a memory of its own.
_WHOLE = WeakKeyDictionary[Groups, dict[Column, GroupSpellings]]()
_STEADY = WeakKeyDictionary[Groups, list[str]]()


def whole_column(table: Table, groups: Groups, name: str) -> GroupSpellings:
    """Read all of a column's rows, once for each choice of groups."""
    column, known = table.column(name), _WHOLE.setdefault(groups, {})
    if column not in known:
        known[column] = GroupSpellings.of(spread_cells(column), groups.codes, groups.sizes)
    return known[column]


def sampled_columns(table: Table, groups: Groups, fewest_rows: int = 1) -> Iterator[tuple[str, GroupSpellings]]:
    """Yield each column that does not plainly vary, as it is in some of the groups that have so many rows."""
    rows, sample = _draw(groups, _SAMPLE_GROUPS, fewest_rows)
    step = -(-len(rows) // _SAMPLE_ROWS)
    rows, sample = rows[::step], dense_ranks(sample[::step])
    if groups not in _STEADY:
        _STEADY[groups] = _not_plainly_varying(table, groups)
    for name in _STEADY[groups]:
        report_progress(_ACTIVITY)
        yield name, GroupSpellings.of(few_cells(spread_cells(table.column(name)), rows), sample, np.bincount(sample))


def says_nothing(table: Table, texts: pa.Array) -> Bools:
    """Mark the texts that are missing, or that stand in for a value, as "unknown" does."""
    return among(texts, (*MISSING_WORDS, *_PLACEHOLDERS, *table.settings.missing))


def _draw(groups: Groups, count: int, fewest_rows: int) -> tuple[Ints, Ints]:
    """Return the rows of some groups, drawn with a fixed seed, and each row's group."""
    pool = np.flatnonzero(groups.sizes >= fewest_rows)
    rows = groups.rows_of(np.random.default_rng(0).choice(pool, min(len(pool), count), replace=False))
    return rows, groups.codes[rows]


def _not_plainly_varying(table: Table, groups: Groups) -> list[str]:
    """Compare a few pairs of one group's rows, in all columns at once, since a wide table has thousands."""
    rows, sample = _draw(groups, _QUICK_PAIRS, fewest_rows=2)
    order = np.argsort(sample, kind="stable")
    places = np.flatnonzero(np.diff(sample[order]) == 0)
    # The groups take turns, so that each has a pair.
    turns = places - np.searchsorted(sample[order], sample[order][places])
    places = np.sort(places[np.argsort(turns, kind="stable")[:_QUICK_PAIRS]])
    if len(places) <= _QUICK_PAIRS / 4:
        return list(table.names)
    taken, pairs = np.unique(rows[order[np.append(places, places + 1)]], return_inverse=True)
    chunks = []
    for place, column in enumerate(table.columns):
        report_progress(_ACTIVITY, place / len(table.names))
        chunks.append(cell_text(one_array(few_cells(spread_cells(column), taken))).cast(pa.large_string()))
    cells = pc.dictionary_encode(casefolded(one_array(pa.chunked_array(chunks)).fill_null("")))
    codes = np.where(says_nothing(table, cells.dictionary), -1, np.arange(len(cells.dictionary)))[cells.indices]
    first, second = np.split(codes.reshape(-1, len(taken))[:, pairs], 2, axis=1)
    # Groups are counted, not pairs, since a stand-in ID may hold many people and most of the pairs.
    _, starts = np.unique(sample[order[places]], return_index=True)
    varies = np.logical_or.reduceat((first != second) & (first >= 0) & (second >= 0), starts, axis=1)
    return [name for name, share in zip(table.names, varies.mean(axis=1), strict=True) if share <= _PLAINLY_VARYING]
