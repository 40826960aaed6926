"""These 95% intervals rest on a cluster-robust standard error, with the groups as the clusters.

The rows' influence values are summed within each group, and the spread of those sums gives the standard error. A margin
is half the width of a symmetric interval: the standard error times a quantile of Student's t.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.words import Noun
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.evaluation import Evaluation, mean_score
from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.uncertainty.clear_lead import lead_statistic
from foldstudio.scoring.uncertainty.tails import has_light_tail, passes_hill_test, skewness
from foldstudio.scoring.weighting.units import Unit

_FEWEST_GROUPS = 20
_FEWEST_GROUPS_OF_A_CLASS = 10
# So many groups include enough of a kind of error that affects 1% of them for it to show as a tail.
_GROUPS_TO_SEE_RARE_ERRORS = 1000
_NORMAL_QUANTILE = 1.959964
_LEAST_FREEDOM = 4
_HEAVY_TAIL = "Errors far larger than any seen here cannot be ruled out"
_NO_UPPER_LIMIT = f"{_HEAVY_TAIL}, so there is no upper limit."
_ONE_LIMIT = f"{_HEAVY_TAIL}, so the gap has a limit on one side only."
_SIGN_ONLY = f"{_HEAVY_TAIL}, so the size of the gap is uncertain."


def score_interval(repeats: Sequence[Evaluation], unit: Unit, noun: Noun) -> Interval:
    """Return the interval for the repeats' mean score, by the delta method on the log or, for a share, logit scale.

    Repeats reuse the same groups, so their margins are averaged, and do not shrink as repeats are added. If the losses
    may be heavy-tailed, the interval has no upper limit.
    """
    score, metric = mean_score([evaluation.score(unit) for evaluation in repeats]).value, repeats[0].metric
    if reason := _why_no_interval(repeats, unit, noun):
        return Interval(None, reason)
    margin = fmean(_margin(evaluation.rows.group_totals(evaluation.influence(unit))) for evaluation in repeats)
    # An index from -1 to 1 is a share stretched to twice its width.
    least = -1 if metric.chance == 0 else 0
    is_bounded = metric.is_share or metric.chance is not None
    if score is None or score <= least or margin <= 1e-12 * abs(score) or (is_bounded and score >= 1):
        return Interval(None, f"Every {noun.one} scores the same, so there is no spread to build an interval on.")
    if repeats[0].measure.losses is None:
        # A ranking rests on the groups of its rarest class, and few of them understate its spread.
        margin *= _ranking_widening(repeats[0], unit)
    if is_bounded:
        low, high = share_limits((score - least) / (1 - least), margin / (1 - least))
        return Interval((least + low * (1 - least), least + high * (1 - least)))
    low = score / math.exp(margin / score)
    if not _majority([has_light_tail(evaluation, unit) for evaluation in repeats]):
        return Interval((low, None), _NO_UPPER_LIMIT)
    high = score * math.exp(upward_widening(repeats[0]) * margin / score)
    return Interval((low, high), _rare_error_caution(repeats[0], noun))


def share_limits(share: float, margin: float) -> tuple[float, float]:
    """Return the limits of a share, set on the logit scale so that they stay between 0 and 1."""
    odds, factor = share / (1 - share), math.exp(min(margin / (share * (1 - share)), 100))
    return odds / (odds + factor), odds / (odds + 1 / factor)


def _ranking_widening(evaluation: Evaluation, unit: Unit) -> float:
    """Return the factor by which to widen a ranking's margin, for the few groups that it may really rest on."""
    if isinstance(evaluation.forecast, ClassForecast):
        return 1 + 2 / _groups_of_rarest_class(evaluation)
    shares, actual = evaluation.row_shares(unit), evaluation.forecast.actual
    return 1 + 1 / math.sqrt(_effective_groups(evaluation.rows.group_totals(shares * np.abs(actual - shares @ actual))))


def loss_ratio_interval(
    pairs: Sequence[tuple[Evaluation, Evaluation]], ratio: float, unit: Unit, noun: Noun
) -> Interval:
    """Return the interval for the first model's loss over the second's, which agrees with their comparison.

    It holds the difference's limits, as shares of the second's loss. Where both limits can be had, it is widened if
    need be to hold those of the delta method, which allow for the second's loss being uncertain as well.
    """
    divisor = fmean(second.score(unit).value or 0 for _, second in pairs)
    gap = difference_interval(pairs, (ratio - 1) * divisor, unit, noun)
    if gap.bounds is None:
        return gap
    low, high = (None if limit is None else max(1 + limit / divisor, 0.0) for limit in gap.bounds)
    if low is not None and high is not None and ratio > 0 and not gap.zero_is_limit:
        margin = fmean(margin_of_sum(one, one.influence(unit) - ratio * other.influence(unit)) for one, other in pairs)
        factor = math.exp(min(margin / divisor / ratio, 100))
        low, high = min(low, ratio / factor), max(high, ratio * factor)
    return replace(gap, bounds=(low, high))


