"""An ordering judges only the order of predictions, by the normalised Gini index. For two classes it is 2 AUC - 1.

The index is the area over the ordered Lorenz curve, as a share of that of a perfect ordering. Each area is the mean,
over pairs of rows, of the gap in their outcomes, signed by the order in which they are ranked. Tied rows add nothing.
"""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints, dense_ranks
from foldstudio.base.cached import cached_method, cached_property
from foldstudio.scoring.weighting.weights import Weighting


@dataclass(frozen=True, eq=False)
class Ordering:
    """This ranks rows by their predictions, and scores that ranking under any weighting."""

    actual: Floats
    predicted: Floats
    losses: None = None

    @cached_property
    def levels(self) -> Ints:
        return dense_ranks(self.predicted)

    @cached_property
    def _perfect_levels(self) -> Ints:
        is_event = self.actual == 1
        return is_event.astype(np.intp) if (self.actual == is_event).all() else dense_ranks(self.actual)

    def _within_parts(self, weighting: Weighting) -> tuple[Floats, list[Ints]]:
        """Return the outcomes less their part's mean, and the levels by the prediction and by the outcome."""
        centred = self.actual - weighting.per_row(weighting.means(self.actual))
        return centred, [_levels_within_parts(one, weighting) for one in (self.levels, self._perfect_levels)]

    @cached_method
    def scores(self, weighting: Weighting) -> Floats:
        centred, orders = self._within_parts(weighting)
        with np.errstate(divide="ignore", invalid="ignore"):
            ranks = [_balance_below(one, weighting) for one in orders]
            area, perfect = (weighting.means(centred * one) for one in ranks)
            # Where the outcome or the prediction does not vary, its ranks are all 0 but for rounding.
            is_ordered, varies = (weighting.means(np.abs(one)) > 1e-9 for one in ranks)
            index = np.where(varies, np.where(is_ordered, area / perfect, 0), np.nan)
        # Rounding must not keep a perfect ordering from 1.
        return np.asarray(index.clip(-1, 1).round(13) + 0.0)

    def influence(self, weighting: Weighting) -> Floats:
        """Return the influence function of the ratio, from each row's mean signed gap to the other rows."""
        centred, orders = self._within_parts(weighting)
        gaps, perfect = (
            centred * _balance_below(one, weighting) - _balance_below(one, weighting, centred) for one in orders
        )
        index, whole = (weighting.per_row(one) for one in (self.scores(weighting), weighting.means(perfect)))
        return 2 * weighting.shares * (gaps - index * perfect) / whole


def _levels_within_parts(levels: Ints, weighting: Weighting) -> Ints:
    """Return levels that are equal for tied rows of one part, and rise with the part and then with the old level."""
    if weighting.parts is None:
        return levels
    count = int(levels.max(initial=0)) + 1
    joint = weighting.parts * np.int64(count) + levels
    # Gaps between levels do no harm, so a few parts need no sort.
    return joint if weighting.part_count * count <= 10 * len(levels) else dense_ranks(joint)


def _balance_below(levels: Ints, weighting: Weighting, values: Floats | None = None) -> Floats:
    """Return, for each row, the weighted share of its part that ranks below it less the share that ranks above it.

    With `values`, each row's share is multiplied by its value. `levels` must come from `_levels_within_parts`.
    """
    # A part with no weight has no mean, and must not spoil the running total of the others.
    amounts = weighting.shares if values is None else np.nan_to_num(weighting.shares * values)
    at_level = np.bincount(levels, amounts)
    in_part = np.array([amounts.sum()]) if weighting.parts is None else np.bincount(weighting.parts, amounts)
    return np.asarray(
        (2 * np.cumsum(at_level) - at_level)[levels] - weighting.per_row(2 * np.cumsum(in_part) - in_part)
    )
