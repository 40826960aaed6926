"""Finds rows, or long texts, that are equal but for a name more often than chance explains.

Only rare rows count: those that would have no equal if the columns were independent. Columns seldom are, but chance
that makes equal rows also makes near misses, which differ in one column. So the copies must far outnumber those.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow.compute as pc
import scipy
from numpy.typing import NDArray

from foldstudio.base.arrays import Floats, Ints, dense_ranks
from foldstudio.base.progress import report_progress
from foldstudio.table.cells.arrow import flags
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.cells.selection import sample_cells, sample_rows
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.table import Table

FALSE_ALARMS = 0.001
# Copies of this share of the rows could lift a score visibly, so they are tested at a laxer level.
_MANY_COPIES, _LEVEL_OF_MANY = 0.015, 0.05
# The most equals that a rare row can expect, and the allowance for error in what chance is taken to explain.
_RARE, _ALLOWANCE = (0.05, 1e-6), 1.25
_WORDS_OF_LONG_TEXT, _ROWS_OF_A_GROUP = 8, 3
_MOST_ROWS, _COLUMNS_TRIED = 30_000, 12
_NEARLY_ALL, _FEWEST_RARE = 0.98, 0.05
_NO_PAIRS = np.zeros((2, 0), np.int64)


@dataclass(frozen=True, eq=False)
class Copies:
    # Two rows of positions, with a column for each copy: the first of its equals, and itself.
    pairs: Ints
    # False if the columns take so few values that nearly all rows have an equal by chance.
    can_tell: bool = True
    note: str | None = None


def compared_columns(columns: Columns) -> tuple[str, ...]:
    # A tariff was not fitted to these rows, so it can tell two of them apart.
    return columns.named(*set(Role) - {Role.GROUP, Role.FOLDS, Role.EARLIER_FOLDS, Role.PREDICTION})


def find_copies(columns: Columns) -> Copies:
    """Find the copies that lie under different IDs, whether or not the groups are joined."""
    table, groups, names = columns.data.table, columns.data.groups, compared_columns(columns)
    owners = (groups.unlinked or groups).codes

    def among(rows: Ints) -> Copies:
        rows = rows[groups.included[rows]]
        # Numbers are the quickest to read, and often tell all rows apart.
        views = sorted((ColumnView(table, name, rows) for name in names), key=lambda view: view.kind != "number")
        whole = _beyond_chance((view.codes for view in views if not _is_name(view)), owners[rows])
        if not whole.pairs.size and any(view.kind == "date" for view in views):
            # A copy is often stamped with the time at which it was loaded.
            undated = (view.codes for view in views if view.kind != "date" and not _is_name(view))
            whole = replace(whole, pairs=_beyond_chance(undated, owners[rows]).pairs)
        of_groups = _whole_groups((view.codes for view in views if not _is_name(view)), owners[rows])
        texts = [_beyond_chance(_words(view), owners[rows]).pairs for view in views if _is_free_text(view)]
        return replace(whole, pairs=rows[np.unique(np.hstack([whole.pairs, of_groups, *texts]), axis=1)])

    rows = rows_with_their_equals(table, names)
    copies = among(rows)
    if len(rows) == len(table):
        return copies
    note = f"Judged on a sample of {len(rows):,} rows, drawn so as to keep equal rows together."
    return among(np.arange(len(table))) if copies.pairs.size else replace(copies, note=note)


def rows_with_their_equals(table: Table, names: Sequence[str]) -> Ints:
    """Sample a long table by the values of a varied column, since a sample of rows would part most copies."""
    if len(table) <= _MOST_ROWS or not names:
        return np.arange(len(table))
    views = (ColumnView(table, name, sample_rows(len(table))) for name in names[:_COLUMNS_TRIED])
    key = max(
        views, key=lambda view: (view.kind != "id" and not _is_name(view), view.count if view.filled.all() else 0)
    )
    cells = cell_text(table.column(key.name).cells)
    values = pc.unique(sample_cells(cells, _MOST_ROWS))
    chosen = np.random.default_rng(0).permutation(len(values))
    places = pc.index_in(cells, values.take(chosen))
    rows, places = np.flatnonzero(flags(places.is_valid())), places.drop_null().to_numpy()
    return np.asarray(rows[places <= np.searchsorted(np.bincount(places).cumsum(), _MOST_ROWS)])


def _is_name(view: ColumnView) -> bool:
    """Say whether a column only tells rows apart, as a file name or a serial number does."""
    if view.kind == "id" and (view.heading.may_be_id or view.count > _NEARLY_ALL * len(view.codes)):
        return True
    return view.count == len(view.codes) and view.kind != "date" and not view.has_fractions


def _is_free_text(view: ColumnView) -> bool:
    """Say whether a column is of texts that were written for their rows, and not picked from a list."""
    return view.kind == "text" and 3 * view.count > view.filled.sum()


def equal_rows(columns: Iterable[Ints], row_count: int) -> tuple[Ints, list[Ints]]:
    """Give each row the first that equals it. No further column is read once all rows differ."""
    hashes, read = np.zeros(row_count, np.uint64), list[Ints]()
    for codes in columns:
        report_progress("Looking for copies")
        hashes += _hashed(codes, len(read))
        read.append(codes)
        if len(pc.unique(hashes)) == row_count:
            break
    _, firsts, sets = np.unique(hashes, return_index=True, return_inverse=True)
    return firsts[sets], read


def _beyond_chance(columns: Iterable[Ints], owners: Ints) -> Copies:
    firsts, read = equal_rows(columns, len(owners))
    is_copy = owners != owners[firsts]
    if not is_copy.any():
        return Copies(_NO_PAIRS)
    # Shares are of the distinct rows, or else copies would make their own values seem common.
    distinct = np.unique(firsts)
    read = _without_derived([codes[distinct] + 1 for codes in read])
    shares = list(map(_shares, read))
    equals = len(owners) * np.prod(shares, axis=0) * np.ones(len(distinct))
    is_copied = np.isin(distinct, firsts[is_copy])
    # The rarest rows are judged apart too, lest the chance among the others drown them.
    tiers = np.array([equals < most for most in _RARE])
    estimates = chain([equals / 2], _from_near_misses(read, shares)) if is_copied[tiers[0]].any() else [equals]
    by_chance = _ALLOWANCE * np.max([tiers @ one for one in estimates], axis=0)
    for is_rare, expected in zip(tiers, by_chance, strict=True):
        found = np.count_nonzero(is_copied & is_rare)
        level = _LEVEL_OF_MANY if found > _MANY_COPIES * len(distinct) else FALSE_ALARMS
        if found and scipy.special.pdtrc(found - 1, expected) < level:
            is_copy &= np.isin(firsts, distinct[is_rare])
            return Copies(np.array([firsts[is_copy], np.flatnonzero(is_copy)]))
    return Copies(_NO_PAIRS, bool(tiers[0].mean() > _FEWEST_RARE))


def _without_derived(columns: list[Ints]) -> list[Ints]:
    """Drop each column that follows from the rest, as a rate does from a count and a time, since it tells nothing.

    Distinct rows never differ in such a column alone, though chance would have many agree in the rest.
    """
    if not columns:
        return columns
    whole = sum(_hashed(codes, place) for place, codes in enumerate(columns))
    log_equals = np.log(len(columns[0])) + sum(np.log(_shares(codes)) for codes in columns)
    kept = dict(enumerate(columns))
    for place, codes in sorted(kept.items(), key=lambda one: -one[1].max()):
        without = log_equals - np.log(_shares(codes))
        if np.exp(without).clip(max=1).sum() / 2 > -np.log(FALSE_ALARMS) and len(kept) > 1:
            rest = whole - _hashed(codes, place)
            if len(pc.unique(rest)) == len(rest):
                whole, log_equals = rest, without
                del kept[place]
    return list(kept.values())


def _shares(codes: Ints) -> Floats:
    """Give the chance that another row has each row's value, by Good and Turing's estimate for a lone one."""
    counts = np.bincount(codes)[codes]
    of_lone = min(0.5, (np.count_nonzero(counts == 2) + 0.5) / (np.count_nonzero(counts == 1) + 1))
    return np.asarray((counts - 1 + of_lone) / len(codes))


def _from_near_misses(columns: Sequence[Ints], shares: Sequence[Floats]) -> Iterator[Floats]:
    """For each column, estimate each row's chance of an equal from the distinct rows that differ in it alone."""
    whole = sum(_hashed(codes, place) for place, codes in enumerate(columns))
    for place, (codes, share) in enumerate(zip(columns, shares, strict=True)):
        report_progress("Looking for copies", place / len(columns))
        _, sets, sizes = np.unique(whole - _hashed(codes, place), return_inverse=True, return_counts=True)
        # Like rows have like values, so a row's own value is at least as likely as the next one up.
        keys = sets * (int(codes.max()) + 2) + codes
        yield np.clip((sizes[sets] - 1) * share / (1 - share), np.isin(keys + 1, keys), 1)