def _rare_error_caution(evaluation: Evaluation, noun: Noun) -> str | None:
    """Warn of what a small sample can miss: by the rule of three, errors that affect under 3 / n of the groups."""
    count = evaluation.rows.group_count
    if isinstance(evaluation.forecast, ClassForecast) or count >= _GROUPS_TO_SEE_RARE_ERRORS:
        return None
    return (
        f"The upper limit assumes that there are no rare, far larger errors: a sample of {noun.counted(count)} "
        f"can miss a kind that affects 1 in {round(count / 3)}."
    )


def upward_widening(evaluation: Evaluation) -> float:
    """Return the factor by which to widen the upper margin of a mean of right-skewed values.

    A sample whose mean is too low also has too small a spread, so the plain margin would fall short.
    """
    return 1 + 4 / math.sqrt(evaluation.rows.group_count) + (30 / len(evaluation.rows)) ** 3


def difference_interval(
    pairs: Sequence[tuple[Evaluation, Evaluation]], difference: float, unit: Unit, noun: Noun
) -> Interval:
    """Return the paired interval for the difference between two models' scores.

    `pairs` holds both models' evaluations on the same rows for each repeat, so that the error they share cancels.
    """
    if reason := _why_no_interval([evaluation for pair in pairs for evaluation in pair], unit, noun):
        return Interval(None, reason)
    is_light = _majority([has_light_tail(first, unit) and has_light_tail(second, unit) for first, second in pairs])
    if not is_light and pairs[0][0].metric.root_of:
        return _root_difference_interval(pairs, difference, unit, noun)
    low, high = _paired_limits(pairs, difference, unit)
    if is_light:
        return Interval((low, high))
    gaps = [(first, _losses(first) - _losses(second)) for first, second in pairs]
    is_bounded = pairs[0][0].metric.has_bounded_gaps and _majority(
        [passes_hill_test(one, np.abs(gap)) for one, gap in gaps]
    )
    if is_bounded or low == high:
        return Interval((low, high))
    # The losses that the sample lacks lie on the side of its longer tail.
    limit = Interval((low, None) if fmean(skewness(gap) for _, gap in gaps) > 0 else (None, high), _ONE_LIMIT)
    if difference > 0:
        return _with_verdict(limit, [(second, first) for first, second in pairs], unit)
    return _with_verdict(limit.negated(), pairs, unit).negated()


def _with_verdict(lead: Interval, pairs: Sequence[tuple[Evaluation, Evaluation]], unit: Unit) -> Interval:
    """Make a lead's one-sided interval exclude 0 just if the lead is beyond chance. Each pair has the leader first."""
    assert lead.bounds is not None
    low, high = lead.bounds
    if fmean(lead_statistic(leader, other, unit) for leader, other in pairs) <= _NORMAL_QUANTILE:
        return replace(lead, bounds=(None if low is None else min(low, 0.0), high))
    return lead if lead.excludes_zero else Interval((0.0, high), _SIGN_ONLY, zero_is_limit=True)


def _paired_limits(
    pairs: Sequence[tuple[Evaluation, Evaluation]], difference: float, unit: Unit
) -> tuple[float, float]:
    """Return cluster-robust limits for a difference, widened on the side to which the groups' influences are skewed."""
    influences = [first.rows.group_totals(first.influence(unit) - second.influence(unit)) for first, second in pairs]
    few_rows = (20 / len(pairs[0][0].rows)) ** 5
    margin = fmean(_margin(one) * (1 + 0.5 / math.sqrt(len(one)) + few_rows) for one in influences)
    if not isinstance(pairs[0][0].forecast, ClassForecast) and pairs[0][0].measure.losses is None:
        margin *= _ranking_widening(pairs[0][0], unit)
    if pairs[0][0].metric.is_share and pairs[0][0].measure.losses is not None:
        # Models that disagree on few rows show little spread, so allow for one more disagreement each way.
        margin = math.hypot(margin, _NORMAL_QUANTILE * math.sqrt(2) / len(pairs[0][0].rows))
    skew = fmean(skewness(one) / math.sqrt(len(one)) for one in influences)
    return difference - margin * (1 + max(-skew, 0)), difference + margin * (1 + max(skew, 0))


