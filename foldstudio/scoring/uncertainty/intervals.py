"""This module gives a score its 95% interval, with the groups as the clusters."""

import math
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.words import Noun
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.evaluation import Evaluation, mean_score
from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.uncertainty.margins import FEWEST_GROUPS, ONE_CLAIM, Claims, effective_count
from foldstudio.scoring.uncertainty.tails import HEAVY_TAIL, has_light_tails
from foldstudio.scoring.weighting.units import Unit

_FEWEST_GROUPS_OF_A_CLASS = 10
# So many groups include enough of a kind of error that affects 1% of them for it to show as a tail.
_GROUPS_TO_SEE_RARE_ERRORS = 1000


def score_interval(repeats: Sequence[Evaluation], unit: Unit, noun: Noun, claims: Claims = ONE_CLAIM) -> Interval:
    """Return the interval for the repeats' mean score, by the delta method on the log or, for a share, logit scale.

    Repeats reuse the same groups, so their margins are averaged, and do not shrink as repeats are added. If the losses
    may be heavy-tailed, the interval has no upper limit.
    """
    score, metric = mean_score([evaluation.score(unit) for evaluation in repeats]).value, repeats[0].metric
    if reason := why_no_interval(repeats, unit, noun):
        return Interval(None, reason)
    margin = fmean(margin_of_sum(evaluation, evaluation.influence(unit), claims) for evaluation in repeats)
    # An index from -1 to 1 is a share stretched to twice its width.
    least = -1 if metric.chance == 0 else 0
    is_bounded = metric.is_share or metric.chance is not None
    if score is None or score <= least or margin <= 1e-12 * abs(score) or (is_bounded and score >= 1):
        return Interval(None, f"Every {noun.one} scores the same, so there is no spread to build an interval on.")
    if repeats[0].measure.losses is None:
        # A ranking rests on the groups of its rarest class, and few of them understate its spread.
        margin *= ranking_widening(repeats[0], unit)
    if is_bounded:
        low, high = share_limits((score - least) / (1 - least), margin / (1 - least))
        return Interval((least + low * (1 - least), least + high * (1 - least)))
    low = score / math.exp(margin / score)
    if not has_light_tails(repeats, unit):
        return Interval((low, None), f"{HEAVY_TAIL}, so there is no upper limit.")
    # A squared error of a probability is at most 1, so a sample cannot lack a far larger one.
    is_capped = repeats[0].forecast.has_probabilities and metric.clips_at is None
    high = score * math.exp((1 if is_capped else upward_widening(repeats[0])) * margin / score)
    return Interval((low, high), _rare_error_caution(repeats[0], noun))


def share_limits(share: float, margin: float) -> tuple[float, float]:
    """Return the limits of a share, set on the logit scale so that they stay between 0 and 1."""
    odds, factor = share / (1 - share), math.exp(min(margin / (share * (1 - share)), 100))
    return odds / (odds + factor), odds / (odds + 1 / factor)


def ranking_widening(evaluation: Evaluation, unit: Unit) -> float:
    """Return the factor by which to widen a ranking's margin, for the few groups that it may really rest on."""
    if evaluation.forecast.has_probabilities:
        return 1 + 2 / _groups_of_rarest_class(evaluation)
    shares, actual = evaluation.row_shares(unit), evaluation.forecast.actual
    return 1 + 1 / math.sqrt(effective_count(evaluation.rows.group_totals(shares * np.abs(actual - shares @ actual))))


def _rare_error_caution(evaluation: Evaluation, noun: Noun) -> str | None:
    """Warn of what a small sample can miss: by the rule of three, errors that affect under 3 / n of the groups."""
    count = evaluation.rows.group_count
    if evaluation.forecast.has_probabilities or count >= _GROUPS_TO_SEE_RARE_ERRORS:
        return None
    return (
        f"The upper limit assumes that there are no rare, far larger errors: a sample of {noun.counted(count)} "
        f"can miss an error that occurs in 1 of {round(count / 3)}."
    )


def upward_widening(evaluation: Evaluation) -> float:
    """Return the factor by which to widen the upper margin of a mean of right-skewed values.

    A sample whose mean is too low also has too small a spread, so the plain margin would fall short.
    """
    return 1 + 4 / math.sqrt(evaluation.rows.group_count) + (30 / len(evaluation.rows)) ** 3


def why_no_interval(evaluations: Sequence[Evaluation], unit: Unit, noun: Noun) -> str | None:
    if any(evaluation.score(unit).value is None for evaluation in evaluations):
        return "The score is undefined."
    if reason := too_few_groups(evaluations, noun):
        return reason
    if (
        evaluations[0].measure.losses is None
        and (rarest := _groups_of_rarest_class(evaluations[0])) < _FEWEST_GROUPS_OF_A_CLASS
    ):
        rare = "rarest class is" if evaluations[0].forecast.has_probabilities else "outcome is other than 0"
        return f"The {rare} in only {noun.counted(rarest)}, too few for an interval to be trusted."
    return None


def too_few_groups(evaluations: Sequence[Evaluation], noun: Noun) -> str | None:
    """Return the reason why there is no interval if a repeat has too few groups for one."""
    if (count := min(evaluation.rows.group_count for evaluation in evaluations)) < FEWEST_GROUPS:
        return f"An interval needs at least {FEWEST_GROUPS} {noun.many}, and this score has {count}."
    return None


def margin_of_sum(evaluation: Evaluation, influence: Floats, claims: Claims = ONE_CLAIM) -> float:
    """Return the cluster-robust 95% margin of any statistic, given each row's influence value for it."""
    rows = evaluation.rows
    if rows.group_count < 2:
        return math.inf
    return max(claims.margin(rows.group_totals(influence)), claims.crossed_margin(rows, influence))


def _groups_of_rarest_class(evaluation: Evaluation) -> int:
    forecast = evaluation.forecast
    if not isinstance(forecast, ClassForecast):
        return evaluation.groups_with_events()
    return min(evaluation.rows.count_groups_with(forecast.actual == code) for code in range(forecast.class_count))
