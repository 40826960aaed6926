"""These cluster-robust 95% intervals are for a ratio of totals, such as actual over expected, and for a slope."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.words import Noun
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.uncertainty.intervals import margin_of_sum, share_limits, too_few_groups
from foldstudio.scoring.uncertainty.margins import ONE_CLAIM, Claims
from foldstudio.scoring.uncertainty.tails import has_light_outcomes

FEWEST_GROUPS_WITH_EVENTS = 5
_HEAVY_TAIL = "Outcomes far larger than any seen here cannot be ruled out"


def ratio_interval(
    repeats: Sequence[tuple[Evaluation, Floats, Floats]], ratio: float, noun: Noun, *, is_share: bool = False
) -> Interval:
    """Return the interval for a ratio, given each repeat's terms of the numerator and of the denominator, by row.

    The limits are set on the log scale, or the logit scale for a share, unless terms of both signs rule that out.
    """
    evaluations = [one for one, _, _ in repeats]
    if reason := too_few_groups(evaluations, noun) or _too_few_events(evaluations, noun, both_ways=is_share):
        return Interval(None, reason)
    margin = fmean(ratio_margin(*one) for one in repeats)
    if margin <= 1e-12 * abs(ratio):
        return Interval(None, f"Every {noun.one} gives the same figure, so there is no spread to build an interval on.")
    margin *= 1 + 2 / evaluations[0].rows.group_count
    if is_share and ratio >= 1 - 1e-9:
        return Interval(None, "Every row whose fate is known had the event.")
    if is_share:
        return Interval(share_limits(ratio, margin))
    if ratio <= 0 or any(above.min() < 0 for _, above, _ in repeats):
        return Interval((ratio - margin, ratio + margin))
    factor = math.exp(min(margin / ratio, 100))
    if not has_light_outcomes(evaluations[0], repeats[0][1]):
        return Interval((ratio / factor, None), f"{_HEAVY_TAIL}, so there is no upper limit.")
    # A sample of skewed amounts whose total is too low also has too small a spread.
    is_amount = not evaluations[0].forecast.has_probabilities
    widening = 1 + 4 / math.sqrt(evaluations[0].rows.group_count) if is_amount else 1
    return Interval((ratio / factor, ratio * factor**widening))


def ratio_margin(evaluation: Evaluation, above: Floats, below: Floats, claims: Claims = ONE_CLAIM) -> float:
    return margin_of_sum(evaluation, (above - below * (above.sum() / below.sum())) / below.sum(), claims)


def slope_interval(repeats: Sequence[tuple[Evaluation, Floats]], slope: float, noun: Noun) -> Interval:
    """Return the interval for a calibration slope, given each repeat's influence values."""
    evaluations = [one for one, _ in repeats]
    if reason := too_few_groups(evaluations, noun) or _too_few_events(evaluations, noun, both_ways=True):
        return Interval(None, reason)
    margin = fmean(margin_of_sum(one, influence) for one, influence in repeats)
    margin *= 1 + 1 / math.sqrt(evaluations[0].rows.group_count)
    if not has_light_outcomes(evaluations[0], np.abs(repeats[0][1])):
        return Interval(None, f"{_HEAVY_TAIL}, and one of them could tilt the slope either way.")
    return Interval((slope - margin, slope + margin))


def _too_few_events(evaluations: Sequence[Evaluation], noun: Noun, *, both_ways: bool) -> str | None:
    """Say if too few groups have an outcome other than 0, or with `both_ways`, too few lack the event of a class."""
    if (count := min(one.groups_with_events(both_ways=both_ways) for one in evaluations)) < FEWEST_GROUPS_WITH_EVENTS:
        return f"The figure rests on the outcomes of {noun.counted(count)}, too few for an interval."
    return None
