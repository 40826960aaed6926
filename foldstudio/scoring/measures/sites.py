"""Where the groups are sites, such as hospitals, each is a segment, and their figures are pooled by random effects."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy

from foldstudio.base.arrays import Floats
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import SurvivalForecast
from foldstudio.scoring.measures.calibration import slope_fit, undefined, why_no_ratio
from foldstudio.scoring.measures.segment_values import AUC, RATIO, SLOPE, Pooled, Site, Sites
from foldstudio.scoring.measures.segments import Segmentation
from foldstudio.scoring.measures.values import Estimate
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.scorer import Scorer
from foldstudio.scoring.uncertainty.margins import FEWEST_GROUPS, ONE_CLAIM
from foldstudio.scoring.uncertainty.pooling import cochran_q, pool
from foldstudio.scoring.uncertainty.ratios import FEWEST_GROUPS_WITH_EVENTS
from foldstudio.scoring.weighting.units import UNITS, Unit
from foldstudio.table.ids.sites import FEWEST_SITES

# Calibration differs if Cochran's Q is this unlikely, and a site is, or a new one may be, this far from the pool.
_UNLIKELY, _FAR = 0.01, 0.2


@dataclass(frozen=True)
class _Figure:
    value: float
    # The same on the scale that it is pooled on, and its variance there, which is NaN if that cannot be estimated.
    scaled: float = math.nan
    variance: float = math.nan


_UNSCALE: dict[str, Callable[[float], float]] = {
    RATIO: lambda log: math.exp(min(log, 100)),
    SLOPE: float,
    AUC: lambda logit: (1 + math.tanh(logit / 2)) / 2,
}


def measure_sites(scorer: Scorer, model: OutOfFold, by: Segmentation) -> Sites | None:
    """Return None if the model has no figure that enough sites share."""
    assert by.members
    repeats = scorer.evaluations(model)
    if model.is_labels or not repeats:
        return None
    usual = "c-index" if isinstance(repeats[0].forecast, SurvivalForecast) else "auc"
    metric = scorer.metric if scorer.metric.chance == 0.5 else METRICS[usual]
    # Within one site, the only weights that mean anything are those of exposure.
    is_exposed = scorer.data.exposure is not None and scorer.unit.name in ("weight", "fold")
    unit = UNITS["weight" if is_exposed else "record"]
    measures: dict[str, Callable[[Evaluation, Unit], _Figure]] = {}
    if not model.is_score:
        ratio = partial(_ratio, whole=repeats[0])
        measures = {SLOPE: _slope} if why_no_ratio(repeats[0], unit) else {RATIO: ratio, SLOPE: _slope}
    if scorer.outcome.has_probabilities:
        measures[AUC] = _ranking
    labels, sizes, varying, found = [], [], 0, []
    for place, parts in by.divide([replace(one, metric=metric) for one in repeats], unit):
        parts = [by.members.as_groups(part) for part in parts]
        labels.append(by.labels[place])
        sizes.append(len(parts[0].rows))
        varying += bool(np.ptp(parts[0].numbers.actual))
        found.append({key: _averaged([measure(part, unit) for part in parts]) for key, measure in measures.items()})
    # Where the outcome belongs to the group as a whole, the groups are subjects and no sites.
    if 2 * varying < len(found):
        return None
    is_new = model.is_tariff or not scorer.has_history
    pooled = {key: one for key in measures if (one := _pooled(key, [own[key] for own in found], sizes, is_new))}
    ranks = np.argsort(np.argsort(-np.array(sizes), kind="stable")) + 1
    each = tuple(
        Site(label, f"No. {rank} by size", size, {key: _estimate(key, one) for key, one in own.items()})
        for label, rank, size, own in zip(labels, ranks, sizes, found, strict=True)
    )
    return Sites(each, pooled, metric) if pooled else None


def _variance(site: Evaluation, influence: Floats) -> float:
    totals = site.rows.group_totals(influence)
    return float(totals @ totals * len(totals) / (len(totals) - 1)) if len(totals) >= FEWEST_GROUPS else math.nan


def _ratio(site: Evaluation, unit: Unit, whole: Evaluation) -> _Figure:
    if why_no_ratio(site, unit):
        return _Figure(math.nan)
    shares = site.row_shares(unit)
    actual, expected = shares * site.numbers.actual, shares * site.numbers.as_given
    ratio = float(actual.sum() / expected.sum())
    if ratio == 0 and site.rows.group_count >= FEWEST_GROUPS and whole.numbers.actual.any():
        # A site without events may be the worst of all, so it is pooled as if it had half of a typical one.
        events = np.abs(_totals(whole, unit, whole.numbers.actual))
        due = _totals(site, unit, site.numbers.as_given).sum() * events.sum() / (events @ events)
        return _Figure(0, math.log(min(0.5 / due, 1)), 2)
    if ratio <= 0:
        return _Figure(ratio)
    influence = actual - ratio * expected
    if isinstance(site.forecast, SurvivalForecast):
        influence += site.forecast.rows.censoring_effect(actual, site.forecast.horizon)
    return _Figure(ratio, math.log(ratio), _variance(site, influence / actual.sum()))


def _totals(part: Evaluation, unit: Unit, rates: Floats) -> Floats:
    exposure = unit.weights_in_split(part.rows)
    return rates if exposure is None else rates * exposure


def _slope(site: Evaluation, unit: Unit) -> _Figure:
    fit = slope_fit(site, unit) if _has_events(site) else None
    return _Figure(fit[0], fit[0], _variance(site, fit[1])) if isinstance(fit, tuple) else _Figure(math.nan)


def _ranking(site: Evaluation, unit: Unit) -> _Figure:
    area = site.score(unit).value
    if area is None or not (0 < area < 1 and _has_events(site)):
        return _Figure(math.nan if area is None else area)
    influence = site.measure.influence(unit.weigh(site.rows))
    return _Figure(area, math.log(area / (1 - area)), _variance(site, influence / (area * (1 - area))))


def _has_events(site: Evaluation) -> bool:
    return site.groups_with_events(both_ways=True) >= FEWEST_GROUPS_WITH_EVENTS


def _averaged(repeats: Sequence[_Figure]) -> _Figure:
    return _Figure(*np.mean([(one.value, one.scaled, one.variance) for one in repeats], axis=0).tolist())


def _limits(key: str, centre: float, margin: float) -> tuple[float, float]:
    return _UNSCALE[key](centre - margin), _UNSCALE[key](centre + margin)


def _estimate(key: str, figure: _Figure) -> Estimate:
    if math.isnan(figure.value):
        return undefined("These rows do not define it, as when events are too few.")
    if not figure.variance > 0:
        return Estimate(figure.value, Interval(None, "It has no standard error, so it is not pooled."))
    low, high = _limits(key, figure.scaled, ONE_CLAIM.quantile() * math.sqrt(figure.variance))
    return Estimate(figure.value, Interval((min(low, figure.value), high)))


def _pooled(key: str, figures: Sequence[_Figure], sizes: Sequence[int], is_new: bool) -> Pooled | None:
    usable = [(one.scaled, one.variance, size) for one, size in zip(figures, sizes, strict=True) if one.variance > 0]
    if len(usable) < FEWEST_SITES:
        return None
    values, variances, rows = np.array(usable).T
    effects = pool(values, variances)
    sure_gaps = np.abs(values - effects.mean) - ONE_CLAIM.quantile() * np.sqrt(variances)
    if key == RATIO:
        # The log ratio of a site with few events is too unsure to stand out, and its root is not.
        values, variances = np.exp(values / 2), variances * np.exp(values) / 4
    # A site that happens to lack large outcomes understates its variance, so none counts as surer than its size.
    chance = scipy.special.chdtrc(
        len(values) - 1, cochran_q(values, np.maximum(variances, np.mean(variances * rows) / rows))
    )
    return Pooled(
        Estimate(_UNSCALE[key](effects.mean), Interval(_limits(key, effects.mean, effects.margin))),
        _limits(key, effects.mean, effects.new_margin) if is_new else None,
        len(values),
        bool(key != AUC and chance < _UNLIKELY and max(effects.new_margin, sure_gaps.max()) > _FAR),
    )
