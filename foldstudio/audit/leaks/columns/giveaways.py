"""Decides whether a single column predicts the outcome so well that it probably records it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldstudio.audit.leaks.columns.ordered import OrderedColumn
from foldstudio.audit.leaks.columns.out_of_fold import FOLDS, FoldedRows, r_squared
from foldstudio.audit.leaks.columns.sample import Sample
from foldstudio.audit.leaks.columns.targets import Target, outcome_targets
from foldstudio.base.arrays import Bools, Floats, Ints, look_up
from foldstudio.base.variables import Variable
from foldstudio.base.words import quoted

_LEAST_R_SQUARED = 0.9
# A rare class also passes on an R² with both sides weighted equally, if its plain R² is at least this.
_LEAST_FOR_RARE, _RARE_SHARE = 0.5, 0.1
_FEWEST_ROWS, _FEWEST_CASES = 20, 5
# A column is measured only if the target in rows of neighbouring values is at least this much alike.
_LEAST_AUTOCORRELATION = 0.3
_LEAST_ONE_SIDED, _MOST_EXCEPTIONS = 0.4, 0.01
_BY_VALUES = "by its values"


@dataclass(frozen=True)
class Giveaway:
    """Says what a column predicts, by which of its readings, and how well."""

    words: str
    anonymous: str
    how: str
    r_squared: float
    # Whether the R² weighs a rare class and the other rows equally.
    is_balanced: bool = False
    # Whether the column settles the outcome only in the rows where it is filled in.
    is_one_sided: bool = False


class GiveawayTest:
    """Holds the sample's rows that have an outcome, dealt into folds, and tests one column after another on them."""

    def __init__(self, sample: Sample, outcome: Variable) -> None:
        # In random order, so that a file sorted by its outcome does not make equal values look alike.
        self._places = np.random.default_rng(0).permutation(np.flatnonzero(outcome.known[sample.rows]))
        rows, self._weights = sample.rows[self._places], sample.weights[self._places]
        self._groups = sample.groups[self._places]
        self._outcome = quoted(outcome.name)
        targets = outcome_targets(outcome, rows, self._weights) if len(rows) >= _FEWEST_ROWS else []
        self.targets = [target for target in targets if self._has_enough_cases(target)]
        if not self.targets:
            return
        self._stacked = np.array([target.values for target in self.targets], np.float32).T.copy()
        self._spreads = self._stacked.var(axis=0) * len(rows)
        self._rows = FoldedRows(self._deal(), self._weights)
        exposure = sample.data.exposure
        self._exposure = None if exposure is None else np.unique(exposure[rows], return_inverse=True)[1]

    def of(self, column: OrderedColumn) -> Giveaway | None:
        """Test a column by whether it is blank, by whether it is zero, and by its values, in that order."""
        codes = column.codes[self._places]
        if not self._is_promising(codes):
            return None
        for how, reading in _readings(column, codes):
            # A measurement that sets one species apart from the others is ordinary. A label or a blank is not.
            is_measurement = how == _BY_VALUES and column.kind != "text" and column.count > len(self.targets) + 2
            if found := self._judge(how, reading, one_class_counts=not is_measurement):
                return found
        return self._one_sided(codes >= 0)

    def _one_sided(self, is_filled: Bools) -> Giveaway | None:
        """Test for a column such as a cause of death, which only one class ever has, though not all of its rows."""
        if min(len(np.unique(self._groups[is_filled])), int(np.count_nonzero(~is_filled))) < _FEWEST_ROWS:
            return None
        for target in self.targets:
            if target.is_indicator and not target.is_one_of_several:
                share = np.average(target.values[is_filled], weights=self._weights[is_filled])
                score = self._fit(is_filled.astype(np.int32), target)[0]
                if min(share, 1 - share) <= _MOST_EXCEPTIONS and score >= _LEAST_ONE_SIDED:
                    return Giveaway(target.words, target.words, "", score, is_one_sided=True)
        return None

    def of_order(self, ranks: Ints) -> Giveaway | None:
        """Test an order of the sample's rows, such as that of their IDs."""
        codes = ranks[self._places]
        return self._judge("", codes, one_class_counts=False) if self._is_promising(codes) else None

    def _has_enough_cases(self, target: Target) -> bool:
        """Say whether a perfect prediction could not be luck: the target varies in many groups, or within some."""
        low = target.values <= np.median(target.values)
        low = target.values < target.values.max() if low.all() else low
        sides = np.unique(self._groups[low]), np.unique(self._groups[~low])
        in_enough_groups = min(map(len, sides)) >= _FEWEST_CASES or len(np.intersect1d(*sides)) >= 2
        return bool(in_enough_groups and min(low.sum(), (~low).sum()) >= _FEWEST_CASES)

    def _deal(self) -> Ints:
        """Deal the groups into folds in the order of their outcomes, which spreads the rare ones evenly."""
        groups = np.unique(self._groups, return_inverse=True)[1]
        totals = [np.bincount(groups, target.values) / np.bincount(groups) for target in self.targets]
        order = np.lexsort([np.random.default_rng(0).random(len(totals[0])), *totals])
        folds: Ints = (np.argsort(order) % FOLDS)[groups]
        return folds

    def _is_promising(self, codes: Ints) -> bool:
        """Screen a column by von Neumann's ratio of successive differences, which takes one sort."""
        steps = np.diff(self._stacked[np.argsort(codes.astype(np.uint16), kind="stable")], axis=0)
        return bool((np.einsum("ij,ij->j", steps, steps) <= 2 * (1 - _LEAST_AUTOCORRELATION) * self._spreads).any())

    def _judge(self, how: str, codes: Ints, one_class_counts: bool) -> Giveaway | None:
        fits = [self._fit(codes, target) for target in self.targets]
        scores = np.array([score for score, _ in fits])
        if self.targets[0].is_one_of_several:
            spreads = [np.cov(target.values, aweights=self._weights) for target in self.targets]
            if len(scores) > 1 and (overall := float(np.average(scores, weights=spreads))) >= _LEAST_R_SQUARED:
                return Giveaway(self._outcome, self._outcome, how, overall)
            if not one_class_counts:
                return None
        for target, (score, predicted) in zip(self.targets, fits, strict=True):
            if target.is_total and self._exposure is not None and score >= _LEAST_FOR_RARE:
                # What counts is the share of the error, left by the exposure alone, that the column removes.
                left = 1 - max(self._fit(self._exposure, target)[0], 0)
                score = 1 - (1 - score) / max(left, 0.02)
            named = (target.words, target.anonymous or target.words, how)
            if score >= _LEAST_R_SQUARED:
                return Giveaway(*named, score)
            if score >= _LEAST_FOR_RARE and (balanced := self._balanced(target, predicted)) >= _LEAST_R_SQUARED:
                return Giveaway(*named, balanced, is_balanced=True)
        return None

    def _fit(self, codes: Ints, target: Target) -> tuple[float, Floats]:
        """Return the better R², with its predictions, of taking the values as labels and as points on a scale."""
        values = target.values
        # The window is narrow enough to fit inside a rare class, and too wide to trace a time series.
        cases = min(values.sum(), len(values) - values.sum()) if target.is_indicator else len(values) / 2
        predictions = [self._rows.predict(codes, values, count) for count in (0, max(2, int(cases) // 10))]
        return max(((r_squared(values, one, self._weights), one) for one in predictions), key=lambda fit: fit[0])

    def _balanced(self, target: Target, predicted: Floats) -> float:
        """Return a rare class's R² as if it were half of the rows, or 0 for any other target."""
        share = np.average(target.values, weights=self._weights)
        if not target.is_indicator or min(share, 1 - share) > _RARE_SHARE:
            return 0.0
        for_it, against_it = predicted.clip(0, 1) / share, (1 - predicted.clip(0, 1)) / (1 - share)
        weights = self._weights / np.where(target.values > 0, share, 1 - share)
        return r_squared(target.values, for_it / (for_it + against_it), weights)


def _readings(column: OrderedColumn, codes: Ints) -> Iterator[tuple[str, Ints]]:
    if codes.min() < 0:
        yield "by whether it is blank", (codes >= 0).astype(np.int32)
    if column.numbers is not None and column.count > 2 and (column.numbers == 0).any():
        yield "by whether it is zero", look_up((column.numbers != 0).astype(np.int32), codes, missing=-1)
    yield _BY_VALUES, codes
