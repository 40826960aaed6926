"""The ranking orders the models, and says in a sentence which is best and whether the data can tell."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

from foldstudio.base.words import figure, quoted
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.measures.values import Estimate, ModelMeasures, Ranking
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.results import Comparison

_WORTH_TELLING = 1.1
_UNSURE_SIZE = ", though the true gap may be much smaller"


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
    leads = {(one.first, one.second): sign * (one.difference.value or 0) for one in comparisons}
    leads |= {(second, first): -lead for (first, second), lead in leads.items()}

    def standing(name: str) -> tuple[int, float, float]:
        losses = sum(leads.get((name, other), 0) < -1e-12 * abs(scores[name]) for other in scores)
        return losses, -sign * float(f"{scores[name]:.11g}"), abs(math.log(_ratio(measures[name]).value or 1))

    order = tuple(sorted(scores, key=standing))
    if metric.chance is not None or metric.is_share:
        order = tuple(_sound_ones_first(list(order), measures, comparisons))
    best, gain = order[0], measures[order[0]].gain
    beats_baseline = gain.interval.excludes_zero and (gain.value or 0) > 0
    against = _against_baseline(gain, metric, scores[best])
    own_fault = _miscalibration(best, measures[best])
    if len(order) == 1:
        sentence = f"{quoted(best)} {against}.{own_fault}"
        lead = Score(sign * (scores[best] - baseline[1]))
        return Ranking(order, baseline[0], lead, gain.interval.excludes_zero, beats_baseline, sentence)
    rival = order[1]
    pair = next(one for one in comparisons if {one.first, one.second} == {best, rival})
    lead = pair.difference if pair.difference.value is None else Score(leads[best, rival])
    if lead.value is None:
        sentence = f"{quoted(best)} scores best, but cannot be compared with {quoted(rival)} on the same rows."
    elif pair.better is None and (fault := _miscalibration(rival, measures[rival])) and not own_fault:
        sentence = (
            f"{quoted(best)} is best: these data cannot tell it from {quoted(rival)} by {metric.title}, but{fault}"
        )
    elif abs(lead.value) <= 1e-12 * abs(scores[best]):
        sentence = f"{quoted(best)} and {quoted(rival)} have the same {metric.title}."
    else:
        by = f"{figure(lead.value, 2)} ahead of {quoted(rival)} in {metric.title}"
        if pair.better == best:
            sentence = f"{quoted(best)} is best, {by}, which is more than chance explains{_unsure_size(pair.interval)}."
        elif pair.interval.bounds is None:
            sentence = f"{quoted(best)} scores best, {by}, but there is no interval to tell them apart by."
        else:
            sentence = f"{quoted(best)} scores best, {by}, but these data cannot tell them apart."
    sentence += f" {quoted(best)} {against}.{own_fault}"
    # The question behind a tariff is whether it can be beaten, so it is answered wherever the tariff ranks.
    if (tariff := next((name for name in order if name in tariffs), best)) not in (best, rival):
        sentence += _against_tariff(best, tariff, leads[best, tariff], comparisons)
    if sentence.count(_UNSURE_SIZE) > 1:
        sentence = sentence.replace(_UNSURE_SIZE, "") + " The true gaps may be much smaller."
    return Ranking(order, rival, lead, pair.better == best, beats_baseline, sentence)


def _sound_ones_first(
    left: list[str], measures: Mapping[str, ModelMeasures], comparisons: Sequence[Comparison]
) -> Iterator[str]:
    """Keep the order, except that a miscalibrated model gives way to a sound one that it does not clearly beat."""
    sound = {name for name in left if not _miscalibration(name, measures[name])}
    while left:
        beaten = {name for one in comparisons if one.better == left[0] for name in (one.first, one.second)}
        first = left[0] if left[0] in sound else next((name for name in left if name in sound - beaten), left[0])
        left.remove(first)
        yield first


def _against_tariff(best: str, tariff: str, lead: float, comparisons: Sequence[Comparison]) -> str:
    pair = next(one for one in comparisons if {one.first, one.second} == {best, tariff})
    if lead <= 0:
        return ""
    doubt = _doubt(pair.interval, is_beyond_chance=pair.better == best)
    return f" It is {figure(lead, 2)} ahead of {quoted(tariff)}, {doubt}."


def _doubt(interval: Interval, *, is_beyond_chance: bool) -> str:
    if is_beyond_chance:
        return f"beyond chance{_unsure_size(interval)}"
    return "which could be chance" if interval.bounds else "with no interval to say how sure that is"


def _unsure_size(interval: Interval) -> str:
    return _UNSURE_SIZE if interval.zero_is_limit else ""


def _against_baseline(gain: Estimate, metric: Metric, score: float) -> str:
    if gain.value is None:
        return "cannot be compared with the baseline"
    if metric.chance is not None:
        claim = f"scores {figure(score, 3)}, against {metric.chance:g} for guessing"
    else:
        claim = f"is {figure(abs(gain.value), 2)}% {'worse' if gain.value < 0 else 'better'} than the baseline"
    return f"{claim}, {_doubt(gain.interval, is_beyond_chance=gain.interval.excludes_zero)}"


def _ratio(measures: ModelMeasures) -> Estimate:
    ratio = measures.calibration and measures.calibration.actual_over_expected
    return ratio if ratio and (ratio.value or 0) > 0 else Estimate(None, measures.gain.interval)


def _miscalibration(name: str, measures: ModelMeasures) -> str:
    """Write a sentence if the model's total is off by over a tenth, and its interval shows it."""
    ratio = _ratio(measures)
    if ratio.value is None or ratio.interval.bounds is None or 1 / _WORTH_TELLING < ratio.value < _WORTH_TELLING:
        return ""
    low, high = ratio.interval.bounds
    if (low or 0) <= 1 <= (high or math.inf):
        return ""
    size = "little" if ratio.value > 1 else "much"
    return f" {quoted(name)} predicts too {size} (actual over expected is {figure(ratio.value, 3)})."