def _root_difference_interval(
    pairs: Sequence[tuple[Evaluation, Evaluation]], difference: float, unit: Unit, noun: Noun
) -> Interval:
    """Return the interval for a difference of RMSEs under a heavy tail, from that for the difference of MSEs.

    It uses √a - √b = (a - b) / (√a + √b), whose divisor has a lower limit but no upper one.
    """
    metric = METRICS[str(pairs[0][0].metric.root_of)]
    squared = [(replace(first, metric=metric), replace(second, metric=metric)) for first, second in pairs]
    gap = fmean((first.score(unit).value or 0) - (second.score(unit).value or 0) for first, second in squared)
    interval = difference_interval(squared, gap, unit, noun)
    assert interval.bounds is not None
    divisor = sum(_lower_limit(side, unit, noun) for side in zip(*pairs, strict=True)) or 1
    low, high = interval.bounds
    bounds = (
        None if low is None else min(low / divisor, difference, 0.0),
        None if high is None else max(high / divisor, difference, 0.0),
    )
    has_sign = interval.excludes_zero and gap * difference > 0
    return Interval(bounds, _SIGN_ONLY if has_sign else interval.note, zero_is_limit=has_sign)


def _lower_limit(repeats: Sequence[Evaluation], unit: Unit, noun: Noun) -> float:
    bounds = score_interval(repeats, unit, noun).bounds
    return (bounds[0] if bounds else repeats[0].score(unit).value) or 0


def _losses(evaluation: Evaluation) -> Floats:
    assert evaluation.measure.losses is not None
    return evaluation.measure.losses


def _majority(verdicts: Sequence[bool]) -> bool:
    return 2 * sum(verdicts) > len(verdicts)


def _why_no_interval(evaluations: Sequence[Evaluation], unit: Unit, noun: Noun) -> str | None:
    if any(evaluation.score(unit).value is None for evaluation in evaluations):
        return "The score is undefined."
    if reason := too_few_groups(evaluations, noun):
        return reason
    if (
        evaluations[0].measure.losses is None
        and (rarest := _groups_of_rarest_class(evaluations[0])) < _FEWEST_GROUPS_OF_A_CLASS
    ):
        rare = "rarest class is" if isinstance(evaluations[0].forecast, ClassForecast) else "outcome is other than 0"
        return f"The {rare} in only {noun.counted(rarest)}, too few for an interval to be trusted."
    return None


def too_few_groups(evaluations: Sequence[Evaluation], noun: Noun) -> str | None:
    """Return the reason why there is no interval if a repeat has too few groups for one."""
    if (count := min(evaluation.rows.group_count for evaluation in evaluations)) < _FEWEST_GROUPS:
        return f"An interval needs at least {_FEWEST_GROUPS} {noun.many}, and this score has {count}."
    return None


def margin_of_sum(evaluation: Evaluation, influence: Floats) -> float:
    """Return the cluster-robust 95% margin of any statistic, given each row's influence value for it."""
    return _margin(evaluation.rows.group_totals(influence)) if evaluation.rows.group_count > 1 else math.inf


def _groups_of_rarest_class(evaluation: Evaluation) -> int:
    forecast = evaluation.forecast
    if not isinstance(forecast, ClassForecast):
        return evaluation.rows.count_groups_with(forecast.actual != 0)
    pairs = np.unique(evaluation.rows.groups * np.int64(forecast.class_count) + forecast.actual)
    return int(np.bincount(pairs % forecast.class_count).min())


def _margin(influence: Floats) -> float:
    """Return the cluster-robust standard error times Student's t quantile, given each group's summed influence.

    The degrees of freedom are Satterthwaite's, so they are few where a few groups dominate the variance.
    """
    count, largest = len(influence), float(np.abs(influence).max())
    if not largest:
        return 0
    unevenness = 1 / _effective_groups(influence) - 1 / count
    freedom = max(2 / max(unevenness, 2 / (count - 1)), _LEAST_FREEDOM)
    standard_error = largest * math.sqrt(((influence / largest) ** 2).sum() * count / (count - 1))
    return _student_quantile(freedom) * standard_error


def _student_quantile(freedom: float) -> float:
    """Return the 97.5% quantile of Student's t by its Cornish-Fisher expansion, within 0.3% from 4 degrees up."""
    z = _NORMAL_QUANTILE
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / freedom**power for power, term in enumerate(terms))


def _effective_groups(influence: Floats) -> float:
    """Return Kish's effective sample size of the squared influences: how many groups the variance rests on."""
    squares = (influence / np.abs(influence).max()) ** 2
    return float(squares.sum() ** 2 / (squares**2).sum())
