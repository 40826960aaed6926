"""This module predicts the training rows' mean, median or class shares, overall or within the row's own group."""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, end_to_end
from foldstudio.base.outcomes import ClassOutcome, NumberOutcome, Outcome, SurvivalOutcome
from foldstudio.base.progress import report_progress
from foldstudio.scoring.baselines.training_totals import SplitRows, TrainingTotals
from foldstudio.scoring.forecast import ClassForecast, Forecast, NumberForecast, SurvivalForecast


class Means:
    """This predicts one labelling's validated rows by training means, within each of the `groups` if there are any.

    An unseen group gets the `overall` mean. So does that share of each prediction which `credibility` leaves over.
    """

    def __init__(
        self,
        split_rows: SplitRows,
        groups: Ints | None,
        weights: Floats | None,
        overall: "Means | None" = None,
        credibility: Floats | float | None = None,
    ) -> None:
        self.split_rows, self.overall, self.credibility = split_rows, overall, credibility
        self._groups, self._weights = groups, weights
        self._totals = TrainingTotals(split_rows, groups)
        self._trained_weights = self._totals.totals(weights)

    @property
    def defined(self) -> Bools:
        return self._trained_weights > 0 if self.overall is None else self.overall.defined

    def of(self, values: Floats | Bools) -> Floats:
        totals = self._totals.totals(values if self._weights is None else values * self._weights)
        return self._divided(totals, self.overall.of(values) if self.overall else None)

    def risks(self, outcome: SurvivalOutcome) -> Floats:
        """Give each split its training rows' Kaplan-Meier risk, moved by how a row's own group differs from them."""
        rows, risks = self.split_rows, np.full(self.split_rows.split_count, np.nan)

        def training(split: int) -> tuple[Bools, SurvivalOutcome]:
            is_held = rows.splits == split
            trains = ~is_held if rows.trains is None else ~is_held & rows.trains
            return trains, outcome.known_before(rows.rows[trains], rows.rows[is_held])

        if self.overall:
            events = rows.at_rows((training(0)[1] if rows.split_count == 1 else outcome).values)
            return (self.overall.risks(outcome) + self.of(events) - self.overall.of(events)).clip(0, 1)
        for split in range(rows.split_count):
            report_progress("Scoring the baselines")
            trains, known = training(split)
            weights = None if self._weights is None else self._weights[trains]
            own = replace(known.rows.only(rows.rows[trains]), weights=weights)
            risks[split] = own.risk_by(outcome.horizon) if trains.any() else np.nan
        return risks[rows.of_validated(rows.splits)]

    def share_of_own(self, classes: Ints, class_count: int) -> Floats:
        keys = classes if self._groups is None else self._groups * np.int64(class_count) + classes
        unseen = self.overall.share_of_own(classes, class_count) if self.overall else None
        return self._divided(TrainingTotals(self.split_rows, keys).totals(self._weights), unseen)

    def summed_squares(self, classes: Ints, class_count: int) -> Floats:
        """Return, for each validated row, the sum over all classes of the squared training share."""
        unseen = self.overall.summed_squares(classes, class_count) if self.overall else None
        squares = self._totals.squared_counts(classes, class_count, self._weights)
        return self._divided(self._divided(squares, None), unseen)

    def _divided(self, totals: Floats, overall: Floats | None) -> Floats:
        """Turn totals into means, with `overall` where nothing was trained on. It works in place to save memory."""
        is_seen = self._trained_weights > 0
        np.divide(totals, self._trained_weights, out=totals, where=is_seen)
        np.copyto(totals, np.nan if overall is None else overall, where=~is_seen)
        if self.credibility is None:
            return totals
        return self.credibility * totals + (1 - self.credibility) * (0 if overall is None else overall)


class Medians(Means):
    """This predicts by weighted training medians instead."""

    def of(self, values: Floats | Bools) -> Floats:
        medians = self._totals.medians(np.asarray(values, dtype=float), self._weights)
        return np.where(self._trained_weights > 0, medians, self.overall.of(values) if self.overall else np.nan)


def baseline_forecast(fitted: Sequence[Means], outcome: Outcome, among: Bools | None = None) -> tuple[Forecast, Bools]:
    """Return the forecast for the validated rows of some labellings, and a mask of those that it covers.

    It leaves out the rows of a split that has nothing to train on, and any that are not in the mask `among`.
    """
    means = [(mean.split_rows, mean) for mean in fitted]
    covered = np.concatenate([mean.defined for mean in fitted])
    covered = covered if among is None else covered & among
    rows = end_to_end([one.of_validated(one.rows) for one, _ in means])

    def joined(parts: list[Floats]) -> Floats:
        whole = end_to_end(parts)
        return whole if covered.all() else whole[covered]

    rows = rows if covered.all() else rows[covered]
    match outcome:
        case NumberOutcome():
            predicted = joined([mean.of(one.at_rows(outcome.values)) for one, mean in means])
            return NumberForecast(outcome.values[rows], predicted), covered
        case SurvivalOutcome():
            risks = joined([mean.risks(outcome) for mean in fitted])
            return SurvivalForecast(outcome.rows.only(rows), risks, outcome.horizon), covered
        case ClassOutcome():
            codes, count, positive = outcome.codes, len(outcome.labels), outcome.positive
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

    # One row's worth. With no chance at all, a single stray class would let any model beat the baseline.
    is_shrunk = fitted[0].credibility is not None
    if_unseen = 1 / (2 + min(len(one.rows) for one, _ in means)) if is_shrunk or not fitted[0].overall else 0.0
    readers = (probability_of, probability_of_actual, None if is_shrunk else summed_squares)
    return ClassForecast(codes[rows], count, positive, *readers, if_unseen), covered
