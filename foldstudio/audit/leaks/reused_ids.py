"""Searches for IDs that are numbered anew within another column, so that one ID covers several entities."""

from itertools import islice

import numpy as np

from foldstudio.audit.leaks.columns.sample import Sample, sample_of
from foldstudio.audit.leaks.columns.traits import agreement, combined, counting_ranks
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Ints, dense_ranks
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, listing, quoted
from foldstudio.table.cells.arrow import matches
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.columns.roles import Role
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.dataset import Dataset
from foldstudio.table.ids.column import read_id_column
from foldstudio.table.matches.copies import equal_rows

# The share of the IDs, up to its highest, that a value must hold to count as numbering them from the start.
_LEAST_DENSITY = 0.7
_FEWEST_SHARED, _MOST_CANDIDATES = 3, 10
# The agreement of a trait between the rows of one entity, and between those of two.
_STEADY, _UNRELATED = 0.9, 0.3


def _search(context: LeakContext) -> SearchResult:
    groups = context.data.groups
    if not groups.is_grouped:
        return SearchResult(unchecked="no group is chosen", applies=False)
    if groups.unblocked or groups.links:
        return SearchResult(unchecked="each group is meant to cover several IDs", applies=False)
    sample = sample_of(context)
    names = groups.names_of(np.unique(groups.codes[sample.rows]))
    if matches(names, r".*\d.*").mean() > 0.9:
        ranks = counting_ranks(names)[sample.groups]
        views = sorted(sample.columns.views(Role.PREDICTOR), key=lambda one: not one.heading.is_site)
        for column in islice((one for one in views if _numbers_anew(ranks, one)), _MOST_CANDIDATES):
            if (traits := _changing_traits(sample, column)) is not None:
                return SearchResult((_finding(context.data, column.name, traits),), note=sample.note)
    return SearchResult(note=sample.note)


def _numbers_anew(ranks: Ints, column: ColumnView) -> bool:
    """Say whether each of the column's values holds a run of IDs from the first, as every visit in a panel does too."""
    is_occasion = column.kind == "date" or column.heading.suggests(Meaning.TIME, Meaning.OCCASION, Meaning.AGE)
    if is_occasion or column.has_fractions or not 2 <= column.count <= column.filled.sum() / 2:
        return False
    values, ids = column.codes[column.filled], ranks[column.filled]
    highest = np.zeros(column.count, np.int64)
    np.maximum.at(highest, values, ids + 1)
    # The largest value is left out, since one that holds nearly all rows is dense whatever the others are.
    needed = _LEAST_DENSITY * (highest.sum() - highest.max())
    if len(values) < needed:
        return False
    held = np.bincount(values[np.unique(combined(values, ids), return_index=True)[1]])
    return bool(held.sum() - held.max() >= needed and held.sum() - len(np.unique(ids)) >= _FEWEST_SHARED)


def _changing_traits(sample: Sample, column: ColumnView) -> list[str] | None:
    """Name the traits of an ID that change with the column, or return None if its entities are only seen again."""
    views = list(sample.columns.views(Role.PREDICTOR, Role.OUTCOME, Role.EXPOSURE, Role.TIME))
    # Copies would make every column look steady, and their row numbers differ.
    compared = (one.codes for one in views if one.has_fractions or one.count < len(one.codes))
    rows = np.unique(equal_rows([sample.groups, *compared], len(sample.rows))[0])
    rows = rows[column.filled[rows]]
    cells, traits = dense_ranks(combined(sample.groups, column.codes)), []
    for other in sample.columns.views(Role.PREDICTOR):
        known = rows[other.filled[rows]]
        # A column that follows from this one, such as a centre's region, says nothing about the IDs.
        if agreement(column.codes[known], other.codes[known]) >= _STEADY or other is column:
            continue
        firsts = known[np.unique(cells[known], return_index=True)[1]]
        across = agreement(sample.groups[firsts], other.codes[firsts])
        if across >= _STEADY:
            return None
        if across <= _UNRELATED and agreement(cells[known], other.codes[known]) >= _STEADY:
            traits.append(other.name)
    # An entity that moves between places also has rows in several, but the file does not list it place by place.
    is_listed_by_value = np.count_nonzero(np.diff(column.codes[rows])) < column.count
    is_place = column.heading.is_site and (traits or is_listed_by_value or len(np.unique(cells[rows])) == len(rows))
    return traits if is_place or len(traits) >= 2 else None


def _finding(data: Dataset, name: str, traits: list[str]) -> Finding:
    groups, within = data.groups, read_id_column(data.table, name).codes
    count = len(np.unique(combined(groups.codes, within)[groups.included & (within >= 0)]))
    changing = f"{listing([quoted(one) for one in traits], most=3)} {agree(len(traits), 'changes', 'change')} with it"
    message = (
        f"The IDs in {listing([quoted(one) for one in groups.id_names])} seem to be numbered anew within each "
        f"{quoted(name)}{f', and {changing}' if traits else ''}. If so, there are {groups.noun.counted(count)}, not "
        f"{groups.count:,}. Unrelated {groups.noun.many} then share a fold, and the counts and intervals are wrong."
    )
    # A pattern applies to the first group column, so that one must stay first.
    parts = (name, *groups.columns) if groups.ids[0].column.computed_from is None else (*groups.columns, name)
    remedy = Remedy(f"Add {quoted(name)} to the ID", "group", parts)
    return Finding("reused-ids", "warning", message, remedies=(remedy,), columns=(name, *groups.columns))


SEARCH = Search("reused-ids", "IDs that are numbered anew within another column", _search)
