"""This module summarises each fold's outcome beyond its mean: a skewed number's large values, or a class's events."""

from dataclasses import dataclass

import numpy as np

from foldstudio.audit.incidence import group_fold_pairs
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.variables import Numbers
from foldstudio.base.words import figure
from foldstudio.engine.plan import Membership, Plan
from foldstudio.table.dataset import Dataset

# A number is skewed if this share of it is zero, or if its largest tenth makes up this share of its total.
MANY_ZEROS = 0.2
_HEAVY_TENTH = 0.3
_FEWEST_VALUES = 20
# An outlier is at least this many times the largest of its kind in the median fold.
_OUTLIER = 2
# A fold's mean stands out from this far beyond that of the median fold, as a share of it.
_HIGH_MEAN = 0.1
# A rate times its exposure can miss the total that it came from in the last digits.
SLACK = 1 - 1e-12


@dataclass(frozen=True)
class Outlier:
    """An outlier is one value, or one group's total, that explains at least half of why its fold's mean stands out."""

    fold: int
    amount: float
    is_group: bool
    mean_without: float


@dataclass(frozen=True, eq=False)
class Amounts:
    """This summarises a skewed outcome in each fold. With exposure an amount is a row's total, not its rate."""

    # An amount is large from this distance from zero.
    large_from: float
    # Whether any amount is below zero, and whether any is above.
    signs: tuple[bool, bool]
    known_rows: Ints
    nonzero_rows: Ints
    large_rows: Ints
    totals: Floats
    # The amount furthest from zero; NaN for a fold without a value.
    largest: Floats
    # Of the folds that have one, that with the mean furthest from zero first.
    outliers: tuple[Outlier, ...]

    @property
    def large_range(self) -> str:
        """Say which amounts count as large, as in '57,000 or more'."""
        limit, (negative, positive) = figure(self.large_from, 6), self.signs
        if not negative:
            return f"{limit} or more"
        return f"±{limit} or beyond" if positive else f"-{limit} or less"


@dataclass(frozen=True, eq=False)
class Events:
    """This counts each fold's rows and groups that have the positive class, or the rarest of many classes."""

    label: str
    rows: Ints
    groups: Ints
    # Over all folds, counting a group once even if it lies in several.
    all_groups: int


@dataclass(frozen=True, eq=False)
class FoldOutcomes:
    """This summarises the outcome in one repeat's folds. Each figure is worked out when first asked for."""

    plan: Plan
    repeat: int
    data: Dataset

    @cached_property
    def amounts(self) -> Amounts | None:
        """Summarise the outcome's amounts by fold, or return None unless it is a skewed number."""
        outcome = self.data.outcome
        if not isinstance(outcome, Numbers):
            return None
        amounts = row_amounts(outcome)
        large_from = _large_from(amounts[outcome.known])
        if large_from is None:
            return None
        return _tally_amounts(self.data, amounts, large_from, self.plan.membership(self.repeat))

    @cached_property
    def events(self) -> Events | None:
        """Count the outcome's events by fold, or return None unless it has classes."""
        outcome, groups = self.data.outcome, self.data.groups
        if outcome is None or outcome.events is None:
            return None
        label, is_event = outcome.events
        membership = self.plan.membership(self.repeat)
        count, hits = len(membership.labels), np.flatnonzero(is_event.take(membership.rows))
        folds = membership.folds[hits].astype(np.intp)
        holders, their_folds = group_fold_pairs(groups.codes.take(membership.rows[hits]), folds, groups.count, count)
        rows, holders_by_fold = (np.bincount(one, minlength=count) for one in (folds, their_folds))
        return Events(label, rows, holders_by_fold, int(np.count_nonzero(np.bincount(holders))))


def row_amounts(numbers: Numbers) -> Floats:
    """Return each row's value, or with exposure its rate times its exposure. A missing value gives NaN."""
    return numbers.values if numbers.exposure is None else numbers.values * numbers.exposure


def rounded(value: float, digits: int) -> float:
    """Round the value to that many significant digits."""
    return float(f"{value:.{digits}g}")


def _large_from(amounts: Floats) -> float | None:
    """Return the rounded 90th percentile of the non-zero absolute amounts, or None if the amounts are not skewed."""
    sizes = np.abs(amounts[amounts != 0])
    if not len(sizes) or len(amounts) < _FEWEST_VALUES:
        return None
    tenth = len(sizes) * 9 // 10
    sizes.partition(tenth)
    many_zeros = len(amounts) - len(sizes) >= MANY_ZEROS * len(amounts)
    if not many_zeros and sizes[tenth:].sum() < _HEAVY_TENTH * sizes.sum():
        return None
    smallest, limit = sizes.min(), rounded(sizes[tenth], 2)
    if smallest < limit * SLACK <= sizes.max():
        return limit
    # Rounding went past every amount, or nine in ten are the smallest, as among counts of claims.
    above_smallest = sizes[tenth:][sizes[tenth:] * SLACK > smallest]
    return rounded(above_smallest.min() if len(above_smallest) else smallest, 13)


