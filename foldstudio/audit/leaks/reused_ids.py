"""Searches for IDs that are numbered anew within another column, so that one ID covers several entities."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.leaks.columns.ordered import OrderedColumn, counting_ranks
from foldstudio.audit.leaks.columns.sample import Sample, named_roles, sample_of
from foldstudio.audit.leaks.columns.traits import STEADY, agreement, combined, successive_pairs
from foldstudio.audit.leaks.search import LeakContext, Result, Search
from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, listing, quoted
from foldstudio.table.cells.arrow import matches
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.column import read_id_column
from foldstudio.table.ids.nouns import name_words, names_a_place

# The share of the IDs, up to its highest, that a value must hold to count as numbering them from the start.
_LEAST_DENSITY = 0.7
_FEWEST_SHARED, _FEWEST_SINGLE_ROWS = 3, 10
_MOST_CANDIDATES = 10
# A trait that agrees less than this across two values is taken to be of different entities.
_UNRELATED = 0.3
_OCCASIONS = frozenset(
    [
        "age",
        "cycle",
        "date",
        "day",
        "month",
        "occasion",
        "period",
        "phase",
        "quarter",
        "round",
        "season",
        "session",
        "time",
        "visit",
        "wave",
        "week",
        "year",
        "yr",
    ]
)


@dataclass(frozen=True)
class _Restart:
    column: str
    # The columns that are constant for one ID within a value of `column`, and differ between its values.
    traits: list[str]


def _search(context: LeakContext) -> Result:
    data = context.data
    if not data.groups.is_grouped:
        return Result(unchecked="no group is chosen")
    if data.groups.links:
        return Result(unchecked="the groups are linked, so each is meant to cover several IDs")
    sample = sample_of(context)
    ranks = _id_ranks(sample)
    columns = dict(sample.columns((*context.ignored_columns, *named_roles(data))))
    candidates = [] if ranks is None else [name for name in columns if _numbers_anew(sample, ranks, name)]
    candidates.sort(key=lambda name: not names_a_place(name))
    if not candidates:
        return Result(note=sample.note)
    rows = _rows_without_copies(sample, context.ignored_columns)
    restarts = [found for name in candidates[:_MOST_CANDIDATES] if (found := _restart(sample, rows, name, columns))]
    if not restarts:
        return Result(note=sample.note)
    best = max(restarts, key=lambda one: (names_a_place(one.column), len(one.traits)))
    return Result((_finding(data, best),), note=sample.note)


def _id_ranks(sample: Sample) -> Ints | None:
    """Give each row the rank of its ID in counting order, or return None if the IDs are not numbered."""
    names = sample.data.groups.names_of(np.unique(sample.data.groups.codes[sample.rows]))
    if matches(names, r".*\d.*").mean() < 0.9:
        return None
    return counting_ranks(names)[sample.groups]


def _numbers_anew(sample: Sample, ranks: Ints, name: str) -> bool:
    """Say whether each of the column's values holds a run of IDs from the first, as every visit in a panel does too."""
    column = sample.column(name)
    rows = column.filled & sample.by_group
    is_occasion = column.kind == "date" or not _OCCASIONS.isdisjoint(name_words(name))
    if not 2 <= column.count <= rows.sum() / 2 or column.has_fractions or (is_occasion and not names_a_place(name)):
        return False
    values, ids = np.divmod(
        np.unique(column.codes[rows] * np.int64(sample.group_count) + ranks[rows]), sample.group_count
    )
    ids = np.unique(ids, return_inverse=True)[1]
    held, highest = np.bincount(values), np.zeros(values.max() + 1, np.int64)
    np.maximum.at(highest, values, ids + 1)
    # The largest value is left out, since one that holds nearly all rows is dense whatever the others are.
    others = np.arange(len(held)) != held.argmax()
    shared = len(ids) - ids.max() - 1
    return bool(shared >= _FEWEST_SHARED and held[others].sum() >= _LEAST_DENSITY * highest[others].sum())


def _rows_without_copies(sample: Sample, ignored: tuple[str, ...]) -> Ints:
    """Return one of each set of equal rows. Copies, such as a row per repeat, make every column look steady."""
    kinds = sample.groups
    for _, column in sample.columns(ignored):
        # Row numbers differ even between copies.
        if column.has_fractions or column.count < len(kinds):
            kinds = np.unique(combined(kinds, column.codes), return_inverse=True)[1]
    firsts = np.sort(np.unique(kinds, return_index=True)[1])
    return firsts[sample.by_group[firsts]]


def _restart(sample: Sample, rows: Ints, name: str, columns: dict[str, OrderedColumn]) -> _Restart | None:
    """Tell IDs that are used again from entities that are seen again, by whether their traits change."""
    report_progress("Looking for IDs that are used again")
    codes = columns[name].codes
    rows = rows[codes[rows] >= 0]
    shuffled = np.random.default_rng(0).permutation(len(codes))
    first, second = successive_pairs(sample.groups, combined(codes, shuffled), rows)
    inside = codes[first] == codes[second]
    one_value = successive_pairs(codes, shuffled, rows)
    traits = []
    for other, column in columns.items():
        # A column that follows from this one, such as a centre's region, says nothing about the IDs.
        if other == name or agreement(column, *one_value) >= STEADY:
            continue
        across = agreement(column, first[~inside], second[~inside])
        if across >= STEADY:
            return None
        if across <= _UNRELATED and agreement(column, first[inside], second[inside]) >= STEADY:
            traits.append(other)
    # An entity that moves between places also has rows in several, but the file does not list it place by place.
    is_listed_by_value = np.count_nonzero(np.diff(codes[rows])) < columns[name].count
    has_row_each = len(inside) >= _FEWEST_SINGLE_ROWS and not inside.any()
    is_place = names_a_place(name) and (traits or is_listed_by_value or has_row_each)
    return _Restart(name, traits) if is_place or len(traits) >= 2 else None


def _finding(data: Dataset, restart: _Restart) -> Finding:
    groups, name, traits = data.groups, restart.column, restart.traits
    within = read_id_column(data.table, name).codes
    count = len(pc.unique(pa.array(combined(groups.codes, within)[groups.included & (within >= 0)])))
    changing = (
        f", and {listing([quoted(one) for one in traits], most=3)} {agree(len(traits), 'changes', 'change')} with it"
    )
    message = (
        f"The IDs in {listing([quoted(one) for one in groups.id_names])} seem to be numbered anew within each "
        f"{quoted(name)}{changing if traits else ''}. If so, there are {groups.noun.counted(count)}, not "
        f"{groups.count:,}. Unrelated {groups.noun.many} then share a fold, and the counts and intervals are wrong."
    )
    # A pattern applies to the first group column, so that one must stay first.
    parts = (name, *groups.columns) if groups.ids[0].column.computed_from is None else (*groups.columns, name)
    remedy = Remedy(f"Add {quoted(name)} to the ID", "group", parts)
    return Finding("reused-ids", "warning", message, remedies=(remedy,), columns=(name, *groups.columns))


SEARCH = Search("reused-ids", "IDs that are numbered anew within another column", _search)
