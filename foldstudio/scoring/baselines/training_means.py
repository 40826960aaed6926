"""The baselines predict the training rows' mean or class shares, either overall or within the row's own group."""

from collections.abc import Sequence
from typing import TypeVar, assert_never

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, end_to_end
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.scoring.baselines.training_totals import SplitRows, TrainingTotals
from foldstudio.scoring.forecast import ClassForecast, Forecast, NumberForecast

OVERALL_MEAN, GROUP_MEAN, ZERO = "overall-mean", "group-mean", "zero"
T = TypeVar("T", Ints, Floats)


class _Means:
    """This predicts one labelling's validated rows by training means. An unseen group gets the overall mean."""

    def __init__(self, split_rows: SplitRows, groups: Ints | None, weights: Floats | None) -> None:
        self._split_rows, self._groups, self._weights = split_rows, groups, weights
        self._overall = None if groups is None else _Means(split_rows, None, weights)
        self._totals = TrainingTotals(split_rows, groups)
        self._trained_weights = self._totals.totals(weights)

    @property
    def defined(self) -> Bools:
        return self._trained_weights > 0 if self._overall is None else self._overall.defined

    def of(self, values: Floats | Bools) -> Floats:
        totals = self._totals.totals(values if self._weights is None else values * self._weights)
        return self._divided(totals, None if self._overall is None else self._overall.of(values))

    def share_of_own(self, classes: Ints, class_count: int) -> Floats:
        keys = classes if self._groups is None else self._groups * np.int64(class_count) + classes
        unseen = None if self._overall is None else self._overall.share_of_own(classes, class_count)
        return self._divided(TrainingTotals(self._split_rows, keys).totals(None), unseen)

    def summed_squares(self, classes: Ints, class_count: int) -> Floats:
        """Return, for each validated row, the sum over all classes of the squared training share."""
        unseen = None if self._overall is None else self._overall.summed_squares(classes, class_count)
        return self._divided(self._totals.squared_counts(classes, class_count) / self._trained_weights.clip(1), unseen)

    def _divided(self, totals: Floats, unseen: Floats | None) -> Floats:
        """Turn totals into means, with `unseen` where nothing was trained on. It works in place to save memory."""
        is_seen = self._trained_weights > 0
        np.divide(totals, self._trained_weights, out=totals, where=is_seen)
        np.copyto(totals, np.nan if unseen is None else unseen, where=~is_seen)
        return totals


def baseline_forecast(
    split_rows: Sequence[SplitRows],
    outcome: Variable,
    positive: int | None,
    groups: Ints | None = None,
    among: Bools | None = None,
) -> tuple[Forecast, Bools]:
    """Return the training-mean forecast for the validated rows of `split_rows`, and a mask of those that it covers.

    With `groups`, each row gets its own group's mean, and with exposure a mean is a rate. The forecast leaves out the
    rows of a split that has no outcome to train on, and any that are not in the mask `among`.
    """
    means = [(one, _Means(one, _at(groups, one), _at(outcome.exposure, one))) for one in split_rows]
    covered = np.concatenate([mean.defined for _, mean in means])
    covered = covered if among is None else covered & among
    rows = end_to_end([one.of_validated(one.rows) for one in split_rows])

    def joined(parts: list[Floats]) -> Floats:
        whole = end_to_end(parts)
        return whole if covered.all() else whole[covered]

    rows = rows if covered.all() else rows[covered]
    match outcome:
        case Numbers():
            predicted = joined([mean.of(one.at_rows(outcome.values)) for one, mean in means])
            return NumberForecast(outcome.values[rows], predicted), covered
        case Classes():
            codes, count = outcome.codes, len(outcome.labels)
        case _:
            assert_never(outcome)
    classes = [(mean, one.at_rows(codes)) for one, mean in means]

    def probability_of(code: int) -> Floats:
        report_progress("Scoring the baselines")
        return joined([mean.of(own == code) for mean, own in classes])

    def probability_of_actual() -> Floats:
        return joined([mean.share_of_own(own, count) for mean, own in classes])

    def summed_squares() -> Floats:
        return joined([mean.summed_squares(own, count) for mean, own in classes])

    return ClassForecast(codes[rows], count, positive, probability_of, probability_of_actual, summed_squares), covered


def _at(values: T | None, split_rows: SplitRows) -> T | None:
    return None if values is None else split_rows.at_rows(values)