def _tally_amounts(data: Dataset, all_amounts: Floats, large_from: float, membership: Membership) -> Amounts:
    count, known = len(membership.labels), ~np.isnan(all_amounts.take(membership.rows))
    rows, folds = membership.rows[known], membership.folds[known].astype(np.intp)
    amounts = all_amounts.take(rows)
    weights = np.ones(len(rows)) if data.exposure is None else data.exposure.take(rows)
    totals, fold_weights = (np.bincount(folds, one, count).astype(np.float64) for one in (amounts, weights))
    largest, its_weight = _furthest_from_zero(amounts, weights, folds, count)
    outliers = _outliers(largest, its_weight, totals, fold_weights, is_group=False)
    if data.groups.is_grouped and (by_group := _sum_groups(data.groups.codes.take(rows), amounts, weights, folds)):
        outliers += _outliers(*_furthest_from_zero(*by_group, count), totals, fold_weights, is_group=True)
    # Where one value is explanation enough, its group is not named as well.
    one_per_fold = {outlier.fold: outlier for outlier in reversed(outliers)}
    return Amounts(
        large_from,
        (bool((amounts < 0).any()), bool((amounts > 0).any())),
        np.bincount(folds, minlength=count),
        np.bincount(folds[amounts != 0], minlength=count),
        np.bincount(folds[np.abs(amounts) >= large_from * SLACK], minlength=count),
        totals,
        largest,
        tuple(
            sorted(one_per_fold.values(), key=lambda outlier: -abs(totals[outlier.fold] / fold_weights[outlier.fold]))
        ),
    )


def _sum_groups(groups: Ints, amounts: Floats, weights: Floats, folds: Ints) -> tuple[Floats, Floats, Ints] | None:
    """Return each group's total, weight and fold, or None if some group lies in two folds."""
    present, their_folds = group_fold_pairs(groups, folds, groups.max(initial=0) + 1, folds.max(initial=0) + 1)
    if (present[1:] == present[:-1]).any():
        return None
    totals, group_weights = (np.bincount(groups, one).astype(np.float64)[present] for one in (amounts, weights))
    return totals, group_weights, their_folds


def _furthest_from_zero(amounts: Floats, weights: Floats, folds: Ints, count: int) -> tuple[Floats, Floats]:
    """Return each fold's amount that is furthest from zero, or NaN if it has none, and that amount's weight."""
    sizes, furthest = np.abs(amounts), np.full(count, -1.0)
    np.maximum.at(furthest, folds, sizes)
    # Where that amount occurs with both signs or with several weights, row order must not decide.
    peaks = np.flatnonzero(sizes == furthest.take(folds))
    largest, its_weight = np.full(count, -np.inf), np.zeros(count)
    np.maximum.at(largest, folds[peaks], amounts[peaks])
    np.maximum.at(its_weight, folds[peaks], weights[peaks])
    return np.where(furthest < 0, np.nan, largest), its_weight


def _outliers(largest: Floats, its_weight: Floats, totals: Floats, weights: Floats, *, is_group: bool) -> list[Outlier]:
    # A mean without the largest amount needs other rows in the fold, and other folds to compare with.
    folds = np.flatnonzero((weights * SLACK > its_weight) & (weights < weights.sum() * SLACK))
    if not len(folds):
        return []
    amount, total, weight = largest[folds], totals[folds], weights[folds]
    mean, without = total / weight, (total - amount) / (weight - its_weight[folds])
    means = totals[weights > 0] / weights[weights > 0]
    of_others = np.median(means) if len(means) > 2 else means.sum() - mean
    excess, explained = np.sign(amount) * (mean - of_others), np.sign(amount) * (mean - without)
    typical = np.nanquantile(np.abs(largest), 0.5, method="lower")
    stands_out = (np.abs(amount) >= _OUTLIER * typical) & (excess > _HIGH_MEAN * np.abs(of_others))
    found = np.flatnonzero(stands_out & (2 * explained >= excess) & (typical > 0))
    return [Outlier(int(folds[i]), rounded(amount[i], 13), is_group, float(without[i])) for i in found]
