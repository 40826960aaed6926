"""Summarises each group as a vector of integers that add up: its size, its class counts and its standard scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldstudio.base.arrays import Floats, Ints, count_codes, cross_counts, look_up
from foldstudio.base.cached import cached_property
from foldstudio.base.variables import DISTRIBUTION_WEIGHT, MEAN_WEIGHT, Numbers, Variable
from foldstudio.engine.problem import Problem
from foldstudio.engine.reproducible import FIXED_POINT, integer_weights, reproducible_sum

GROUPS, SIZE, FIRST_STRATUM = 0, 1, 2
_SIGNATURE_SCALE = 2.0**40
_CUT_SCORE_WEIGHT = DISTRIBUTION_WEIGHT * DISTRIBUTION_WEIGHT / (FIXED_POINT * FIXED_POINT)


@dataclass(frozen=True)
class Ratios:
    """Locates columns of summed standard scores. Each, divided by the `base` column, is a gap that should be 0."""

    scores: slice
    base: int
    # What the square of each such quotient adds to the squared imbalance.
    weight: float


@dataclass(frozen=True, eq=False)
class VectorLayout:
    """Describes a vector's columns: the number of groups, then the amounts, then the columns that form ratios."""

    # For each variable, its number of classes. A number has one stratum, which counts the rows with a value.
    stratum_counts: tuple[int, ...]
    ratios: tuple[Ratios, ...]

    @cached_property
    def amounts(self) -> slice:
        """Return the columns of which each part should hold its share, namely the size and the strata."""
        return slice(SIZE, FIRST_STRATUM + sum(self.stratum_counts))


