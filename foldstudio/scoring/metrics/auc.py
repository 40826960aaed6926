"""The area under the ROC curve is a weighted Mann-Whitney statistic.

With three or more classes it is the mean of the one-vs-rest areas.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.weighting.ranks import levels_of, levels_within_parts
from foldstudio.scoring.weighting.weights import Weighting


@dataclass(frozen=True, eq=False)
class _Ranking:
    """This ranks the rows by their probability of one class, to compare that class with the rest."""

    is_class: Bools
    # Equal for tied rows of one part, and rising with the part and then with the probability.
    levels: Ints
    weighting: Weighting

    def _share_below(self, side: Bools) -> Floats:
        """Return, for each row, the weighted share of its part's `side` rows that rank below it. Ties count half."""
        at_level = np.bincount(self.levels, self.weighting.row_weights * side)
        in_part = self.weighting.totals(side.astype(float))
        in_earlier_parts = self.weighting.per_row(np.cumsum(in_part) - in_part)
        below = (np.cumsum(at_level) - at_level / 2)[self.levels] - in_earlier_parts
        return below / self.weighting.per_row(np.where(in_part > 0, in_part, np.nan))

    def areas(self) -> Floats:
        beaten = self.weighting.totals(self._share_below(~self.is_class) * self.is_class)
        with np.errstate(invalid="ignore"):
            return (beaten / self.weighting.totals(self.is_class.astype(float))).clip(0, 1)

    def influence(self) -> Floats:
        """Return the AUC's influence function, from each row's placement value as in DeLong's method."""
        weighting, is_class = self.weighting, self.is_class
        in_order = np.where(is_class, self._share_below(~is_class), 1 - self._share_below(is_class))
        class_share = weighting.per_row(weighting.means(is_class.astype(float)))
        side_share = np.where(is_class, class_share, 1 - class_share)
        return weighting.shares / side_share * (in_order - weighting.per_row(self.areas()))


@dataclass(frozen=True, eq=False)
class _Area:
    forecast: ClassForecast
    losses: None = None

    @cached_property
    def _first_levels(self) -> Ints:
        """Return the ranks by the first scored class, which are kept because two classes need no others."""
        return levels_of(self.forecast.probability_of(self.forecast.scored_classes[0]))

    def _rankings(self, weighting: Weighting) -> Iterator[_Ranking]:
        for place, code in enumerate(self.forecast.scored_classes):
            levels = levels_of(self.forecast.probability_of(code)) if place else self._first_levels
            yield _Ranking(self.forecast.actual == code, levels_within_parts(levels, weighting), weighting)

    def scores(self, weighting: Weighting) -> Floats:
        areas = (ranking.areas() for ranking in self._rankings(weighting))
        return sum(areas, np.zeros(1)) / len(self.forecast.scored_classes)

    def influence(self, weighting: Weighting) -> Floats:
        influences = (ranking.influence() for ranking in self._rankings(weighting))
        return sum(influences, np.zeros(1)) / len(self.forecast.scored_classes)


METRIC = Metric(
    "auc",
    "area under the ROC curve",
    "class",
    "The chance that a row of a class is ranked above a row of another; 0.5 is guessing. Higher is better.",
    _Area,
    higher_is_better=True,
    chance=0.5,
    is_share=True,
    undefined_when="the rows scored do not hold every class",
)
