"""Applies the twin test to rows that are neighbours in time, in whatever order the file has them."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from foldstudio.audit.leaks.columns import twins
from foldstudio.base.arrays import Floats, Ints, dense_ranks
from foldstudio.table.columns.roles import Columns
from foldstudio.table.columns.time_columns import counts_periods, has_even_steps, likely_times
from foldstudio.table.columns.view import ColumnView

_MOST_KEYS, _SHORTEST_SERIES = 2, 10
# Fewer even steps may be the levels of an experiment.
_FEWEST_PERIODS, _MOST_CLOCKS = 30, 2


def time_among(views: Sequence[ColumnView], whole: Columns) -> ColumnView | None:
    """Choose the column that most surely holds the rows' times, by its kind and heading or else by its values."""
    filled = (one for one in views if twins.is_measured(one) and one.filled.sum() > twins.FEWEST_OTHER_ROWS)
    views = sorted(filled, key=lambda one: -one.count)
    even = [one for one in views if one.count >= _FEWEST_PERIODS and has_even_steps(one)]
    even.sort(key=lambda one: one.sizes.var() / one.sizes.mean())
    clocks = (one for one in even[:_MOST_CLOCKS] if counts_periods(whole[one.name]))
    return next(chain(likely_times(views), clocks), None)


def twins_in_time(time: ColumnView, views: Sequence[ColumnView], errors: Floats, groups: Ints) -> Ints | None:
    """Return pairs of rows that follow each other, in the table or in a category such as a shop, and share errors."""
    # Rows of one time come in random order, since the file may be sorted by the outcome.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(time.filled))
    if len(np.unique(groups[rows])) < _SHORTEST_SERIES:
        return None
    keys = [one for one in views if not twins.is_measured(one) or one.heading.names_entity]
    keys = sorted((one for one in keys if one.count * _SHORTEST_SERIES <= len(rows)), key=lambda one: -one.count)
    points = twins.points_of(time)
    if time not in views:
        # A trend alone makes no twins.
        errors = twins.errors_of([points], errors)
    for key in (np.zeros(len(groups), np.intp), *(one.codes for one in keys[:_MOST_KEYS])):
        order = rows[np.lexsort([time.values[rows], key[rows]])]
        # A category's own level says nothing of time.
        left = twins.less_levels(errors[order], dense_ranks(key[order]))
        if (pairs := twins.consecutive_twins(points[order], left, groups[order])) is not None:
            return order[pairs]
    return None
