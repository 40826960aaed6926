"""What each group brings to a fold, as a vector of whole numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.engine.exact import GRAIN, steady_sum, whole_weights
from foldstudio.engine.problem import Problem

GROUPS, SIZE, FIRST_STRATUM = 0, 1, 2
_WHOLE = 2.0**40


@dataclass(frozen=True, eq=False)
class Columns:
    """A vector holds groups, size, each variable's rows by stratum, and for each number a base and a total.

    A number's total is of its standard scores, and its base is the rows or the exposure that they are over.
    """

    stratum_counts: tuple[int, ...]
    number_count: int
    # How many of the strata are classes that every fold should hold.
    class_count: int

    @cached_property
    def amounts(self) -> slice:
        """The columns of which each fold should hold its share: size and strata."""
        return slice(SIZE, FIRST_STRATUM + sum(self.stratum_counts))

    @cached_property
    def bases(self) -> slice:
        return slice(self.amounts.stop, self.amounts.stop + self.number_count)

    @cached_property
    def totals(self) -> slice:
        return slice(self.bases.stop, self.bases.stop + self.number_count)


class Tallies:
    """Adds up vectors for any sets of groups, and never holds a table of all groups by all strata."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        # Counting from 1 gives excluded rows a bin of their own.
        self._bins = np.add(problem.groups, 1, dtype=np.intp)
        self._variables = [variable for variable in problem.variables if variable.stratum_count]
        self._stratum_rows = [_rows_by_stratum(variable) for variable in self._variables]
        self.sizes = self._group_sizes()
        numbers = [one for one in self._variables if isinstance(one, Numbers) and one.stratum_count > 1]
        moments = [self._moments(number) for number in numbers]
        self._bases = [base for base, _ in moments]
        self._totals = [total for _, total in moments]
        first = problem.variables[0] if problem.variables else None
        self.columns = Columns(
            stratum_counts=tuple(variable.stratum_count for variable in self._variables),
            number_count=len(numbers),
            class_count=first.stratum_count if isinstance(first, Classes) else 0,
        )

    @cached_property
    def whole(self) -> Floats:
        """The vector of all the groups together."""
        moments = [values.sum() for values in self._bases + self._totals]
        return np.concatenate([[len(self.sizes), self.sizes.sum()], *self._stratum_rows, moments])

    @cached_property
    def signatures(self) -> Floats:
        """About the share of the size and the strata that each group holds; equal only for like groups."""
        signatures: Floats = self.sizes * (_WHOLE / self.sizes.sum())
        for variable, rows in zip(self._variables, self._stratum_rows, strict=True):
            signatures += self._by_group(_stratum_marks(rows).take(variable.strata))
        return signatures / _WHOLE

    @cached_property
    def pulls(self) -> Floats:
        """How far each group moves the overall means, in standard deviations."""
        pulls = np.zeros(len(self.sizes))
        for base, total in zip(self._bases, self._totals, strict=True):
            pulls += np.abs(total) / base.sum()
        return pulls

    def vectors(self, sets: Ints, count: int) -> Floats:
        """One vector for each of `count` sets, given each group's set, or -1 for none."""
        groups = _places_in_use(sets)
        used = sets[groups]
        sums = [np.bincount(used, one[groups], count) for one in (self.sizes, *self._bases, *self._totals)]
        strata = self._strata_by_set(sets, count) if self._variables else []
        vectors = np.column_stack([np.bincount(used, minlength=count), sums[0], *strata, *sums[1:]])
        return vectors.astype(np.float64, copy=False)

    def _strata_by_set(self, sets: Ints, count: int) -> list[Ints]:
        row_sets = np.append(-1, sets).astype(np.int32).take(self._bins)
        rows = _places_in_use(row_sets)
        return [_cross_counts(row_sets[rows], count, one.strata[rows], one.stratum_count) for one in self._variables]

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

    def _moments(self, number: Numbers) -> tuple[Floats, Floats]:
        """Each group's base and total."""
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
