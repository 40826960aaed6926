"""The gain is how much of the way from the baseline's score to a perfect one a model goes, in per cent."""

import math
from collections.abc import Sequence
from statistics import fmean

from foldstudio.base.words import Noun
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.evaluation import Evaluation, mean_score
from foldstudio.scoring.measures.calibration import undefined
from foldstudio.scoring.measures.values import Estimate
from foldstudio.scoring.uncertainty.comparisons import difference_interval, loss_ratio_interval
from foldstudio.scoring.uncertainty.intervals import score_interval
from foldstudio.scoring.uncertainty.margins import ONE_CLAIM, Claims
from foldstudio.scoring.weighting.units import Unit


def gain(
    pairs: Sequence[tuple[Evaluation, Evaluation]],
    unit: Unit,
    noun: Noun,
    claims: Claims = ONE_CLAIM,
    *,
    by_group: bool = False,
) -> Estimate:
    """Return the gain, given the model's and the baseline's evaluations on the same rows for each repeat.

    A metric of ranking is held against guessing, since a constant ranks nothing, unless the baseline is `by_group`.
    """
    own, chance = [model for model, _ in pairs], pairs[0][0].metric.chance
    score = mean_score([one.score(unit) for one in own])
    if score.value is None:
        return undefined(str(score.reason))
    if chance is not None and not by_group:
        return _in_per_cent(
            score.value, score_interval(own, unit, noun, claims).noting(claims.note(own[0].rows)), chance, 1
        )
    baseline = fmean(one.score(unit).value or math.nan for _, one in pairs)
    if math.isnan(baseline):
        return undefined("The baseline's score is 0 or undefined.")
    if chance is not None:
        if baseline >= 1:
            return undefined("The baseline's score is perfect.")
        lead = score.value - baseline
        return _in_per_cent(lead, difference_interval(pairs, lead, unit, noun, claims), 0, 1 - baseline)
    ratio = score.value / baseline
    return _in_per_cent(ratio, loss_ratio_interval(pairs, ratio, unit, noun, claims), 1, 0)


def _in_per_cent(value: float, interval: Interval, start: float, end: float) -> Estimate:
    """Rescale a value and its interval so that `start` becomes 0 and `end` becomes 100."""
    scale = 100 / (end - start)
    if interval.bounds is None:
        return Estimate((value - start) * scale, interval)
    low, high = (None if limit is None else (limit - start) * scale + 0.0 for limit in interval.bounds)
    bounds = (low, high) if scale > 0 else (high, low)
    return Estimate((value - start) * scale + 0.0, Interval(bounds, interval.note))
