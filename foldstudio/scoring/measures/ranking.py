"""The ranking orders the models, and says who leads, by how much, and whether chance could explain it."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from foldstudio.scoring.measures.values import Evidence, Lead, ModelMeasures, Ranking
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.results import Comparison

# Predictions whose total is off by less than this factor count as well calibrated.
_WORTH_TELLING = 1.1
# A lead below this share of the score is rounding error.
_ROUNDING = 1e-12


def rank(
    scores: Mapping[str, float],
    measures: Mapping[str, ModelMeasures],
    comparisons: Sequence[Comparison],
    metric: Metric,
    baseline: tuple[str, float],
    tariffs: Collection[str] = (),
) -> Ranking:
    """Rank the models by their scores. `baseline` is the name and the score of what they have to beat.

    Where two models predict different rows, their scores on the rows that both predict decide between them. A metric
    such as the AUC cannot see calibration, so a miscalibrated model leads by it only if its lead is beyond chance.
    """
    sign = 1 if metric.higher_is_better else -1
    pairs = {frozenset((one.first, one.second)): one for one in comparisons}

    def lead(name: str, other: str) -> Lead:
        pair = pairs[frozenset((name, other))]
        if (size := pair.difference.value) is not None:
            size *= sign if name == pair.first else -sign
            size = size if abs(size) > _ROUNDING * abs(scores[name]) else 0.0
        return Lead(other, size, Evidence.of(pair.interval))

    def standing(name: str) -> tuple[int, float, float]:
        losses = sum((lead(name, other).size or 0) < 0 for other in scores if other != name)
        return losses, -sign * float(f"{scores[name]:.11g}"), abs(math.log(_total_ratio(measures[name])))

    miscalibrated = {name: _total_ratio(measures[name]) for name in scores if _is_miscalibrated(measures[name])}
    order = sorted(scores, key=standing)
    if metric.chance is not None or metric.is_share:
        order = list(_sound_ones_first(order, scores.keys() - miscalibrated.keys(), comparisons))
    best, gain = order[0], measures[order[0]].gain
    return Ranking(
        tuple(order),
        scores[best],
        gain.value,
        Lead(baseline[0], sign * (scores[best] - baseline[1]), Evidence.of(gain.interval)),
        tuple(lead(best, other) for other in order[1:]),
        miscalibrated,
        next((name for name in order if name in tariffs), None),
    )


def _sound_ones_first(left: list[str], sound: set[str], comparisons: Sequence[Comparison]) -> Iterator[str]:
    """Keep the order, except that a miscalibrated model gives way to a sound one that it does not clearly beat."""
    while left:
        beaten = {name for one in comparisons if one.better == left[0] for name in (one.first, one.second)}
        first = left[0] if left[0] in sound else next((name for name in left if name in sound - beaten), left[0])
        left.remove(first)
        yield first


def _total_ratio(measures: ModelMeasures) -> float:
    """Return actual over expected, or 1 where that says nothing."""
    calibration = measures.calibration
    ratio = calibration.actual_over_expected.value if calibration and not calibration.is_rebased else None
    return ratio if ratio is not None and ratio > 0 else 1


def _is_miscalibrated(measures: ModelMeasures) -> bool:
    """Say whether the model's total is far off, and its interval shows it."""
    if measures.calibration is None or 1 / _WORTH_TELLING < _total_ratio(measures) < _WORTH_TELLING:
        return False
    low, high = measures.calibration.actual_over_expected.interval.bounds or (None, None)
    return not (low or 0) <= 1 <= (high or math.inf)
