"""Looks for rows whose near twins lie in other folds: synthetic rows, consecutive readings or an unnamed entity."""

from dataclasses import replace

import numpy as np

from foldstudio.audit.leaks import nearby_places
from foldstudio.audit.leaks.columns import twins
from foldstudio.audit.leaks.columns.targets import outcome_targets
from foldstudio.audit.leaks.columns.twins_in_time import time_among, twins_in_time
from foldstudio.audit.leaks.duplicate_rows import copies_of
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Floats, Ints, dense_ranks
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.selection import sample_rows
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.ids.runs import run_numbers
from foldstudio.table.matches.joining import joined

_ROWS_IN_RUNS, _ROWS_IN_BAND, _MOST_COLUMNS, _MOST_BLOCKS = 5000, 3000, 40, 20
# Folds that part fewer twins than this, beside folds drawn at random, were made to keep them together.
_LEAST_PARTED = 0.3
_NEARLY_BY_ROW = 0.9
_IN_ORDER = (
    "The twins are consecutive rows, as in a signal, in sliding windows or where one entity has several rows. Group "
    "by that entity, split in time order, or keep runs of rows together."
)
_IN_TIME = "The twins are neighbours in time. If the model will predict later rows, split in time order."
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
    views = [ColumnView(table, name, rows) for name in chosen]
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
    # Rows lie side by side in whatever the file is sorted by, which says nothing.
    unsorted = {view: own for view, own in points.items() if not _is_sorted(view.values)}
    in_order = _ordered_points(unsorted, ColumnView(table, data.outcome.name, rows))

    are_runs = bool(data.groups.ids) and not (data.groups.columns or data.groups.unblocked)
    # Whoever holds out entities asks about new ones in the same period.
    time = time_among(views) if are_runs or data.groups.count > _NEARLY_BY_ROW * data.groups.sizes.sum() else None

    def consecutive_across(units: Ints) -> Ints | None:
        return None if in_order is None else twins.twins_in_order(in_order, errors, units)

    def in_time_across(units: Ints) -> Ints | None:
        return None if time is None else twins_in_time(time, views, errors, units)

    def is_cleared_by(length: int) -> bool:
        runs = run_numbers(table, length)[rows]
        if not _are_enough(runs) or consecutive_across(runs) is not None or in_time_across(runs) is not None:
            return False
        close = twins.close_twins(columns, measured, errors, np.arange(len(rows)))
        return close is None or bool(np.mean(runs[close[0]] != runs[close[1]]) < _LEAST_PARTED)

    pairs, advice, in_time = consecutive_across(groups), _IN_ORDER, in_time_across(groups)
    if pairs is None and in_time is not None:
        pairs, advice = in_time, _IN_TIME
    if pairs is None:
        # Runs are no entities, and a few of them would be too little evidence of twins that lie anywhere.
        units = np.arange(len(rows)) if are_runs else groups
        pairs, advice = twins.close_twins(columns, measured, errors, units), _SCATTERED
    if pairs is None:
        return SearchResult(note=note), None
    message = (
        f"Many rows have a near twin in another fold ({table.rows_named(np.sort(rows[pairs[:, 0]]))} are twins). A "
        f"model can score well by copying the twin's {quoted(data.outcome.name)}. {advice}"
    )
    remedies = []
    # Offer 25 runs if half that length would do, or else ten.
    may_use_runs = advice == _IN_ORDER and not data.groups.columns
    if may_use_runs and is_cleared_by(length := len(table) // (25 if is_cleared_by(len(table) // 50) else 10)):
        remedies.append(Remedy(f"Keep runs of {length:,} rows together", "run_length", length))
    if time is not None and in_time is not None:
        also = (("time", time.name), ("method", None), ("run_length", None))
        remedies.append(Remedy("Predict later dates", "target", "later", also))
    return SearchResult((Finding("twin-rows", "warning", message, remedies=tuple(remedies)),), note=note), rows[pairs]


def _ordered_points(points: dict[ColumnView, Floats], outcome: ColumnView) -> Floats | None:
    """Give the points by which a row is compared with the next, or None if nothing could show a sequence."""
    if not _is_sorted(outcome.values):
        return np.hstack(list(points.values())) if points else None
    # A signal is often recorded class by class. Categories are then sorted within the classes, and say nothing.
    measured = [own for view, own in points.items() if twins.is_measured(view)]
    blocks = outcome.codes * min(outcome.count, _MOST_BLOCKS) // outcome.count
    return twins.without_trends(np.hstack(measured), blocks) if len(measured) >= twins.FEWEST_MEASUREMENTS else None


def _are_enough(groups: Ints) -> bool:
    return bool(len(groups) - np.bincount(groups).max() >= twins.FEWEST_OTHER_ROWS)


def _is_sorted(values: Floats) -> bool:
    """Say whether the values only rise or only fall, or each has one run of several rows."""
    values = values[~np.isnan(values)]
    steps = np.diff(values)
    is_in_runs = np.count_nonzero(steps) < len(np.unique(values)) < len(steps) / 2
    return bool(is_in_runs or (steps >= 0).all() or (steps <= 0).all())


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
