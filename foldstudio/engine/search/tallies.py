"""What each group brings to a fold, as a vector of whole numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.base.variables import DISTRIBUTION_WEIGHT, MEAN_WEIGHT, Numbers, Variable
from foldstudio.engine.exact_sums import GRAIN, steady_sum, whole_weights
from foldstudio.engine.problem import Problem

GROUPS, SIZE, FIRST_STRATUM = 0, 1, 2
_WHOLE = 2.0**40
_CUT_SCORE_WEIGHT = DISTRIBUTION_WEIGHT * DISTRIBUTION_WEIGHT / (GRAIN * GRAIN)


@dataclass(frozen=True)
class Ratios:
    """Columns of summed standard scores. Divided by the `base` column, each is a gap that should be 0."""

    scores: slice
    base: int
    # What the square of each such quotient adds to the squared imbalance.
    weight: float


@dataclass(frozen=True, eq=False)
class Columns:
    """The layout of a vector: the number of groups, then the amounts, then the columns that ratios are made of."""

    # For each variable, its number of classes. A number has one stratum, which counts the rows with a value.
    stratum_counts: tuple[int, ...]
    ratios: tuple[Ratios, ...]

    @cached_property
    def amounts(self) -> slice:
        """The columns of which each fold should hold its share: size and strata."""
        return slice(SIZE, FIRST_STRATUM + sum(self.stratum_counts))


class Tallies:
    """Adds up vectors for any sets of groups, and never holds a table of all groups by all strata."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        # Counting from 1 gives excluded rows a bin of their own.
        self._bins = np.add(problem.groups, 1, dtype=np.intp)
        self.sizes = self._group_sizes()
        self._variables = [variable for variable in problem.variables if variable.stratum_count]
        # Every column whose rows are counted by class or band: the variables, and the totals behind their rates.
        totals = [one.totals for one in self._variables if one.totals]
        self._stratum_rows = {one: _rows_by_stratum(one) for one in (*self._variables, *totals)}
        self._cut_scores = {
            one: _cut_scores(rows, one.cut_weights)
            for one, rows in self._stratum_rows.items()
            if isinstance(one, Numbers)
        }
        self._moments = {
            one: self._group_moments(one)
            for one in self._variables
            if isinstance(one, Numbers) and one.stratum_count > 1
        }
        self.columns = self._layout()

    def _layout(self) -> Columns:
        """Describes the columns in the order in which `_joined` puts them."""
        counts = tuple(one.stratum_count if one.is_balanced_by_stratum else 1 for one in self._variables)
        count_columns = {}
        for place, one in enumerate(self._variables):
            if isinstance(one, Numbers):
                count_columns[one] = count_columns[one.totals or one] = FIRST_STRATUM + sum(counts[:place])
        ratios, start = [], FIRST_STRATUM + sum(counts)
        for one, scores in self._cut_scores.items():
            if cuts := scores.shape[1]:
                ratios.append(Ratios(slice(start, start + cuts), count_columns[one], _CUT_SCORE_WEIGHT))
                start += cuts
        for _ in self._moments:
            ratios.append(Ratios(slice(start + 1, start + 2), start, MEAN_WEIGHT * MEAN_WEIGHT))
            start += 2
        return Columns(counts, tuple(ratios))

    @cached_property
    def whole(self) -> Floats:
        """The vector of all the groups together."""
        sums = [np.array([values.sum()]) for values in self._summed]
        strata = {one: rows[None] for one, rows in self._stratum_rows.items()}
        whole: Floats = self._joined(np.array([len(self.sizes)]), sums, strata)[0]
        return whole

    @cached_property
    def signatures(self) -> Floats:
        """About the share of the size and the strata that each group holds; equal only for like groups."""
        signatures: Floats = self.sizes * (_WHOLE / self.sizes.sum())
        for variable, rows in self._stratum_rows.items():
            signatures += self._by_group(_stratum_marks(rows).take(variable.strata))
        return signatures / _WHOLE

    @cached_property
    def pulls(self) -> Floats:
        """How far each group moves the overall means, in standard deviations."""
        pulls = np.zeros(len(self.sizes))
        for base, total in self._moments.values():
            pulls += np.abs(total) / base.sum()
        return pulls

    def vectors(self, sets: Ints, count: int) -> Floats:
        """One vector for each of `count` sets, given each group's set, or -1 for none."""
        groups = _places_in_use(sets)
        used = sets[groups]
        sums = [np.bincount(used, one[groups], count) for one in self._summed]
        strata = self._strata_by_set(sets, count) if self._variables else {}
        return self._joined(np.bincount(used, minlength=count), sums, strata)

    @property
    def _summed(self) -> list[Floats]:
        """The figures that are held for every group: its size, then each number's base and total."""
        return [self.sizes, *(values for moments in self._moments.values() for values in moments)]

    def _joined(self, group_counts: Ints, sums: Sequence[NDArray[Any]], strata: dict[Variable, Ints]) -> Floats:
        """Builds vectors from each set's number of groups, its sums of `_summed` and its rows by class or band."""
        amounts = [strata[one] if one.is_balanced_by_stratum else strata[one].sum(axis=1) for one in self._variables]
        cuts = [_summed_scores(strata[one], scores) for one, scores in self._cut_scores.items()]
        return np.column_stack([group_counts, sums[0], *amounts, *cuts, *sums[1:]]).astype(np.float64, copy=False)

    def _strata_by_set(self, sets: Ints, count: int) -> dict[Variable, Ints]:
        row_sets = np.append(-1, sets).astype(np.int32).take(self._bins)
        rows = _places_in_use(row_sets)
        return {
            one: _cross_counts(row_sets[rows], count, one.strata[rows], one.stratum_count) for one in self._stratum_rows
        }

    def _by_group(self, values: Floats | None) -> Floats:
        return np.bincount(self._bins, values, self._problem.group_count + 1)[1:].astype(np.float64)

    @cached_property
    def _rows(self) -> Floats:
        return self._by_group(None)

    def _group_sizes(self) -> Floats:
        problem = self._problem
        if problem.size_by == "groups":
            return np.ones(problem.group_count)
        if problem.size_by == "weight" and problem.weights is not None:
            weights = np.where(problem.groups >= 0, problem.weights, 0)
            if weights.any():
                return self._by_group(whole_weights(weights))
        return self._rows

    def _group_moments(self, number: Numbers) -> tuple[Floats, Floats]:
        """Each group's base (its rows with a value, or their exposure) and its total of standard scores."""
        if number.exposure is None and number.known.all():
            weights, bases = None, self._rows * GRAIN
        else:
            weights = whole_weights(np.where(number.known, 1.0 if number.exposure is None else number.exposure, 0))
            bases = self._by_group(weights)
        scores = _standard_scores(number.values, weights)
        scores *= GRAIN if weights is None else weights
        return bases, self._by_group(np.rint(scores, out=scores))