def _whole_groups(columns: Iterable[Ints], owners: Ints) -> Ints:
    """Find copied groups, by taking all that a group holds in a column for one value."""
    _, firsts, groups, sizes = np.unique(owners, return_index=True, return_inverse=True, return_counts=True)
    is_large = sizes >= _ROWS_OF_A_GROUP
    firsts = firsts[is_large]

    def summed(codes: Ints) -> Ints:
        sums = np.zeros(len(sizes), np.uint64)
        np.add.at(sums, groups, _hashed(codes, 0))
        return dense_ranks(sums[is_large])

    return firsts[_beyond_chance(map(summed, columns), firsts).pairs]


def _hashed(codes: Ints, place: int) -> NDArray[np.uint64]:
    hashes = np.random.default_rng(place).integers(2**64, size=codes.max(initial=0) + 2, dtype=np.uint64)
    return np.asarray(hashes[codes])


def _words(view: ColumnView) -> Iterator[Ints]:
    """Split long texts into a column for each of their first words. Other cells get a code of their own."""
    words = pc.utf8_split_whitespace(view.texts, max_splits=_WORDS_OF_LONG_TEXT - 1)
    is_long = np.append(flags(pc.equal(pc.list_value_length(words), _WORDS_OF_LONG_TEXT)), False)
    codes = np.zeros((len(is_long), _WORDS_OF_LONG_TEXT), np.int64)
    codes[is_long] = np.reshape(words.filter(is_long[:-1]).flatten().dictionary_encode().indices, (-1, codes.shape[1]))
    own = codes.max() + 1 + np.arange(len(view.codes))
    return (np.where(is_long[view.codes], column[view.codes], own) for column in codes.T)
