"""Measures how well each column predicts the outcome by itself, for the report and the window alike."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from foldstudio.audit.leaks.columns.out_of_fold import FoldedRows, mid_ranks
from foldstudio.audit.leaks.columns.sample import draw_sample
from foldstudio.base.arrays import Bools, Floats, Ints, dense_ranks
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Classes
from foldstudio.engine.plan import Plan
from foldstudio.models.family import number_family
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.table.columns.roles import Columns
from foldstudio.table.columns.view import ColumnView

# Numbers and dates are cut into each of these counts of bands in turn.
_BANDS = (4, 16, 64, 256)
# A band's or a label's mean is drawn towards the overall mean, as if by each of these counts of further rows.
_PRIOR_ROWS = (0.25, 4, 64, 512)


class Strengths:
    """A column's strength is the share of the overall mean's deviance that it removes, with whole groups held out.

    It is measured on a sample that has no row of the plan's test part. The outcome must have been chosen.
    """

    def __init__(self, columns: Columns, plan: Plan | None) -> None:
        self.sample = sample = draw_sample(_without_test_part(columns, plan))
        data, outcome = sample.data, sample.data.outcome
        assert outcome is not None
        weights = sample.weights * (1.0 if data.exposure is None else data.exposure[sample.rows])
        self._places = np.flatnonzero(outcome.known[sample.rows] & (weights > 0))
        rows = sample.rows[self._places]
        distinct, self._groups = np.unique(sample.groups[self._places], return_inverse=True)
        self._can_hold_out = len(distinct) > 1
        if not self._can_hold_out:
            return
        self._weights = weights[self._places] / weights[self._places].mean()
        self._rows = FoldedRows.dealt(self._groups, self._weights)
        if isinstance(outcome, Classes):
            self._family, self._values = None, outcome.codes[rows].astype(np.float64)
        else:
            exposure = np.ones(len(rows)) if data.exposure is None else data.exposure[rows]
            self._family = number_family(outcome.values[rows], exposure)
            self._values = self._family.fittable(outcome.values[rows], self._weights)
        sums, mass = self._totals(np.zeros(len(rows), np.intp))
        # One more row at the mean of all keeps a class that only one fold has from being impossible.
        overall = 1 / len(outcome.labels) if isinstance(outcome, Classes) else self._values @ self._weights / len(rows)
        self._mean = (sums + overall) / (mass + 1)
        self._baseline = self._losses(self._mean)

    def of(self, name: str) -> float:
        """Return the column's strength, from 0 for nothing or no more than chance gives, up to 1."""
        report_progress("Measuring the predictors")
        if not self._can_hold_out or np.ptp(self._values) == 0:
            return 0.0
        saved = max(self._losses_saved(self.sample.columns[name]), key=np.sum)
        standard_error = np.linalg.norm(np.bincount(self._groups, saved))
        return float(saved.sum() / self._baseline.sum()) if saved.sum() > standard_error else 0.0

    def ranked(self, names: Iterable[str]) -> dict[str, float]:
        """Return these columns with their strengths, strongest first."""
        return dict(sorted(((name, self.of(name)) for name in names), key=lambda pair: -pair[1]))

    def _losses_saved(self, column: ColumnView) -> Iterator[Floats]:
        for levels in self._levels(column):
            sums, mass = self._totals(levels)
            for prior in _PRIOR_ROWS:
                yield self._baseline - self._losses((sums + prior * self._mean) / (mass + prior))

    def _levels(self, column: ColumnView) -> Iterator[Ints]:
        """Yield each way of sorting the rows into levels. Blanks are level 0."""
        codes = column.codes[self._places]
        if column.is_ordered and column.count > _BANDS[0]:
            ranks = mid_ranks(codes.astype(np.float64), self._weights)
            for bands in _BANDS:
                if bands < column.count:
                    yield np.where(codes < 0, 0, 1 + (ranks * bands).astype(np.intp))
        if not column.is_ordered or column.count <= _BANDS[-1]:
            yield codes.astype(np.intp) + 1

    def _totals(self, levels: Ints) -> list[Floats]:
        """Give each row the outcome's sum and the weight of its level in the other folds. Classes sum its own."""
        ones = np.ones(len(levels))
        if self._family is not None:
            return self._rows.totals(levels, [self._values, ones])
        with_class = dense_ranks(self._values * (levels.max() + 1) + levels)
        return self._rows.totals(with_class, [ones]) + self._rows.totals(levels, [ones])

    def _losses(self, predicted: Floats) -> Floats:
        if self._family is None:
            return np.asarray(-self._weights * np.log(predicted))
        return np.asarray(self._weights * self._family.deviances(self._values, predicted[:, None]))


def _without_test_part(columns: Columns, plan: Plan | None) -> Columns:
    if plan is None or (test := plan_of_test_part(plan)) is None:
        return columns
    return on_rows(columns, ~np.logical_or.reduce([one.codes == one.validated[0] for one in test.labellings]))


def on_rows(columns: Columns, kept: Bools) -> Columns:
    """Return the same columns with all other rows excluded."""
    data = columns.data
    groups = replace(data.groups, codes=np.where(kept, data.groups.codes, -1))
    return replace(columns, data=replace(data, groups=groups, outcome=data.outcome and data.outcome.only(kept)))