class Tallies:
    """Computes the vector of any set of groups on demand, without holding a table of all groups by all strata."""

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

    def _layout(self) -> VectorLayout:
        """Describe the vectors' columns in the order in which `_joined` puts them."""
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
        return VectorLayout(counts, tuple(ratios))

    @cached_property
    def overall(self) -> Floats:
        """Return the vector of all the groups together."""
        sums = [np.array([values.sum()]) for values in self._summed]
        strata = {one: rows[None] for one, rows in self._stratum_rows.items()}
        overall: Floats = self._joined(np.array([len(self.sizes)]), sums, strata)[0]
        return overall

    @cached_property
    def signatures(self) -> Floats:
        """Return a sort key for each group, which is roughly its share of the size plus its share of the strata.

        Groups with the same contents have equal keys, and other groups seldom do.
        """
        signatures: Floats = self.sizes * (_SIGNATURE_SCALE / self.sizes.sum())
        for variable, rows in self._stratum_rows.items():
            signatures += self._by_group(look_up(_signature_terms(rows), variable.strata, missing=0))
        return signatures / _SIGNATURE_SCALE

    @cached_property
    def influences(self) -> Floats:
        """Return how far each group moves the overall means of the numbers, in standard deviations."""
        influences = np.zeros(len(self.sizes))
        for base, total in self._moments.values():
            influences += np.abs(total) / base.sum()
        return influences

    def vectors(self, sets: Ints, count: int) -> Floats:
        """Return the total vector of each of `count` sets of groups. `sets` gives each group's set, or -1 for none."""
        groups = _places_in_use(sets)
        used = sets[groups]
        sums = [np.bincount(used, one[groups], count) for one in self._summed]
        strata = self._strata_by_set(sets, count) if self._variables else {}
        return self._joined(np.bincount(used, minlength=count), sums, strata)

    @property
    def _summed(self) -> list[Floats]:
        """List the arrays that have one value for each group: its size, then each number's base and total."""
        return [self.sizes, *(values for moments in self._moments.values() for values in moments)]

    def _joined(self, group_counts: Ints, sums: Sequence[NDArray[Any]], strata: dict[Variable, Ints]) -> Floats:
        """Build vectors from each set's number of groups, its sums of `_summed` and its rows by class or band."""
        amounts = [strata[one] if one.is_balanced_by_stratum else strata[one].sum(axis=1) for one in self._variables]
        cuts = [_summed_scores(strata[one], scores) for one, scores in self._cut_scores.items()]
        return np.column_stack([group_counts, sums[0], *amounts, *cuts, *sums[1:]]).astype(np.float64, copy=False)

    def _strata_by_set(self, sets: Ints, count: int) -> dict[Variable, Ints]:
        row_sets = look_up(sets.astype(np.int32), self._problem.groups, missing=-1)
        rows = _places_in_use(row_sets)
        return {
            one: cross_counts(row_sets[rows], count, one.strata[rows], one.stratum_count) for one in self._stratum_rows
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
                return self._by_group(integer_weights(weights))
        return self._rows

    def _group_moments(self, number: Numbers) -> tuple[Floats, Floats]:
        """Return each group's base (its rows with a value, or their exposure) and its sum of standard scores."""
        if number.exposure is None and number.known.all():
            weights, bases = None, self._rows * FIXED_POINT
        else:
            weights = integer_weights(np.where(number.known, 1.0 if number.exposure is None else number.exposure, 0))
            bases = self._by_group(weights)
        scores = _standard_scores(number.values, weights)
        scores *= FIXED_POINT if weights is None else weights
        return bases, self._by_group(np.rint(scores, out=scores))


def _standard_scores(values: Floats, weights: Floats | None) -> Floats:
    """Return (value - mean) / standard deviation. A missing value must have weight 0, and gets a finite score."""

    def mean(terms: Floats) -> float:
        return (
            reproducible_sum(terms) / len(terms)
            if weights is None
            else reproducible_sum(terms * weights) / weights.sum()
        )

    # Brought between 0 and 2 first, so that no square overflows.
    reach = max(-np.nanmin(values), np.nanmax(values))
    scores = values / reach
    scores -= np.nanmin(scores)
    np.fmax(scores, 0, out=scores)
    scores -= mean(scores)
    scores /= np.sqrt(mean(scores * scores)) or 1
    return scores


def _cut_scores(band_rows: Ints, cut_weights: Floats) -> Floats:
    """Return the fixed-point score of a row below each cut (first row) and of a row above it (second row).

    These are the standard scores of "lies above the cut". Averaged over a fold's rows, they give the fold's share above
    the cut less the overall share p, over sqrt(p(1 - p)), as in the Anderson-Darling statistic. Each is multiplied by
    the root of its cut's weight.
    """
    shares = 1 - np.cumsum(band_rows)[:-1] / band_rows.sum()
    scales = np.sqrt(cut_weights / (shares * (1 - shares))) * FIXED_POINT
    scores: Floats = np.rint(np.stack([-shares, 1 - shares]) * scales)
    return scores


def _summed_scores(band_rows: Ints, scores: Floats) -> Floats:
    """Return each set's total score at each cut, given its number of rows in each band."""
    up_to = np.cumsum(band_rows, axis=1)
    below, rows = up_to[:, :-1], up_to[:, -1:]
    totals: Floats = below * (scores[0] - scores[1])
    totals += rows * scores[1]
    return totals


def _rows_by_stratum(variable: Variable) -> Ints:
    return count_codes(variable.strata, variable.stratum_count)


def _signature_terms(rows: Ints) -> Floats:
    """Return what one row of each stratum adds to its group's signature. Rows of rare strata add more."""
    count = len(rows)
    # Unevenly spaced, so that different mixes of equally common strata seldom add up alike.
    spacing = 1 + np.sqrt((np.arange(count) + np.pi) / count) / 4
    terms: Floats = np.rint(_SIGNATURE_SCALE / count * spacing / np.maximum(rows, 1))
    return terms


def _places_in_use(sets: Ints) -> Ints | slice:
    """Return an index of the entries that are not -1. If that is all of them it is a slice, which avoids a copy."""
    return slice(None) if sets.min() >= 0 else np.flatnonzero(sets >= 0)