def _standard_scores(values: Floats, weights: Floats | None) -> Floats:
    """(value - mean) / standard deviation. A missing value, which must weigh nothing, gets a finite score."""

    def mean(terms: Floats) -> float:
        return steady_sum(terms) / len(terms) if weights is None else steady_sum(terms * weights) / weights.sum()

    # Brought between 0 and 2 first, so that no square overflows.
    reach = max(-np.nanmin(values), np.nanmax(values))
    scores = values / reach
    scores -= np.nanmin(scores)
    np.fmax(scores, 0, out=scores)
    scores -= mean(scores)
    scores /= np.sqrt(mean(scores * scores)) or 1
    return scores


def _cut_scores(band_rows: Ints, cut_weights: Floats) -> Floats:
    """What a row below each cut adds to its vector, then what a row above it adds, in whole grains.

    These are the standard scores of "lies above the cut". Averaged over a fold's rows, they give the fold's share above
    the cut less the overall share p, over sqrt(p(1 - p)). Each is multiplied by the root of its cut's weight.
    """
    shares = 1 - np.cumsum(band_rows)[:-1] / band_rows.sum()
    scales = np.sqrt(cut_weights / (shares * (1 - shares))) * GRAIN
    scores: Floats = np.rint(np.stack([-shares, 1 - shares]) * scales)
    return scores


def _summed_scores(band_rows: Ints, scores: Floats) -> Floats:
    """Each set's total score at each cut, given its rows in each band."""
    up_to = np.cumsum(band_rows, axis=1).astype(np.float64)
    below, rows = up_to[:, :-1], up_to[:, -1:]
    totals: Floats = below * scores[0] + (rows - below) * scores[1]
    return totals


def _rows_by_stratum(variable: Variable) -> Ints:
    return np.bincount(np.add(variable.strata, 1, dtype=np.intp), minlength=variable.stratum_count + 1)[1:]


def _stratum_marks(rows: Ints) -> Floats:
    """What a row of each stratum adds to a signature, with a last 0 for missing rows. Rare strata add more."""
    count = len(rows)
    # Unevenly spaced, so that different mixes of equally common strata seldom add up alike.
    spacing = 1 + np.sqrt((np.arange(count) + np.pi) / count) / 4
    return np.append(np.rint(_WHOLE / count * spacing / np.maximum(rows, 1)), 0)


def _places_in_use(sets: Ints) -> Ints | slice:
    """Where there is a set. A slice spares a copy where that is everywhere."""
    return slice(None) if sets.min() >= 0 else np.flatnonzero(sets >= 0)


def _cross_counts(sets: Ints, set_count: int, strata: Ints, stratum_count: int) -> Ints:
    """The rows of each set in each stratum."""
    width = stratum_count + 1
    cells: Ints = np.multiply(sets, width, dtype=np.intp)
    cells += strata
    cells += 1
    return np.bincount(cells, minlength=set_count * width).reshape(-1, width)[:, 1:]
