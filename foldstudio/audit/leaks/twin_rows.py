"""Looks for rows whose near twins lie in other folds: synthetic rows, consecutive readings or an unnamed entity."""

from dataclasses import replace

import numpy as np

from foldstudio.audit.leaks import nearby_places
from foldstudio.audit.leaks.columns import twins
from foldstudio.audit.leaks.columns.targets import outcome_targets
from foldstudio.audit.leaks.columns.twins_in_order import numberings, twins_in_order
from foldstudio.audit.leaks.columns.twins_in_time import time_among, twins_in_time
from foldstudio.audit.leaks.duplicate_rows import copies_of
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Ints, dense_ranks
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.selection import sample_rows
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.ids.runs import run_numbers
from foldstudio.table.matches.joining import joined

_ROWS_IN_RUNS, _ROWS_IN_BAND, _MOST_COLUMNS = 5000, 3000, 40
# Folds that part fewer twins than this, beside folds drawn at random, were made to keep them together.
_LEAST_PARTED = 0.3
_NEARLY_BY_ROW = 0.9
_IN_ORDER = (
    "The twins are consecutive rows, as in a signal, in sliding windows or where one entity has several rows. Group "
    "by that entity, split in time order, or keep runs of rows together."
)
_IN_OTHER_ORDER = (
    "The twins are consecutive in the order of {}, as if the file had been shuffled. Split in that order, or sort the "
    "file by it and keep runs of rows together."
)
_IN_TIME = "The twins are neighbours in {}. If that is a time and the model will predict later rows, split by it."
_SCATTERED = (
    "If the twins are one person or thing, add its ID and group by that. If rows were made up from others, no split "
    "can help: open the original rows, and oversample after splitting, in the training rows only."
)


def _search(context: LeakContext) -> SearchResult:
    if not context.holds_out_new_units:
        return SearchResult(unchecked="the plan is not meant to keep groups whole", applies=False)
    result, pairs = context.keep("twins", lambda: _twins(context))
    if pairs is not None and nearby_places.explains(context, pairs):
        return replace(result, findings=())
    plan = context.planned.plan
    for labelling in () if pairs is None else plan.labellings:
        labels, sizes = labelling.codes[pairs], np.bincount(labelling.codes[labelling.codes >= 0])
        first, second = labels[:, (labels >= 0).all(axis=0)]
        if np.count_nonzero(first != second) > _LEAST_PARTED * len(first) * (1 - np.square(sizes / sizes.sum()).sum()):
            # No setting mends folds that were made elsewhere.
            return replace(result, findings=(replace(result.findings[0], remedies=()),)) if plan.read_from else result
    return replace(result, findings=())


