"""Applies the twin test to consecutive rows, in the order of the file or in that which an ID recalls."""

from collections.abc import Iterable, Mapping
from itertools import chain, islice

import numpy as np

from foldstudio.audit.leaks.columns import twins
from foldstudio.audit.leaks.columns.exact_fit import residuals
from foldstudio.base.arrays import Floats, Ints
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView

_MOST_BLOCKS, _MOST_NUMBERINGS = 20, 3


def numberings(columns: Columns, compared: Iterable[ColumnView]) -> list[ColumnView]:
    """List the IDs and whole numbers that are each row's own and out of order, as time stamps are after a shuffle."""
    roles = (Role.GROUP, Role.PREDICTOR) if columns.data.groups.sizes.max() == 1 else (Role.PREDICTOR,)
    ids = (one for one in columns.views(*roles) if one.kind == "id")
    whole_numbers = (one for one in compared if one.kind == "number" and not one.has_fractions)
    shuffled = (one for one in chain(ids, whole_numbers) if one.count == len(one.codes) and not _is_sorted(one.values))
    return list(islice(shuffled, _MOST_NUMBERINGS))


def twins_in_order(
    order: Ints, points: Mapping[ColumnView, Floats], outcome: ColumnView, errors: Floats, groups: Ints
) -> Ints | None:
    """Return pairs of rows that follow each other in this order, lie close and share their errors."""
    # Rows lie side by side in whatever they are sorted by, which says nothing.
    unsorted = {view: own[order] for view, own in points.items() if not _is_sorted(view.values[order])}
    measured = [own for view, own in unsorted.items() if twins.is_measured(view)]
    if unsorted and not _is_sorted(outcome.values[order]):
        compared = np.hstack(list(unsorted.values()))
    elif len(measured) >= twins.FEWEST_MEASUREMENTS:
        # A signal is often recorded class by class. Categories are then sorted within the classes, and say nothing.
        blocks = outcome.codes[order] * min(outcome.count, _MOST_BLOCKS) // outcome.count
        compared = _without_trends(np.hstack(measured), blocks)
    else:
        return None
    pairs = twins.consecutive_twins(compared, errors[order], groups[order])
    return None if pairs is None else order[pairs]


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
