"""An Evaluation turns one repeat's forecast into scores, and into the influence values that intervals need."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, dense_ranks, end_to_end
from foldstudio.base.cached import cached_method, cached_property
from foldstudio.base.words import FOLD
from foldstudio.scoring.baselines.training_totals import SplitRows
from foldstudio.scoring.estimates import Score
from foldstudio.scoring.forecast import ClassForecast, Forecast, NumberForecast, SurvivalForecast
from foldstudio.scoring.metric import BoundMetric, Metric
from foldstudio.scoring.weighting.units import Unit
from foldstudio.scoring.weighting.weights import ScoredRows, Weighting


def validated_rows(split_rows: Sequence[SplitRows], groups: Ints, exposure: Floats | None) -> ScoredRows:
    """Concatenate the validated rows of several labellings, numbering their splits consecutively."""
    starts = np.cumsum([0, *(one.split_count for one in split_rows)])
    positions = end_to_end([one.of_validated(one.rows) for one in split_rows])
    splits = end_to_end(
        [one.of_validated(one.splits) + int(start) for one, start in zip(split_rows, starts, strict=False)]
    )
    return ScoredRows(
        positions, splits, int(starts[-1]), groups[positions], None if exposure is None else exposure[positions]
    )


@dataclass(frozen=True, eq=False)
class Evaluation:
    """An evaluation applies one metric to one repeat's forecast, and can be scored under any weighting unit."""

    rows: ScoredRows
    forecast: Forecast
    metric: Metric

    @cached_property
    def measure(self) -> BoundMetric:
        with np.errstate(over="ignore"):
            return self.metric.measure(self.forecast)

    @property
    def numbers(self) -> NumberForecast:
        return self.forecast.numbers

    def only(self, rows: Bools | Ints) -> "Evaluation":
        """Return the evaluation of some of the rows, given as a mask or as places."""
        return Evaluation(self.rows.only(rows), self.forecast.only(rows), self.metric)

    def has_weight(self, unit: Unit) -> bool:
        return bool(unit.weigh(self.rows).filled.any())

    def groups_with_events(self, *, both_ways: bool = False) -> int:
        """Count the groups with an outcome other than 0, or with `both_ways`, those without an event if fewer."""
        is_event = self.numbers.actual != 0
        sides = [is_event, ~is_event] if both_ways and self.forecast.has_probabilities else [is_event]
        return min(map(self.rows.count_groups_with, sides))

    @cached_method
    def part_scores(self, weighting: Weighting) -> Floats:
        """Return the score of each part of the weighting, with NaN where it is undefined."""
        if not len(self.rows):
            return np.full(weighting.part_count, np.nan)
        scores = self.measure.scores(weighting)
        return np.where(np.isfinite(scores), scores, np.nan)

    def score(self, unit: Unit) -> Score:
        """Return the mean score of the unit's parts, skipping empty ones, such as a fold with no known outcome."""
        weighting = unit.weigh(self.rows)
        if not weighting.filled.any():
            return Score(None, "There are no rows to score.")
        scores = self.part_scores(weighting)[weighting.filled]
        undefined = int(np.count_nonzero(np.isnan(scores)))
        if not undefined:
            return Score(float(scores.mean()))
        is_at_horizon = isinstance(self.forecast, SurvivalForecast) and self.metric.takes_follow_up
        reason = "too few rows are followed to the horizon" if is_at_horizon else self.metric.undefined_when
        where = "" if weighting.parts is None else f" in {undefined:,} of {FOLD.counted(len(scores))}"
        return Score(None, f"Undefined{where}, because {reason}.")

    @cached_property
    def clipped_positions(self) -> Ints:
        """Return the table rows where the metric clipped the probability of the actual class for being too small."""
        least, forecast = self.metric.clips_at, self.forecast
        if least is None or not isinstance(forecast, ClassForecast) or forecast.if_unseen:
            return self.rows.positions[:0]
        return self.rows.positions[forecast.probability_of_actual() < least]

    @cached_method
    def row_shares(self, unit: Unit) -> Floats:
        """Return each row's weight in the whole score. The weights add up to 1."""
        weighting = unit.weigh(self.rows)
        return weighting.shares / np.count_nonzero(weighting.filled)

    def influence(self, unit: Unit) -> Floats:
        """Return the empirical influence function of the score: each row's first-order contribution to its error."""
        weighting = unit.weigh(self.rows)
        if weighting.parts is None:
            return self.measure.influence(weighting)
        scores = self.part_scores(weighting)
        # Folds differ because their groups do, so each row also answers for its share of its fold's gap.
        between = weighting.shares * weighting.per_row(scores - np.nanmean(scores))
        return (self.measure.influence(weighting) + between) / np.count_nonzero(weighting.filled)


def pooled_levels(repeats: Sequence[Evaluation]) -> Ints:
    """Rank the rows of all repeats together by their predictions as given."""
    if len(repeats) == 1:
        return repeats[0].numbers.ordering.levels
    return dense_ranks(np.concatenate([one.numbers.as_given for one in repeats]))


def mean_score(repeats: Sequence[Score]) -> Score:
    """Average the repeats' scores. The mean is undefined if any one of them is."""
    values = [score.value for score in repeats if score.value is not None]
    return next((score for score in repeats if score.value is None), None) or Score(fmean(values))
