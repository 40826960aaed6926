"""The normalised Gini index is the area over the ordered Lorenz curve, as a share of that of a perfect ordering.

Each area is a U-statistic: the mean, over pairs of rows, of the gap in their outcomes, signed by the order in which
they are ranked. Tied rows add nothing. For two classes the index is 2 AUC - 1.
"""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.cached import cached_property
from foldstudio.scoring.forecast import Forecast, as_numbers
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.weighting.ranks import balance_below, levels_of, levels_within_parts
from foldstudio.scoring.weighting.weights import Weighting


@dataclass(frozen=True, eq=False)
class _Gini:
    actual: Floats
    predicted: Floats
    losses: None = None

    @cached_property
    def _orderings(self) -> tuple[Ints, Ints]:
        """Return the rows' ranks by the prediction, and by the outcome itself, which is the perfect ordering."""
        return levels_of(self.predicted), levels_of(self.actual)

    def _centred(self, weighting: Weighting) -> Floats:
        return self.actual - weighting.per_row(weighting.means(self.actual))

    def scores(self, weighting: Weighting) -> Floats:
        centred = self._centred(weighting)
        with np.errstate(divide="ignore", invalid="ignore"):
            ranks = [balance_below(levels_within_parts(one, weighting), weighting) for one in self._orderings]
            area, perfect = (weighting.means(centred * one) for one in ranks)
            # Where the outcome or the prediction does not vary, its ranks are all 0 but for rounding.
            orders, varies = (weighting.means(np.abs(one)) > 1e-9 for one in ranks)
            return np.where(varies, np.where(orders, area / perfect, 0), np.nan).clip(-1, 1)

    def influence(self, weighting: Weighting) -> Floats:
        """Return the influence function of the ratio, from each row's mean signed gap to the other rows."""
        centred = self._centred(weighting)
        gaps, perfect = (
            centred * balance_below(levels, weighting) - balance_below(levels, weighting, centred)
            for levels in (levels_within_parts(one, weighting) for one in self._orderings)
        )
        index, whole = (weighting.per_row(one) for one in (self.scores(weighting), weighting.means(perfect)))
        return 2 * weighting.shares * (gaps - index * perfect) / whole


def _measure(forecast: Forecast) -> _Gini:
    numbers = as_numbers(forecast)
    return _Gini(numbers.actual, numbers.predicted)


METRIC = Metric(
    "gini",
    "normalised Gini index",
    "number",
    "How well predictions order the rows by outcome: 0 is guessing and 1 is perfect. Higher is better.",
    _measure,
    higher_is_better=True,
    chance=0,
    takes_two_classes=True,
    undefined_when="the outcome does not vary",
)
