"""Searches for target encodings: columns that hold the mean outcome of a row's category."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
import scipy

from foldstudio.audit.leaks.columns.exact_fit import CLEARLY, FALSE_ALARMS, MOST_TRIED, closest, standardised
from foldstudio.audit.leaks.columns.out_of_fold import roughness
from foldstudio.audit.leaks.columns.single_column import SingleColumnTest
from foldstudio.base.arrays import Floats, Ints, dense_ranks
from foldstudio.base.progress import report_progress
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView

_MOST_KEYS, _MOST_FOLDS, _HASH_BITS = 3, 20, 20
_FEWEST_CATEGORIES, _MOST_CATEGORIES = 4, 1_000
# No more categories are taken once they are so many, and hold so many rows.
_ENOUGH_CATEGORIES, _ENOUGH_ROWS = 100, 50_000


def mean_outcomes(columns: Columns, test: SingleColumnTest, outcome: Floats) -> Iterator[str]:
    """Yield the columns that hold a category's mean outcome: plain, smoothed, or without the row's own or its fold's.

    The sample only picks the candidates, since the means are of all rows. The category may be any column, or be absent.
    """
    sample, rows = test.sample, test.sample.rows[test.places]
    lowest, highest, weights = np.nanmin(outcome), np.nanmax(outcome), sample.weights[test.places]
    mean, spread = np.average(outcome[rows], weights=weights), np.sqrt(np.cov(outcome[rows], aweights=weights))
    # Means lie within the outcome's range and near its own mean, which rules out most columns at once.
    views = [one for one in sample.columns.views(Role.PREDICTOR) if one.kind == "number" and one.count > 1]
    views = [one for one in views if lowest <= np.fmin.reduce(one.values) and np.fmax.reduce(one.values) <= highest]
    means = (np.average(one.values[one.filled], weights=sample.weights[one.filled]) for one in views)
    if not (views := [one for one, own in zip(views, means, strict=True) if abs(own - mean) < spread / 4]):
        return
    values = np.array([one.values[test.places] for one in views]).T
    tried = [views[place] for place in closest(values, outcome[rows, None], MOST_TRIED)]
    likely = _likely_keys(test, [one for one in tried if one.has_fractions], outcome[rows, None])
    by_group = whole_categories(category_labels(columns, ()), outcome, rows)
    for view in tried:
        report_progress("Looking for means of the outcome")
        others = (one for one in (view, *likely.get(view, ())) if one.count >= _FEWEST_CATEGORIES)
        for whole, key in (by_group, *(whole_categories(columns[one.name].values, outcome, rows) for one in others)):
            column = columns[view.name].values[whole]
            if any(_is_mean_by(key, column, outcome[whole], by_fold) for by_fold in (False, True)):
                yield view.name
                break


def _likely_keys(
    test: SingleColumnTest, views: list[ColumnView], outcome: Floats
) -> dict[ColumnView, list[ColumnView]]:
    """Give each column those within whose categories it varies least."""
    if not views:
        return {}
    sample, scaled = test.sample, standardised(np.array([one.values[test.places] for one in views]).T)
    # In a small category, it takes the row's own outcome to make up for a mean that leaves it out.
    scaled = np.hstack([scaled, standardised(scaled + standardised(outcome))])
    keys = [one for one in sample.columns.views(Role.PREDICTOR, Role.LINK, Role.TIME) if not one.has_fractions]
    varying = np.reshape([roughness(one.codes[test.places], scaled) for one in keys], (-1, 2, len(views))).min(axis=1)
    counts, likely = np.array([one.count for one in keys]), {}
    for view, within in zip(views, varying.T, strict=True):
        # A mean changes from one category to the next. Within one, it has a value for each fold or hardly varies.
        limits = np.where(view.count > _MOST_FOLDS * counts, 0.15, 0.6 + 0.35 * counts / len(sample.rows))
        likely[view] = [keys[one] for one in np.argsort(within) if within[one] < limits[one]][:_MOST_KEYS]
    return likely


def category_labels(columns: Columns, key: tuple[str, ...]) -> Floats:
    """Label each row by the named columns together or, if none is named, by its group."""
    groups = columns.data.groups
    parts = [columns[one].values for one in key] or [np.where(groups.included, groups.codes, np.nan)]
    return reduce(lambda one, other: one * (np.nanmax(other) - np.nanmin(other) + 1) + other, parts)


def whole_categories(labels: Floats, outcome: Floats, rows: Ints) -> tuple[Ints, Ints]:
    """Return all the rows of the categories in which the first of these rows lie, and their codes."""
    # A hash spares a sort of all the rows.
    hashes = (labels + 0.0).view(np.int64)
    hashes *= 0x1E3779B97F4A7C15
    hashes >>= 64 - _HASH_BITS
    turn_of_hash, drawn = np.full(2**_HASH_BITS, _MOST_CATEGORIES, np.int16), hashes[rows[:_MOST_CATEGORIES]]
    turn_of_hash[drawn[::-1]] = np.arange(len(drawn))[::-1]
    whole = np.flatnonzero((turns := turn_of_hash.take(hashes)) < _MOST_CATEGORIES)
    sizes = np.bincount(turns[whole])
    is_wanted = (sizes.cumsum() <= _ENOUGH_ROWS) | (np.cumsum(sizes > 0) <= _ENOUGH_CATEGORIES)
    whole = whole[is_wanted[turns[whole]]]
    whole = whole[np.isfinite(labels[whole]) & np.isfinite(outcome[whole])]
    return whole, dense_ranks(labels[whole])


def _sizes_and_totals(key: Ints, outcome: Floats) -> Floats:
    return np.array([np.bincount(key)[key], np.bincount(key, outcome)[key]])


def _is_mean_by(key: Ints, column: Floats, outcome: Floats, by_fold: bool) -> bool:
    """Say whether the column gives each category's total far more exactly than sampling error allows.

    For each sort of mean, the total less the size times the mean is linear in that mean and in what it leaves out:
    the row's own outcome or, `by_fold`, those of the category's rows that have its value.
    """
    sizes, totals = _sizes_and_totals(key, outcome)
    cells = dense_ranks(dense_ranks(column) * len(key) + key) if by_fold else np.arange(len(key))
    own_sizes, own_totals = _sizes_and_totals(cells, outcome)
    is_shared = (sizes >= 2 * own_sizes) & np.isfinite(column)
    # In groups of two, an honest lag is the other row's outcome too, but only one row of each has it.
    if is_shared.sum() <= np.count_nonzero(sizes > 1) / 2:
        return False
    left_out = own_totals - own_sizes * column
    sizes, totals, column, outcome, left_out = np.array([sizes, totals, column, outcome, left_out])[:, is_shared]
    categories = (1 / sizes).sum()
    if round(categories) < _FEWEST_CATEGORIES:
        return False
    within = np.square(outcome - totals / sizes).sum() / (len(sizes) - categories)
    between = (np.square(totals / sizes - outcome.mean())).sum()
    terms = np.column_stack([np.ones(len(sizes)), column, left_out]) / sizes[:, None]
    gaps = totals / sizes - column
    left = np.square(gaps - terms @ np.linalg.lstsq(terms, gaps)[0]).sum()
    by_chance = within * (categories - 2)
    is_close = CLEARLY * left < min(between, by_chance) and CLEARLY * between > by_chance
    return bool(is_close and scipy.special.chdtr(categories - 2, left / within) < FALSE_ALARMS / MOST_TRIED / 5)
