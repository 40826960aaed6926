"""These functions rank weighted rows within their parts, for the metrics that judge only the order of predictions."""

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.scoring.weighting.weights import Weighting


def levels_of(values: Floats) -> Ints:
    """Return each value's place among the distinct values, in rising order."""
    return np.unique(values, return_inverse=True)[1]


def levels_within_parts(levels: Ints, weighting: Weighting) -> Ints:
    """Return levels that are equal for tied rows of one part, and rise with the part and then with the old level."""
    if weighting.parts is None:
        return levels
    count = int(levels.max(initial=0)) + 1
    joint = weighting.parts * np.int64(count) + levels
    # Gaps between levels do no harm, so a few parts need no sort.
    return joint if weighting.part_count * count <= 10 * len(levels) else np.unique(joint, return_inverse=True)[1]


def balance_below(levels: Ints, weighting: Weighting, values: Floats | None = None) -> Floats:
    """Return, for each row, the weighted share of its part that ranks below it less the share that ranks above it.

    With `values`, each row's share is multiplied by its value. `levels` must come from `levels_within_parts`.
    """
    amounts = weighting.shares if values is None else weighting.shares * values
    # A part with no weight has no mean, and must not spoil the running total of the others.
    amounts = np.nan_to_num(amounts)
    at_level = np.bincount(levels, amounts)
    in_part = np.array([amounts.sum()]) if weighting.parts is None else np.bincount(weighting.parts, amounts)
    return np.asarray(
        (2 * np.cumsum(at_level) - at_level)[levels] - weighting.per_row(2 * np.cumsum(in_part) - in_part)
    )
