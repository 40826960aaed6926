"""These paired 95% intervals are for the gap between two models. A gap is beyond chance just if they exclude 0."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeAlias

from foldstudio.base.words import Noun
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.uncertainty.clear_lead import least_lead, loss_gaps
from foldstudio.scoring.uncertainty.intervals import margin_of_sum, ranking_widening, upward_widening, why_no_interval
from foldstudio.scoring.uncertainty.margins import FEWEST_GROUPS, ONE_CLAIM, Claims
from foldstudio.scoring.uncertainty.tails import HEAVY_TAIL, has_light_tails, skewness
from foldstudio.scoring.weighting.units import Unit

# Both models' evaluations on the same rows for each repeat, so that the error they share cancels.
Pairs: TypeAlias = Sequence[tuple[Evaluation, Evaluation]]
# Each fold's model learns from the other folds' outcomes, which the spread of the groups does not show. It adds as much
# variance again where there are this many groups, and fades with more.
_GROUPS_OF_DOUBLED_VARIANCE = 30


def difference_interval(
    pairs: Pairs, difference: float, unit: Unit, noun: Noun, claims: Claims = ONE_CLAIM
) -> Interval:
    """Return the interval for the first model's score less the second's."""
    if reason := why_no_interval([evaluation for pair in pairs for evaluation in pair], unit, noun):
        return Interval(None, reason)
    if _are_light(pairs, unit):
        interval = Interval(_paired_limits(pairs, difference, unit, claims))
    elif difference > 0:
        interval = _heavy_lead([(second, first) for first, second in pairs], difference, unit, claims)
    else:
        interval = _heavy_lead(pairs, -difference, unit, claims).negated()
    return interval.noting(claims.note(pairs[0][0].rows))


def loss_ratio_interval(pairs: Pairs, ratio: float, unit: Unit, noun: Noun, claims: Claims) -> Interval:
    """Return the interval for the first model's loss over the second's, by the delta method on the log scale.

    Under a heavy tail it holds the limits of their difference instead, as shares of the second's loss.
    """
    own, divisor = (_mean_score(side, unit) for side in zip(*pairs, strict=True))
    gap = difference_interval(pairs, own - divisor, unit, noun, claims)
    if gap.bounds is None:
        return gap
    low, high = (None if limit is None else max(1 + limit / divisor, 0.0) for limit in gap.bounds)
    if own and _are_light(pairs, unit):
        low, high = (ratio * math.exp(min(one / own, 100)) for one in _paired_limits(pairs, 0, unit, claims, ratio))
        # A gain is claimed only if the difference has a sign too.
        if not gap.excludes_zero:
            low, high = min(low, 1.0), max(high, 1.0)
    elif high is not None and high < 1:
        # The least lead, on top of the most that the first model may lose.
        most = _most_loss([one for one, _ in pairs], unit)
        high = max(most / (most + (1 - high) * divisor), ratio)
    return replace(gap, bounds=(low, high))


def _paired_limits(
    pairs: Pairs, difference: float, unit: Unit, claims: Claims, ratio: float = 1
) -> tuple[float, float]:
    """Return limits for the first score less `ratio` times the second, widened on the side of the groups' skew."""
    sample, margins, skews = pairs[0][0], [], []
    for first, second in pairs:
        influence = first.influence(unit) - ratio * second.influence(unit)
        totals = first.rows.group_totals(influence)
        by_group = claims.margin(totals) * math.sqrt(1 + _GROUPS_OF_DOUBLED_VARIANCE / len(totals))
        margins.append(max(by_group, claims.crossed_margin(first.rows, influence)))
        skews.append(skewness(totals) / math.sqrt(len(totals)))
    # A handful of heavy-tailed rows can pass for normal.
    margin, skew = fmean(margins) * (1 + (FEWEST_GROUPS / len(sample.rows)) ** 5), fmean(skews)
    if not sample.forecast.has_probabilities and sample.measure.losses is None:
        margin *= ranking_widening(sample, unit)
    if sample.metric.is_share and sample.measure.losses is not None:
        # Models that disagree on few rows show little spread, so allow for one more disagreement each way.
        margin = math.hypot(margin, claims.quantile() * math.sqrt(2) / len(sample.rows))
    return difference - margin * (1 + max(-skew, 0)), difference + margin * (1 + max(skew, 0))


def _heavy_lead(pairs: Pairs, lead: float, unit: Unit, claims: Claims) -> Interval:
    """Return the interval for a lead under a heavy tail. Each pair has the leader first."""
    metric = pairs[0][0].metric
    if metric.root_of:
        return _root_lead(pairs, lead, unit, claims)
    low, high = _paired_limits([(other, leader) for leader, other in pairs], lead, unit, claims)
    if low == high:
        return Interval((low, high))
    least = min(fmean(least_lead(leader, other, unit, claims) for leader, other in pairs), lead)
    one_limit = f"{HEAVY_TAIL}, so the gap has a limit on one side only."
    # The losses that the sample lacks lie on the side of its longer tail.
    if fmean(skewness(loss_gaps(other, leader)) for leader, other in pairs) > 0:
        low = max(low, least) if least > 0 else min(low, 0.0)
        return Interval((low, high)) if metric.has_bounded_gaps else Interval((low, None), one_limit)
    if least > 0 or metric.has_bounded_gaps:
        return Interval((least, high))
    return Interval((None, high), one_limit)


def _root_lead(pairs: Pairs, lead: float, unit: Unit, claims: Claims) -> Interval:
    """Return the interval for a lead in RMSE from that in MSE, allowing for unseen errors, which shrink it."""
    metric = METRICS[str(pairs[0][0].metric.root_of)]
    squared = [(replace(leader, metric=metric), replace(other, metric=metric)) for leader, other in pairs]
    own, others = (_mean_score(side, unit) for side in zip(*squared, strict=True))
    interval = _heavy_lead(squared, others - own, unit, claims)
    assert interval.bounds is not None
    low, high = interval.bounds
    most = _most_loss([leader for leader, _ in pairs], unit)
    roots = math.sqrt(own) + math.sqrt(others) or 1
    if low is not None:
        low = min(math.sqrt(most**2 + low) - most if low > 0 else low / roots, lead)
    return replace(interval, bounds=(low, None if high is None else max(high / roots, lead)))


def _most_loss(repeats: Sequence[Evaluation], unit: Unit) -> float:
    """Return the upper limit that a score would have if its tail were light."""
    score = _mean_score(repeats, unit)
    margin = fmean(margin_of_sum(one, one.influence(unit)) for one in repeats)
    return score and score * math.exp(upward_widening(repeats[0]) * margin / score)


def _are_light(pairs: Pairs, unit: Unit) -> bool:
    return all(has_light_tails(side, unit) for side in zip(*pairs, strict=True))


def _mean_score(repeats: Sequence[Evaluation], unit: Unit) -> float:
    return fmean(one.score(unit).value or 0 for one in repeats)
