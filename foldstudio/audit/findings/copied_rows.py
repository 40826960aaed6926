"""This module finds duplicate rows, which equal another in everything but their ID."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from foldstudio.audit.findings.cell_samples import (
    ACTIVITY,
    comparable,
    sampled_rows,
    share_alike,
    value_codes,
)
from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import flags, matches
from foldstudio.table.cells.as_text import cell_text, is_text
from foldstudio.table.cells.selection import few_cells
from foldstudio.table.dataset import Groups
from foldstudio.table.table import Table

_TIMES_CHANCE = 10
_COLUMNS_HASHED = 3
_COLUMNS_LEFT_OUT, _NEAR_CHANCE = 6, 3
# The sampled rows that it takes to judge a kind of row by itself.
_ROWS_OF_A_KIND = 30
# The chance among like rows is nearer the truth, so it needs less allowance.
_NEAR_CHANCE_OF_LIKE_ROWS = 1.5
_ROWS_FOR_PAIRS, _FEWEST_PAIRS = 5000, 1000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def copied_rows(table: Table, ignored: tuple[str, ...], groups: Groups | None = None) -> tuple[Ints, Ints]:
    """Return the rows that equal another but for row numbers and the ignored columns, and each one's set of copies.

    It returns none if the columns take so few values that chance explains the copies between different groups.
    """
    return table.remember(("copied rows", ignored, groups), lambda: _search(table, ignored, groups))


def _search(table: Table, ignored: tuple[str, ...], groups: Groups | None) -> tuple[Ints, Ints]:
    columns = [table.columns[i].cells for i, name in enumerate(table.names) if name not in ignored]
    columns = [cells for cells in columns if not _numbers_the_rows(cells)]
    samples = [few_cells(cells, sampled_rows(cells)) for cells in columns]
    codes = [value_codes(sample) for sample in samples]
    chances = list(map(share_alike, codes))
    by_chance = _pairs_by_chance(chances, len(table))
    if not columns or by_chance > len(table):
        return np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64)
    # The most varied columns first, since they rule out most rows.
    varied_first = [columns[position] for position in np.argsort(chances, kind="stable")]
    rows, copy_sets = _equal_among(_suspects(varied_first[:_COLUMNS_HASHED]), varied_first)
    if not len(rows):
        return rows, copy_sets
    owners = rows if groups is None else groups.codes[rows]
    kept, unjudged = np.zeros(len(rows), dtype=bool), np.ones(len(rows), dtype=bool)
    # Rows with the same blanks, such as a study's follow-up visits, have fewer cells to differ in than the others.
    kinds, sampled_kinds = _blank_patterns([few_cells(cells, rows) for cells in columns]), _blank_patterns(samples)
    common, counts = np.unique(sampled_kinds, return_counts=True)
    for kind in common[counts >= _ROWS_OF_A_KIND]:
        found, like = kinds == kind, sampled_kinds == kind
        of_kind = _pairs_by_chance([share_alike(one[like]) for one in codes], len(table) * like.mean())
        kept[found] = _pairs_between(copy_sets[found], owners[found]) >= _TIMES_CHANCE * of_kind
        unjudged &= ~found
    kept[unjudged] = _pairs_between(copy_sets[unjudged], owners[unjudged]) >= _TIMES_CHANCE * by_chance
    if kept.any():
        alike = np.flatnonzero(np.isin(_blank_patterns(columns), kinds[kept]))
        copies = _pairs_between(copy_sets[kept], owners[kept])
        kept &= not _are_coincidences(varied_first, alike, alike if groups is None else groups.codes[alike], copies)
    return rows[kept], copy_sets[kept]


def _are_coincidences(columns: Sequence[pa.ChunkedArray], rows: Ints, owners: Ints, copies: int) -> bool:
    """Say whether rows that are equal in all other columns agree in some varied one little more than by chance.

    Columns that follow from each other make equal rows far commoner than the product of their chances suggests.
    """
    hashes = np.zeros(len(rows), np.uint64)
    varied: dict[int, NDArray[np.uint64]] = {}
    sampled = np.random.default_rng(0).permutation(len(rows))[:_ROWS_FOR_PAIRS]
    samples: list[Ints] = []
    for place, cells in enumerate(columns):
        report_progress(ACTIVITY, place / len(columns))
        codes = value_codes(few_cells(cells, rows))
        own = np.random.default_rng(place).integers(2**63, size=codes.max() + 2, dtype=np.uint64)[codes]
        hashes += own
        samples.append(codes[sampled])
        if len(varied) < _COLUMNS_LEFT_OUT and share_alike(codes) < 1 / (2 * _NEAR_CHANCE):
            varied[place] = own
    # Copies themselves would make every column seem to follow from the others.
    distinct = np.unique(hashes[sampled], return_index=True)[1]
    samples = [codes[distinct] for codes in samples]
    return any(
        copies
        < max(
            _NEAR_CHANCE * share_alike(samples[place]),
            _NEAR_CHANCE_OF_LIKE_ROWS * _chance_among_like_rows(samples[place], samples),
        )
        * _pairs_between(np.unique(hashes - own, return_inverse=True)[1], owners)
        for place, own in varied.items()
    )


def _chance_among_like_rows(codes: Ints, columns: Sequence[Ints]) -> float:
    """Return the highest chance that two rows agree in a column, given that they agree in one other.

    Animals of one species have like weights. A column that all but fixes this one says nothing, and is skipped.
    """
    columns = [one for one in columns if share_alike(one) * len(one) ** 2 / 2 >= _FEWEST_PAIRS]
    both = (np.unique(other * (codes.max() + 1) + codes, return_inverse=True)[1] for other in columns)
    chances = [share_alike(pair) / share_alike(other) for pair, other in zip(both, columns, strict=True)]
    return max([share_alike(codes), *(chance for chance in chances if chance < 1 / (_NEAR_CHANCE + 1))])


def _numbers_the_rows(cells: pa.ChunkedArray) -> bool:
    """Return whether a column holds unique serial numbers, such as 17 or R0017, with under half of them skipped."""
    # Most columns fail on their first rows, which spares reading the rest.
    for part in (cells[:_ROWS_OF_A_KIND], cells[:_ROWS_FOR_PAIRS], cells):
        texts = cell_text(part)
        if not len(texts) or not matches(texts, r"[A-Za-z_#]*-?\d{1,15}").all():
            return False
        numbers = pc.replace_substring_regex(texts, r"^\D+", "").cast(pa.int64()).to_numpy()
        if np.ptp(numbers) >= 2 * len(cells) or np.bincount(numbers - numbers.min()).max() > 1:
            return False
    return True


def _pairs_by_chance(chances: list[float], rows: float) -> float:
    return math.prod(chances) * rows * (rows - 1) / 2


def _pairs_between(copy_sets: Ints, owners: Ints) -> int:
    """Count the pairs of equal rows that belong to different groups."""
    of_sets = np.bincount(copy_sets)
    _, of_owners = np.unique(copy_sets * (int(owners.max(initial=0)) + 2) + owners, return_counts=True)
    return int((of_sets**2).sum() - (of_owners**2).sum()) // 2


def _blank_patterns(columns: Sequence[pa.ChunkedArray]) -> NDArray[np.uint64]:
    """Hash which of each row's cells are blank, so that rows with the same blanks get the same number."""
    patterns = np.zeros(len(columns[0]), dtype=np.uint64)
    for cells in columns:
        patterns = (patterns + _is_blank(cells)) * _MIXER
        patterns ^= patterns >> np.uint64(32)
    return patterns


def _is_blank(cells: pa.ChunkedArray) -> Bools:
    cells = comparable(cells)
    return flags(pc.equal(cells, "").fill_null(True) if is_text(cells) else pc.is_null(cells, nan_is_null=True))


def _suspects(columns: Sequence[pa.ChunkedArray]) -> Ints:
    """Return the rows that share a rough hash with another, which is far quicker than comparing their text."""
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
    """Read each cell's last eight bytes as one number."""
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
