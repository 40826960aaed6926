"""Looks for rows that are equal but for a name and lie in different folds: one record, entered twice."""

import numpy as np
import scipy

from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Ints, has_several
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.matches.copies import (
    FALSE_ALARMS,
    Copies,
    compared_columns,
    equal_rows,
    find_copies,
    rows_with_their_equals,
)
from foldstudio.table.matches.joining import joined


def copies_of(context: LeakContext) -> Copies:
    return context.keep(Copies, lambda: find_copies(context.columns))


def _search(context: LeakContext) -> SearchResult:
    table, groups, planned = context.data.table, context.data.groups, context.planned
    copies = copies_of(context)
    pairs = copies.pairs if copies.pairs.size or not planned.plan.read_from else _across_parts(context)
    is_parted = context.are_parted(pairs)
    if not is_parted.any():
        if not copies.can_tell:
            return SearchResult(unchecked="the columns take too few values to tell copies from chance")
        return SearchResult(note=copies.note)
    rows = np.unique(pairs[:, is_parted])
    but_for = "their ID" if groups.columns else "any name"
    message = (
        f"{ROW.counted(len(rows))} are the same as a row in another fold but for {but_for}, or share a long text with "
        f"it (such as {table.rows_named(pairs[:, is_parted][:, 0])}). If they record the same thing twice, a model "
        "can learn from one copy and be scored on the other. Remove the copies, or keep them together."
    )
    can_join = context.folds_keep_groups and groups.matched_rows is None and not planned.plan.read_from
    # A chain of copies can join so many groups that no folds are left to make.
    can_join = can_join and joined(groups, pairs).count >= planned.fold_count
    remedies = (Remedy("Keep them together", "join_matches", True),) if can_join else ()
    concerned = tuple(np.unique(groups.codes[rows]).tolist())
    return SearchResult((Finding("duplicate-rows", "warning", message, None, remedies, concerned, groups.columns),))


def _across_parts(context: LeakContext) -> Ints:
    """Return equal rows, however common, if they lie in different parts more often than two rows do by chance."""
    table, owners, names = context.data.table, context.data.groups.codes, compared_columns(context.columns)
    labels = context.planned.plan.labellings[0].codes
    rows = rows_with_their_equals(table, names)
    rows = rows[labels[rows] >= 0]
    views = [ColumnView(table, name, rows) for name in names]
    firsts, _ = equal_rows((view.codes for view in views), len(rows))
    is_pair = (np.bincount(firsts, minlength=len(rows)) == 2) & has_several(firsts, owners[rows], len(rows))
    parted = int(np.count_nonzero(is_pair & has_several(firsts, labels[rows], len(rows))))
    chance = 1 - np.square(np.bincount(labels[rows]) / len(rows)).sum()
    # Names that never repeat within a part do not repeat by chance.
    are_named = 0 < parted == np.count_nonzero(firsts != np.arange(len(rows))) and any(
        one.kind == "id" for one in views
    )
    is_beyond_chance = are_named or scipy.special.bdtrc(parted - 1, int(is_pair.sum()), chance) < FALSE_ALARMS
    return np.array([rows[firsts], rows])[:, is_beyond_chance & (owners[rows[firsts]] != owners[rows])]


SEARCH = Search("duplicate-rows", "Copies of a row in another fold", _search, uses_plan=True)
