"""This module measures how far a plan's folds are from even, in size and in each balanced column."""

import math

import numpy as np

from foldstudio.audit.balance.fold_outcomes import FoldOutcomes
from foldstudio.audit.incidence import group_fold_pairs, rows_per_side
from foldstudio.audit.results import Balance, SplitSizes, Spread
from foldstudio.base.arrays import Floats, Ints, cross_counts
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.engine.plan import Plan
from foldstudio.engine.problem import SizeBy
from foldstudio.table.dataset import Dataset, Times


def measure_balance(plan: Plan, repeat: int, data: Dataset, size_by: SizeBy) -> Balance:
    membership = plan.membership(repeat)
    count = len(membership.labels)
    folds = membership.folds.astype(np.intp)
    shares = np.full(count, 1 / count) if membership.shares is None else membership.shares
    rows = np.bincount(folds, minlength=count)
    _, fold_of_pair = group_fold_pairs(data.groups.codes.take(membership.rows), folds, data.groups.count, count)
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
    counts = cross_counts(folds, len(shares), variable.strata.take(rows), variable.stratum_count)
    if isinstance(variable, Classes):
        return Spread(variable, counts, None, None, _gap(counts, np.outer(shares, counts.sum(axis=0))))
    means, overall, mean_gap = _means(variable, rows, folds, len(shares))
    totals_gap = 0.0
    if totals := variable.totals:
        of_totals = cross_counts(folds, len(shares), totals.strata.take(rows), totals.stratum_count)
        totals_gap = _distribution_gap(totals, of_totals)
    return Spread(
        variable,
        counts,
        means,
        overall,
        mix_gap=_distribution_gap(variable, counts),
        mean_gap=mean_gap,
        count_gap=_gap(counts.sum(axis=1), shares * counts.sum()),
        totals_gap=totals_gap,
    )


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


def measure_splits(plan: Plan, times: Times | None) -> SplitSizes:
    """Count the training and validation rows of each split, and find their first and last times."""
    train_rows, validate_rows = np.concatenate([rows_per_side(one) for one in plan.labellings], axis=1)
    if times is None:
        return SplitSizes(plan.split_labels, train_rows, validate_rows)
    spans = np.array([[_span(times.ranks[side]) for side in sides] for sides in plan.splits()])
    return SplitSizes(plan.split_labels, train_rows, validate_rows, spans[:, 0], spans[:, 1])


def _span(ranks: Ints) -> tuple[int, int]:
    known = ranks[ranks >= 0]
    return (int(known.min()), int(known.max())) if len(known) else (-1, -1)
