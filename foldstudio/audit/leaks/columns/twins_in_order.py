"""Applies the twin test to consecutive rows, in the order of the file or in that which an ID recalls."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from foldstudio.audit.leaks.columns import twins
from foldstudio.audit.leaks.columns.exact_fit import residuals
from foldstudio.audit.leaks.columns.out_of_fold import roughness
from foldstudio.base.arrays import Floats, Ints
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView

_MOST_BLOCKS, _MOST_ORDERS = 20, 2
_NEARLY_ALL = 0.9
# A measurement changes slowly if its squared steps are below this share of those in a random order.
_SLOW = 0.25


def row_ids(columns: Columns) -> list[ColumnView]:
    """List the IDs that tell the rows apart, as a row number or a file name does."""
    roles = (Role.GROUP, Role.PREDICTOR) if columns.data.groups.sizes.max() == 1 else (Role.PREDICTOR,)
    return [one for one in columns.views(*roles) if one.kind == "id" and _tells_rows_apart(one)]


def likeliest_orders(views: Iterable[ColumnView], errors: Floats) -> list[ColumnView]:
    """Choose the columns that may have put the rows in order: by them, one row's error is most like the next one's."""
    return sorted(filter(_tells_rows_apart, views), key=lambda one: roughness(one.codes, errors).sum())[:_MOST_ORDERS]


def _tells_rows_apart(view: ColumnView) -> bool:
    return view.count > _NEARLY_ALL * len(view.codes)


def twins_in_order(
    order: Ints, points: Mapping[ColumnView, Floats], outcome: ColumnView, errors: Floats, groups: Ints
) -> Ints | None:
    """Return pairs of rows that follow each other in this order, lie close and share their errors."""
    for compared in _spaces(order, points, outcome):
        if (pairs := twins.consecutive_twins(compared, errors[order], groups[order])) is not None:
            return order[pairs]
    return None


def _spaces(order: Ints, points: Mapping[ColumnView, Floats], outcome: ColumnView) -> Iterator[Floats]:
    """Yield the points by which a row is compared with the next."""
    # Rows lie side by side in whatever they are sorted by, which says nothing.
    unsorted = {view: own[order] for view, own in points.items() if not _is_sorted(view.values[order])}
    measured, blocks = [own for view, own in unsorted.items() if twins.is_measured(view)], np.zeros(len(order), np.intp)
    if _is_sorted(outcome.values[order]):
        # A signal is often recorded class by class. Categories are then sorted within the classes, and say nothing.
        blocks += outcome.codes[order] * min(outcome.count, _MOST_BLOCKS) // outcome.count
    elif unsorted:
        yield np.hstack(list(unsorted.values()))
        # Unrelated columns hide a signal, so the measurements that change slowly are also tried alone.
        measured = [own for own in measured if np.square(np.diff(own, axis=0)).mean() < _SLOW * 2 * own.var()]
    if len(measured) >= twins.FEWEST_MEASUREMENTS:
        yield _without_trends(np.hstack(measured), blocks)


def _is_sorted(values: Floats) -> bool:
    """Say whether the values only rise or only fall, or each has one run of several rows."""
    values = values[~np.isnan(values)]
    steps = np.diff(values)
    is_in_runs = np.count_nonzero(steps) < len(np.unique(values)) < len(steps) / 2
    return bool(is_in_runs or (steps >= 0).all() or (steps <= 0).all())


def _without_trends(points: Floats, blocks: Ints) -> Floats:
    """Take a cubic trend out of each block of rows, and whiten the rest.

    Sorting makes a trend, in one direction of the points. A signal wanders, in all of them.
    """
    left = np.zeros_like(points)
    for rows in (np.flatnonzero(blocks == one) for one in np.unique(blocks)):
        left[rows] = residuals(points[rows], np.vander(np.linspace(-1, 1, len(rows)), 4))
    directions, spreads, _ = np.linalg.svd(left, full_matrices=False)
    return np.asarray(directions[:, spreads >= 1e-9 * spreads[0]])
