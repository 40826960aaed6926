"""95% intervals from a cluster standard error: the groups, not the rows or the folds, are the sample."""

import math

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.words import Noun, percent
from foldstudio.scoring.forecast import ClassForecast
from foldstudio.scoring.results import Interval
from foldstudio.scoring.trial import Trial
from foldstudio.scoring.units import Unit

_FEWEST_GROUPS = 20
_FEW = 5
_NORMAL_QUANTILE = 1.959964
_LEAST_FREEDOM = 4
# Tails are heavy where the variance rests on fewer groups than this, and on under a tenth of them.
_FEWEST_EFFECTIVE_GROUPS = 7


def score_interval(trial: Trial, unit: Unit, noun: Noun) -> Interval:
    """Symmetric in the log of a loss, or the log odds of a share, since scores skew away from their limits."""
    score = trial.score(unit).value
    if reason := _why_none(trial, unit, noun):
        return Interval(None, reason)
    influence = _by_group(trial, trial.influence(unit))
    margin = _margin(influence)
    if not score or margin <= 1e-12 * score or (trial.metric.is_share and score >= 1):
        return Interval(None, f"Every {noun.one} scores the same, so there is no spread to build an interval on.")
    if not trial.metric.is_share:
        factor = math.exp(margin / score)
        return Interval((score / factor, score * factor), _caution(influence, noun))
    odds, factor = score / (1 - score), math.exp(min(margin / (score * (1 - score)), 100))
    return Interval((odds / (odds + factor), odds / (odds + 1 / factor)), _caution(influence, noun))


def difference_interval(first: Trial, second: Trial, difference: float | None, unit: Unit, noun: Noun) -> Interval:
    """Both trials cover the same rows, so what the two models share cancels."""
    reason = _why_none(first, unit, noun) or _why_none(second, unit, noun)
    if reason or difference is None:
        return Interval(None, reason)
    influence = _by_group(first, first.influence(unit) - second.influence(unit))
    margin = _margin(influence)
    return Interval((difference - margin, difference + margin), _caution(influence, noun))


def loss_shares(trial: Trial, unit: Unit) -> Floats | None:
    """Each group's share of the loss, by its code; None where there is no finite loss to share out."""
    if trial.measure.losses is None or trial.score(unit).value in (None, 0):
        return None
    losses = np.bincount(trial.rows.groups, trial.measure.losses * trial.row_shares(unit))
    return np.asarray(losses / losses.sum())


def _why_none(trial: Trial, unit: Unit, noun: Noun) -> str | None:
    if trial.score(unit).value is None:
        return "The score is undefined."
    count = int(np.count_nonzero(trial.rows.group_sizes))
    if count < _FEWEST_GROUPS:
        return f"An interval needs at least {_FEWEST_GROUPS} {noun.many}, and this score has {count}."
    shares = loss_shares(trial, unit)
    if shares is not None and (carried := float(np.partition(shares, -_FEW)[-_FEW:].sum())) > 0.5:
        return f"Five {noun.many} carry {percent(min(carried, 1))} of the loss, too much for an interval to be trusted."
    if trial.measure.losses is None and (rarest := _groups_of_rarest_class(trial)) < 2 * _FEW:
        return f"The rarest class is in only {noun.counted(rarest)}, too few for an interval to be trusted."
    return None


def _groups_of_rarest_class(trial: Trial) -> int:
    forecast = trial.forecast
    assert isinstance(forecast, ClassForecast)
    pairs = np.unique(trial.rows.groups * np.int64(forecast.class_count) + forecast.actual)
    return int(np.bincount(pairs % forecast.class_count).min())


def _by_group(trial: Trial, influence: Floats) -> Floats:
    return np.asarray(np.bincount(trial.rows.groups, influence)[trial.rows.group_sizes > 0], dtype=float)


def _margin(influence: Floats) -> float:
    """Student's, with Satterthwaite's degrees of freedom, which are few where a few groups sway the variance."""
    count, largest = len(influence), float(np.abs(influence).max())
    if not largest:
        return 0
    unevenness = 1 / _effective_groups(influence) - 1 / count
    freedom = max(2 / max(unevenness, 2 / (count - 1)), _LEAST_FREEDOM)
    standard_error = largest * math.sqrt(((influence / largest) ** 2).sum() * count / (count - 1))
    return _student_quantile(freedom) * standard_error


def _student_quantile(freedom: float) -> float:
    """By its series in 1 / freedom, which is within 0.3% from 4 degrees up."""
    z = _NORMAL_QUANTILE
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / freedom**power for power, term in enumerate(terms))


def _effective_groups(influence: Floats) -> float:
    """How many like groups the variance rests on."""
    squares = (influence / np.abs(influence).max()) ** 2
    return float(squares.sum() ** 2 / (squares**2).sum())


def _caution(influence: Floats, noun: Noun) -> str | None:
    if not influence.any() or _effective_groups(influence) >= min(_FEWEST_EFFECTIVE_GROUPS, len(influence) / 10):
        return None
    return f"A few {noun.many} sway this score far more than the rest, so the interval is likely to be too narrow."
