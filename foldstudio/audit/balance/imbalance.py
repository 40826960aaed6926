"""This module measures how far a plan's folds are from even, in size and in each balanced column."""

import math
from typing import assert_never

import numpy as np

from foldstudio.audit.balance.fold_outcomes import FoldOutcomes
from foldstudio.audit.incidence import distinct_pairs
from foldstudio.audit.results import Balance, Spread
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.engine.plan import Plan
from foldstudio.engine.problem import SizeBy
from foldstudio.table.dataset import Dataset


def measure_balance(plan: Plan, repeat: int, data: Dataset, size_by: SizeBy) -> Balance:
    membership = plan.membership(repeat)
    count = len(membership.labels)
    folds = membership.folds.astype(np.intp)
    shares = np.full(count, 1 / count) if membership.shares is None else membership.shares
    rows = np.bincount(folds, minlength=count)
    _, fold_of_pair = distinct_pairs(data.groups.codes.take(membership.rows), folds, data.groups.count, count)
    groups = np.bincount(fold_of_pair, minlength=count)
    if size_by == "weight" and data.exposure is not None:
        sizes = np.bincount(folds, data.exposure.take(membership.rows), count).astype(np.float64)
    else:
        sizes = (groups if size_by == "groups" else rows).astype(np.float64)
    fair_sizes = sizes.sum() * shares
    spreads = tuple(_spread(variable, membership.rows, folds, shares) for variable in data.variables)
    size_gap, outcomes = _gap(sizes, fair_sizes), FoldOutcomes(plan, repeat, data)
    return Balance(plan, membership.labels, rows, groups, sizes, fair_sizes, size_gap, spreads, outcomes)


def _gap(actual: Floats | Ints, fair: Floats) -> float:
    """Return the root mean square of actual / fair - 1, over the entries whose fair amount is above 0."""
    due = fair > 0
    gap = math.sqrt(np.mean((actual[due] / fair[due] - 1) ** 2)) if due.any() else 0.0
    # Shares that were taken from the sizes themselves miss them by a rounding error.
    return gap if gap > 1e-12 else 0.0


def _spread(variable: Variable, rows: Ints, folds: Ints, shares: Floats) -> Spread:
    counts = _counts(variable, rows, folds, len(shares))
    match variable:
        case Classes():
            return Spread(variable, counts, None, None, _gap(counts, np.outer(shares, counts.sum(axis=0))))
        case Numbers():
            return _number_spread(variable, counts, rows, folds, shares)
        case _:
            assert_never(variable)


def _number_spread(variable: Numbers, counts: Ints, rows: Ints, folds: Ints, shares: Floats) -> Spread:
    means, overall, mean_gap = _means(variable, rows, folds, len(shares))
    totals = variable.totals
    return Spread(
        variable,
        counts,
        means,
        overall,
        mix_gap=_distribution_gap(variable, counts),
        mean_gap=mean_gap,
        count_gap=_gap(counts.sum(axis=1), shares * counts.sum()),
        totals_gap=_distribution_gap(totals, _counts(totals, rows, folds, len(shares))) if totals else 0.0,
        cut_gaps=_cut_gaps(counts),
    )


def _counts(variable: Variable, rows: Ints, folds: Ints, fold_count: int) -> Ints:
    """Count the rows of each fold in each class, or in each band of a number."""
    width = variable.stratum_count + 1
    cells = folds * width + variable.strata.take(rows) + 1
    return np.bincount(cells, minlength=fold_count * width).reshape(-1, width)[:, 1:]


def _cut_gaps(counts: Ints) -> Floats:
    """Return the Anderson-Darling terms: each fold's share of rows above each cut less the overall one, standardised.

    The gap is 0 for a fold without values, and at a cut that has all of the folds' rows on one side.
    """
    rows = counts.sum(axis=1, keepdims=True)
    above = rows - np.cumsum(counts, axis=1)[:, :-1]
    overall = above.sum(axis=0) / max(rows.sum(), 1)
    scale = rows * np.sqrt(overall * (1 - overall))
    gaps: Floats = np.divide(above - rows * overall, scale, out=np.zeros(above.shape), where=scale > 0)
    return gaps


def _distribution_gap(numbers: Numbers, counts: Ints) -> float:
    """Return an Anderson-Darling distance: the root mean square of the cut gaps, weighted by cut."""
    return math.sqrt(np.mean(_cut_gaps(counts) ** 2 @ numbers.cut_weights))


def _means(numbers: Numbers, rows: Ints, folds: Ints, count: int) -> tuple[Floats, float, float]:
    """Return each fold's mean, the overall mean, and their root mean square difference in standard deviations."""
    if not numbers.known.all():
        known = numbers.known.take(rows)
        rows, folds = rows[known], folds[known]
    if not len(rows):
        return np.full(count, np.nan), math.nan, 0.0
    values = numbers.values.take(rows)
    weights = None if numbers.exposure is None else numbers.exposure.take(rows)
    weight_per_fold = np.bincount(folds, weights, count)
    totals = np.bincount(folds, values if weights is None else values * weights, count)
    means = np.divide(totals, weight_per_fold, out=np.full(count, np.nan), where=weight_per_fold > 0)
    overall = float(totals.sum() / weight_per_fold.sum())
    deviation = math.sqrt(np.average((values - overall) ** 2, weights=weights))
    if values.min() == values.max() or not deviation:
        return means, overall, 0.0
    return means, overall, math.sqrt(np.nansum((means - overall) ** 2) / count) / deviation
