"""Decides whether a single column predicts the outcome so well that it probably records it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from foldstudio.audit.leaks.columns.exact_fit import FEWEST_CASES, FEWEST_ROWS, SLIPS, standardised, unexplained
from foldstudio.audit.leaks.columns.out_of_fold import FoldedRows, r_squared, roughness
from foldstudio.audit.leaks.columns.sample import Sample
from foldstudio.audit.leaks.columns.targets import outcome_targets
from foldstudio.base.arrays import Floats, Ints, dense_ranks
from foldstudio.base.outcomes import LeakTarget, Outcome
from foldstudio.base.words import quoted
from foldstudio.table.columns.view import ColumnView

_LEAST_R_SQUARED = 0.9
# Honest measurements of one thing, such as last year's height, often reach that. So an amount needs this, or a line.
_LEAST_FOR_RANKS, _MOST_LEFT_BY_A_LINE = 0.97, 0.04
# A rare class also passes on an R² with both sides weighted equally, if its plain R² is at least this.
_LEAST_FOR_RARE, _RARE_SHARE = 0.5, 0.1
# A column is measured only if the target differs at most this much between rows of neighbouring values.
_MOST_ROUGHNESS = 0.7
_LEAST_ONE_SIDED = 0.4


@dataclass(frozen=True)
class Giveaway:
    """Says what some columns give away, and how."""

    columns: tuple[str, ...]
    # Without these, the rest gives nothing away. There are none if the column may well be an honest one.
    to_leave_out: tuple[str, ...]
    # What a sentence says of the columns, with {} for the target.
    claim: str
    target: LeakTarget


class SingleColumnTest:
    """Holds the sample's rows that have an outcome, dealt into folds, and tests one column after another on them."""

    def __init__(self, sample: Sample, outcome: Outcome) -> None:
        # In random order, so that a file sorted by its outcome does not make equal values look alike.
        self.places = np.random.default_rng(0).permutation(np.flatnonzero(outcome.known[sample.rows]))
        rows, self._weights = sample.rows[self.places], sample.weights[self.places]
        self._groups = sample.groups[self.places]
        self.sample, self.outcome = sample, outcome
        targets = outcome_targets(outcome, rows, self._weights) if len(rows) >= FEWEST_ROWS else []
        self.targets = [target for target in targets if self._has_enough_cases(target)]
        if not self.targets:
            return
        self._amounts = outcome.leak_targets(rows)[0].values
        self._scaled = standardised(np.column_stack([target.values for target in self.targets]))
        self._rows = FoldedRows.dealt(self._groups, self._weights, [target.values for target in self.targets])
        exposure = sample.data.exposure
        self._exposure = None if exposure is None else dense_ranks(exposure[rows])

    def of(self, column: ColumnView) -> Giveaway | None:
        """Return the first thing that a column is sure to give away, or else one that it may."""
        if roughness(column.codes[self.places], self._scaled).min() > _MOST_ROUGHNESS:
            return None
        return max(self._claims(column), key=lambda one: bool(one.to_leave_out), default=None)

    def of_order(self, names: tuple[str, ...], ranks: Ints) -> Giveaway | None:
        """Test an order of the sample's rows, such as that of their IDs."""
        is_promising = roughness(ranks[self.places], self._scaled).min() <= _MOST_ROUGHNESS
        return next(self._judge(names, "", ranks[self.places], False), None) if is_promising else None

    def r_squared(self, column: ColumnView) -> float:
        return max(self._fit(column.codes[self.places], target)[0] for target in self.targets)

    def _claims(self, column: ColumnView) -> Iterator[Giveaway]:
        names, codes, values = (column.name,), column.codes[self.places], column.values[self.places]
        filled, first = codes >= 0, self.targets[0]
        yield from self._judge(names, ", by whether it is blank", 1 * filled)
        if column.kind == "number" and column.count > 2:
            yield from self._judge(names, ", by whether it is zero", np.where(filled, values != 0, -1))
        # A measurement that sets one species apart from the others is ordinary. A label or a blank is not.
        is_measurement = column.is_ordered and column.count > len(self.targets) + 2
        yield from self._judge(names, ", by its values", codes, one_class_counts=not is_measurement)
        # A noisy copy of an amount ranks it poorly if the amount is skewed.
        if column.is_ordered and not first.is_indicator and filled.mean() >= 0.5:
            left = unexplained(self._amounts, values[:, None], self._groups)
            if left < _MOST_LEFT_BY_A_LINE:
                yield _found(names, first, "", f"robust R² {1 - left:.2f} for a straight line")
        # Only one class ever has a cause of death, though not all of its rows do.
        if min(len(np.unique(self._groups[filled])), (~filled).sum()) >= FEWEST_ROWS:
            for target in (one for one in self.targets if one.is_indicator):
                share = np.average(target.values[filled], weights=self._weights[filled])
                if min(share, 1 - share) <= SLIPS / 2 and self._fit(1 * filled, target)[0] >= _LEAST_ONE_SIDED:
                    yield _found(names, target, " wherever it is filled in", "those rows all agree, but for slips")

    def _has_enough_cases(self, target: LeakTarget) -> bool:
        """Say whether a perfect prediction could not be luck: the target varies in many groups, or within some."""
        low = target.values <= np.median(target.values)
        low = target.values < target.values.max() if low.all() else low
        sides = np.unique(self._groups[low]), np.unique(self._groups[~low])
        in_enough_groups = min(map(len, sides)) >= FEWEST_CASES or len(np.intersect1d(*sides)) >= 2
        return bool(in_enough_groups and min(low.sum(), (~low).sum()) >= FEWEST_CASES)

    def _judge(
        self, names: tuple[str, ...], how: str, codes: Ints, one_class_counts: bool = True
    ) -> Iterator[Giveaway]:
        if np.ptp(codes) == 0:
            return
        fits = [(*self._fit(codes, target), target) for target in self.targets]
        if self.targets[0].is_one_of_several and len(fits) > 1:
            spreads = [np.cov(target.values, aweights=self._weights) for target in self.targets]
            if (overall := np.average([fit[0] for fit in fits], weights=spreads)) >= _LEAST_R_SQUARED:
                whole = replace(self.targets[0], words=quoted(self.outcome.name), anonymous=None)
                yield _found(names, whole, how, f"out-of-fold R² {overall:.2f} for all its classes")
        # A flag of claims also ranks their amounts well, but it is the yes or no that it gives away.
        for score, predicted, target in sorted(fits, key=lambda fit: -fit[0]):
            measure = "that yes or no" if target.is_indicator else "its ranks"
            if target.is_total and self._exposure is not None and score >= _LEAST_FOR_RARE:
                left = 1 - max(self._fit(self._exposure, target)[0], 0)
                score, measure = 1 - (1 - score) / max(left, 0.02), f"{measure}, beyond what the exposure explains"
            if _LEAST_FOR_RARE <= score < _LEAST_R_SQUARED:
                score = self._balanced(target, predicted)
                measure += ", with the rare class weighted up to half"
            if score >= _LEAST_R_SQUARED and (one_class_counts or not target.is_one_of_several):
                found = _found(names, target, how, f"out-of-fold R² {score:.2f} for {measure}")
                yield found if target.is_indicator or score >= _LEAST_FOR_RANKS else replace(found, to_leave_out=())

    def _fit(self, codes: Ints, target: LeakTarget) -> tuple[float, Floats]:
        """Return the better R², with its predictions, of taking the values as labels and as points on a scale."""
        values = target.values
        # The window is narrow enough to fit inside a rare class, and too wide to trace a time series.
        cases = min(values.sum(), len(values) - values.sum()) if target.is_indicator else len(values) / 2
        predictions = [self._rows.predict(codes, values, count) for count in (0, max(2, int(cases) // 10))]
        return max(((r_squared(values, one, self._weights), one) for one in predictions), key=lambda fit: fit[0])

    def _balanced(self, target: LeakTarget, predicted: Floats) -> float:
        """Return a rare class's R² as if it were half of the rows, or 0 for any other target."""
        share = np.average(target.values, weights=self._weights)
        if not target.is_indicator or min(share, 1 - share) > _RARE_SHARE:
            return 0.0
        for_it, against_it = predicted.clip(0, 1) / share, (1 - predicted.clip(0, 1)) / (1 - share)
        weights = self._weights / np.where(target.values > 0, share, 1 - share)
        return r_squared(target.values, for_it / (for_it + against_it), weights)


def _found(names: tuple[str, ...], target: LeakTarget, how: str, evidence: str) -> Giveaway:
    return Giveaway(names, names, f"alone predicts {{}} almost perfectly{how} ({evidence})", target)
