"""Looks for rows whose near twins lie in other folds: synthetic rows, consecutive readings or an unnamed entity."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from foldstudio.audit.leaks import nearby_places
from foldstudio.audit.leaks.columns import twins
from foldstudio.audit.leaks.columns.targets import outcome_targets
from foldstudio.audit.leaks.columns.twins_in_order import likeliest_orders, row_ids, twins_in_order
from foldstudio.audit.leaks.columns.twins_in_time import time_among, twins_in_time
from foldstudio.audit.leaks.duplicate_rows import copies_of
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Floats, Ints, dense_ranks
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.cells.selection import sample_rows
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.time_columns import likely_times
from foldstudio.table.columns.view import ColumnView
from foldstudio.table.dataset import Groups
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
    "The twins are consecutive in the order of {}, as if the file had been shuffled. Sort the file by it, and then "
    "keep runs of rows together or split in time order."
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
    views = [one for one in map(sampled.__getitem__, chosen) if one.kind not in ("id", "text") and one.count > 1]
    # A model that is handed a row number can use it as a time.
    numbered = [one.name for one in row_ids(sampled) if one.name in names and contents_of(table, one.name) == "number"]
    counters = [ColumnView(replace(table, kinds={name: "number"}), name, rows) for name in numbered]
    if not any(map(twins.is_measured, views)) and not (counters and _is_by_row(data.groups)):
        return SearchResult(unchecked="no measurements to compare rows by", applies=False), None
    targets = [one.values for one in outcome_targets(data.outcome, rows, np.ones(len(rows))) if not one.is_total]
    # Exact copies have a search of their own.
    groups = dense_ranks(joined(data.groups, copies_of(context).pairs).codes[rows])
    if not targets or not _are_enough(groups):
        return SearchResult(unchecked="the outcome varies in too few rows or groups"), None
    is_whole = len(rows) == data.outcome.known.sum() and chosen == names
    note = None if is_whole else f"Judged on a sample of {len(rows):,} rows and {len(views):,} columns."
    points = {view: twins.points_of(view) for view in views}
    errors = twins.errors_of([*points.values()] or [np.zeros((len(rows), 1))], np.column_stack(targets))
    # Whoever holds out entities asks about new ones in the same period.
    times = [time_among(views, context.columns), *likeliest_orders(counters, errors)] if _is_by_row(data.groups) else []
    time = next(filter(None, times), None)
    compared = _Compared(sampled, rows, sampled[data.outcome.name], points, errors, time, context.excluded_columns)
    if (found := next(compared.twins_across(groups), None)) is None:
        return SearchResult(note=note), None
    pairs, advice, remedies = found
    message = (
        f"Many rows have a near twin in another fold ({table.rows_named(np.sort(rows[pairs[:, 0]]))} are twins). A "
        f"model can score well by copying the twin's {quoted(data.outcome.name)}. {advice}"
    )
    return SearchResult((Finding("twin-rows", "warning", message, remedies=tuple(remedies)),), note=note), rows[pairs]


@dataclass(frozen=True, eq=False)
class _Compared:
    """Holds the sampled rows with their errors, and tries each way in which they could have twins."""

    columns: Columns
    rows: Ints
    outcome: ColumnView
    points: dict[ColumnView, Floats]
    errors: Floats
    time: ColumnView | None
    excluded: tuple[str, ...]

    def twins_across(self, units: Ints) -> Iterator[tuple[Ints, str, list[Remedy]]]:
        """Yield pairs of twins that lie in different units, with advice and remedies, the plainest cause first."""
        data, in_time = self.columns.data, self._in_time(units)
        later = [] if self.time is None or in_time is None else [_in_order_of(self.time)]
        if (pairs := self._consecutive(units)) is not None:
            yield pairs, _IN_ORDER, [*self._runs(), *later]
        if self.time is not None and in_time is not None:
            if self.time not in self.points:
                later.append(Remedy("Confirm that no model will use it", "exclude", (*self.excluded, self.time.name)))
            yield in_time, _IN_TIME.format(quoted(self.time.name)), later
        for view in likeliest_orders([*row_ids(self.columns), *self.points], self.errors):
            if (pairs := self._consecutive(units, view)) is not None:
                can_split = _is_by_row(data.groups) and contents_of(data.table, view.name) in ("number", "date")
                yield pairs, _IN_OTHER_ORDER.format(quoted(view.name)), [_in_order_of(view)] if can_split else []
        # Runs are no entities, and a few of them would be too little evidence of twins that lie anywhere.
        if (pairs := self._close(np.arange(len(units)) if _are_runs(data.groups) else units)) is not None:
            yield pairs, _SCATTERED, []

    def _consecutive(self, units: Ints, by: ColumnView | None = None) -> Ints | None:
        order = np.arange(len(units)) if by is None else np.argsort(by.codes, kind="stable")
        is_possible = any(map(twins.is_measured, self.points))
        return twins_in_order(order, self.points, self.outcome, self.errors, units) if is_possible else None

    def _in_time(self, units: Ints) -> Ints | None:
        return None if self.time is None else twins_in_time(self.time, list(self.points), self.errors, units)

    def _close(self, units: Ints) -> Ints | None:
        measured = [own for view, own in self.points.items() if twins.is_measured(view)]
        return twins.close_twins(list(self.points.values()), measured, self.errors, units) if measured else None

    def _runs(self) -> Iterator[Remedy]:
        """Offer 25 runs if half that length would do, or else ten."""
        count = len(self.columns.data.table)
        if not self.columns.data.groups.columns:
            length = count // (25 if self._is_cleared_by(count // 50) else 10)
            if self._is_cleared_by(length):
                yield Remedy(f"Keep runs of {length:,} rows together", "run_length", length)

    def _is_cleared_by(self, length: int) -> bool:
        runs = run_numbers(self.columns.data.table, length)[self.rows]
        if not _are_enough(runs) or self._consecutive(runs) is not None or self._in_time(runs) is not None:
            return False
        close = self._close(np.arange(len(runs)))
        return close is None or bool(np.mean(runs[close[0]] != runs[close[1]]) < _LEAST_PARTED)


def _are_runs(groups: Groups) -> bool:
    return bool(groups.ids) and not (groups.columns or groups.unblocked)


def _is_by_row(groups: Groups) -> bool:
    return _are_runs(groups) or bool(groups.count > _NEARLY_BY_ROW * groups.sizes.sum())


def _in_order_of(time: ColumnView) -> Remedy:
    label = "Predict later dates" if likely_times([time]) else f"Split in the order of {quoted(time.name)}"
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