def _twins(context: LeakContext) -> tuple[SearchResult, Ints | None]:
    data, table = context.data, context.data.table
    if data.outcome is None:
        return SearchResult(unchecked="no outcome is chosen", applies=False), None
    names = [name for name in context.columns.named(Role.PREDICTOR) if name not in context.excluded_columns]
    chosen = names[:: -(-len(names) // _MOST_COLUMNS) or 1]
    rows = _sample(context.columns, chosen, np.flatnonzero(data.outcome.known))
    sampled = replace(context.columns, rows=rows)
    views = [sampled[name] for name in chosen]
    views = [view for view in views if view.kind not in ("id", "text") and view.count > 1]
    if not any(map(twins.is_measured, views)):
        return SearchResult(unchecked="no measurements to compare rows by", applies=False), None
    targets = [one.values for one in outcome_targets(data.outcome, rows, np.ones(len(rows))) if not one.is_total]
    # Exact copies have a search of their own.
    groups = dense_ranks(joined(data.groups, copies_of(context).pairs).codes[rows])
    if not targets or not _are_enough(groups):
        return SearchResult(unchecked="the outcome varies in too few rows or groups"), None
    is_whole = len(rows) == data.outcome.known.sum() and chosen == names
    note = None if is_whole else f"Judged on a sample of {len(rows):,} rows and {len(views):,} columns."
    points = {view: twins.points_of(view) for view in views}
    columns, measured = list(points.values()), [points[view] for view in views if twins.is_measured(view)]
    errors = twins.errors_of(columns, np.column_stack(targets))
    outcome = data.outcome.name
    are_runs = bool(data.groups.ids) and not (data.groups.columns or data.groups.unblocked)
    is_by_row = are_runs or data.groups.count > _NEARLY_BY_ROW * data.groups.sizes.sum()
    # Whoever holds out entities asks about new ones in the same period.
    time = time_among(views, context.columns) if is_by_row else None

    def consecutive_across(units: Ints, numbering: ColumnView | None = None) -> Ints | None:
        order = np.arange(len(rows)) if numbering is None else np.argsort(numbering.codes)
        return twins_in_order(order, points, sampled[outcome], errors, units)

    def in_time_across(units: Ints) -> Ints | None:
        return None if time is None else twins_in_time(time, views, errors, units)

    def is_cleared_by(length: int) -> bool:
        runs = run_numbers(table, length)[rows]
        if not _are_enough(runs) or consecutive_across(runs) is not None or in_time_across(runs) is not None:
            return False
        close = twins.close_twins(columns, measured, errors, np.arange(len(rows)))
        return close is None or bool(np.mean(runs[close[0]] != runs[close[1]]) < _LEAST_PARTED)

    def found(pairs: Ints, advice: str, *remedies: Remedy) -> tuple[SearchResult, Ints]:
        message = (
            f"Many rows have a near twin in another fold ({table.rows_named(np.sort(rows[pairs[:, 0]]))} are twins). "
            f"A model can score well by copying the twin's {quoted(outcome)}. {advice}"
        )
        return SearchResult((Finding("twin-rows", "warning", message, remedies=remedies),), note=note), rows[pairs]

    in_time = in_time_across(groups)
    remedies = [] if time is None or in_time is None else [_in_order_of(time, "Predict later dates")]
    if (pairs := consecutive_across(groups)) is not None:
        # Offer 25 runs if half that length would do, or else ten.
        if not data.groups.columns and is_cleared_by(
            length := len(table) // (25 if is_cleared_by(len(table) // 50) else 10)
        ):
            remedies.insert(0, Remedy(f"Keep runs of {length:,} rows together", "run_length", length))
        return found(pairs, _IN_ORDER, *remedies)
    if time is not None and in_time is not None:
        return found(in_time, _IN_TIME.format(quoted(time.name)), *remedies)
    for numbering in numberings(sampled, views):
        if (pairs := consecutive_across(groups, numbering)) is not None:
            name = quoted(numbering.name)
            if is_by_row and contents_of(table, numbering.name) == "number":
                remedies.append(_in_order_of(numbering, f"Split in the order of {name}"))
            return found(pairs, _IN_OTHER_ORDER.format(name), *remedies)
    # Runs are no entities, and a few of them would be too little evidence of twins that lie anywhere.
    pairs = twins.close_twins(columns, measured, errors, np.arange(len(rows)) if are_runs else groups)
    return (SearchResult(note=note), None) if pairs is None else found(pairs, _SCATTERED)


def _in_order_of(time: ColumnView, label: str) -> Remedy:
    return Remedy(label, "target", "later", (("time", time.name), ("run_length", None)))


def _are_enough(groups: Ints) -> bool:
    return bool(len(groups) - np.bincount(groups).max() >= twins.FEWEST_OTHER_ROWS)


def _sample(columns: Columns, names: list[str], rows: Ints) -> Ints:
    """Take runs of rows, and the rows in a narrow band of one number, since a random sample would part most twins."""
    if len(rows) <= _ROWS_IN_RUNS + _ROWS_IN_BAND:
        return rows
    runs = rows[sample_rows(len(rows), _ROWS_IN_RUNS)]
    few = (ColumnView(columns.data.table, name, runs[::10]) for name in names)
    key = max((view for view in few if view.kind == "number" and view.count), key=lambda view: view.count, default=None)
    if key is None:
        return runs
    gaps = np.abs(columns[key.name].values[rows] - np.nanmedian(key.values))
    return np.union1d(runs, rows[np.argpartition(gaps, _ROWS_IN_BAND)[:_ROWS_IN_BAND]])


SEARCH = Search("twin-rows", "Rows with a near twin in another fold", _search, uses_plan=True)
