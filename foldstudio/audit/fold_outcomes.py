"""What each fold holds of the outcome beyond its mean: a skewed number's large values, or a class's events."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldstudio.audit.incidence import distinct_pairs
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.variables import Classes, Numbers
from foldstudio.engine.plan import Membership, Plan
from foldstudio.table.dataset import Dataset

# A number is skewed if this share of it is zero, or if its largest tenth makes up this share of its total.
MANY_ZEROS = 0.2
_HEAVY_TENTH = 0.3
# A giant value is this many times the largest value of a typical other fold.
_GIANT = 2
# A fold's mean stands out from this far beyond that of the other folds, as a share of theirs.
_HIGH_MEAN = 0.1
# A rate times its exposure can miss the total that it came from in the last digits.
SLACK = 1 - 1e-12


@dataclass(frozen=True)
class GiantValue:
    """One value that explains at least half of why its fold's mean lies beyond that of the other folds."""

    fold: int
    value: float
    mean_without: float


@dataclass(frozen=True, eq=False)
class Amounts:
    """A skewed number in each fold. With exposure the amounts are each row's total, not its rate."""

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
    # Of the folds that have one, that with the furthest mean first.
    giants: tuple[GiantValue, ...]


@dataclass(frozen=True, eq=False)
class Events:
    """The rows and the groups in each fold that have the positive class, or the rarest of many classes."""

    label: str
    rows: Ints
    groups: Ints
    # Over all folds, counting a group once even if it lies in several.
    all_groups: int


@dataclass(frozen=True, eq=False)
class FoldOutcomes:
    """The outcome in one repeat's folds. Each figure is worked out when first asked for."""

    plan: Plan
    repeat: int
    data: Dataset

    @cached_property
    def amounts(self) -> Amounts | None:
        """None unless the outcome is a skewed number."""
        outcome = self.data.outcome
        if not isinstance(outcome, Numbers):
            return None
        amounts = row_amounts(outcome)
        large_from = _large_from(amounts[outcome.known])
        if large_from is None:
            return None
        return _tally_amounts(outcome, amounts, large_from, self.plan.membership(self.repeat))

    @cached_property
    def events(self) -> Events | None:
        """None unless the outcome has classes."""
        outcome, groups = self.data.outcome, self.data.groups
        if not isinstance(outcome, Classes):
            return None
        event = self.data.positive
        if event is None:
            event = int(np.bincount(outcome.codes + 1)[1:].argmin())
        membership = self.plan.membership(self.repeat)
        count, hits = len(membership.labels), np.flatnonzero(outcome.codes.take(membership.rows) == event)
        folds = membership.folds[hits].astype(np.intp)
        holders, their_folds = distinct_pairs(groups.codes.take(membership.rows[hits]), folds, groups.count, count)
        rows, holders_by_fold = (np.bincount(one, minlength=count) for one in (folds, their_folds))
        return Events(outcome.labels[event], rows, holders_by_fold, int(np.count_nonzero(np.bincount(holders))))


def row_amounts(numbers: Numbers) -> Floats:
    """Each row's value, or with exposure its rate times its exposure. It is NaN where the value is missing."""
    return numbers.values if numbers.exposure is None else numbers.values * numbers.exposure


def rounded(value: float, digits: int) -> float:
    """The value to that many significant digits."""
    return float(f"{value:.{digits}g}")


def _large_from(amounts: Floats) -> float | None:
    """The 90th percentile of the non-zero amounts' distances from zero, rounded. None if they are not skewed."""
    sizes = np.abs(amounts[amounts != 0])
    if not len(sizes):
        return None
    tenth = len(sizes) * 9 // 10
    sizes.partition(tenth)
    many_zeros = len(amounts) - len(sizes) >= MANY_ZEROS * len(amounts)
    if not many_zeros and (len(sizes) < 10 or sizes[tenth:].sum() < _HEAVY_TENTH * sizes.sum()):
        return None
    smallest, limit = sizes.min(), rounded(sizes[tenth], 2)
    if smallest < limit * SLACK <= sizes.max():
        return limit
    # Rounding went past every amount, or nine in ten are the smallest, as among counts of claims.
    above_smallest = sizes[tenth:][sizes[tenth:] * SLACK > smallest]
    return rounded(above_smallest.min() if len(above_smallest) else smallest, 13)


def _tally_amounts(outcome: Numbers, all_amounts: Floats, large_from: float, membership: Membership) -> Amounts:
    count, known = len(membership.labels), outcome.known.take(membership.rows)
    rows, folds = membership.rows[known], membership.folds[known].astype(np.intp)
    known_rows = np.bincount(folds, minlength=count)
    weights = known_rows if outcome.exposure is None else np.bincount(folds, outcome.exposure.take(rows), count)
    amounts = all_amounts.take(rows)
    nonzero = np.flatnonzero(amounts != 0)
    rows, folds, amounts = rows[nonzero], folds[nonzero], amounts[nonzero]
    sizes, furthest = np.abs(amounts), np.zeros(count)
    np.maximum.at(furthest, folds, sizes)
    # Where a fold's largest amount occurs with both signs or with several exposures, row order must not decide.
    peaks = np.flatnonzero(sizes == furthest.take(folds))
    peak_weights = np.ones(len(peaks)) if outcome.exposure is None else outcome.exposure.take(rows[peaks])
    largest, its_weight = np.where(known_rows > 0, -furthest, np.nan) + 0.0, np.zeros(count)
    np.maximum.at(largest, folds[peaks], amounts[peaks])
    np.maximum.at(its_weight, folds[peaks], peak_weights)
    totals = np.bincount(folds, amounts, count).astype(np.float64)
    return Amounts(
        large_from,
        (bool((amounts < 0).any()), bool((amounts > 0).any())),
        known_rows,
        np.bincount(folds, minlength=count),
        np.bincount(folds[sizes >= large_from * SLACK], minlength=count),
        totals,
        largest,
        _giants(largest, its_weight, totals, weights.astype(np.float64)),
    )


def _giants(largest: Floats, its_weight: Floats, totals: Floats, weights: Floats) -> tuple[GiantValue, ...]:
    # A mean without the largest value needs other rows in the fold, and other folds to compare with.
    folds = np.flatnonzero((weights * SLACK > its_weight) & (weights < weights.sum() * SLACK))
    if not len(folds):
        return ()
    value, total, weight = largest[folds], totals[folds], weights[folds]
    mean, without = total / weight, (total - value) / (weight - its_weight[folds])
    of_others = (totals.sum() - total) / (weights.sum() - weight)
    excess, explained = np.sign(value) * (mean - of_others), np.sign(value) * (mean - without)
    typical = np.nanquantile(np.abs(largest), 0.5, method="lower")
    is_giant = (
        (np.abs(value) >= _GIANT * typical) & (excess > _HIGH_MEAN * np.abs(of_others)) & (2 * explained >= excess)
    )
    found = np.flatnonzero(is_giant & (typical > 0))
    found = found[np.argsort(-excess[found], kind="stable")]
    return tuple(GiantValue(int(folds[i]), rounded(value[i], 14), float(without[i])) for i in found)
