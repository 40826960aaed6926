"""These functions put scores into words, so that the terminal and the report say the same."""

import math

from foldstudio.base.words import ROW, Noun, figure, quoted
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Comparison, ModelScores
from foldstudio.scoring.weighting.units import UNITS


def scoring_sentence(metric: str, unit: str, noun: Noun, positive: str | None = None) -> str:
    of_class = "" if positive is None else f" The positive class is {quoted(positive)}."
    return f"Scores are {METRICS[metric].title}, with {noun.put_into(UNITS[unit].wording)}.{of_class}"


def score_text(score: Score) -> str:
    return "undefined" if score.value is None else figure(score.value)


def limits_text(low: float, high: float) -> str:
    """Write two limits to the same decimals, which give the interval's width two digits."""
    if not 1e-8 < high - low < 1e15:
        return f"{figure(low)} to {figure(high)}"
    decimals = max(0, 1 - math.floor(math.log10(high - low)))
    return f"{low:z,.{decimals}f} to {high:z,.{decimals}f}"


def interval_text(interval: Interval | None) -> str:
    """Word an interval's limits in brackets, to follow a figure. The text is empty if there are no limits."""
    match interval and interval.bounds:
        case (float(low), float(high)):
            return f" (95% interval {limits_text(low, high)})"
        case (float(low), None):
            return f" (at least {figure(low, 3)}, with 95% confidence)"
        case (None, float(high)):
            return f" (at most {figure(high, 3)}, with 95% confidence)"
    return ""


def model_sentences(model: ModelScores, unit: str) -> list[str]:
    """Word a model's score, its interval and any caveats, as sentences that follow the model's name."""
    score = model.by_unit[unit]
    if score.value is None:
        return [score.reason or "The score is undefined."]
    sentences = [
        f"The score on {ROW.counted(model.scored_rows)} is {figure(score.value)}{interval_text(model.interval)}."
    ]
    if model.interval and model.interval.note:
        sentences.append(model.interval.note)
    if len(repeats := [value for value in model.by_repeat if value is not None]) > 1 and min(repeats) < max(repeats):
        spread = f"{figure(min(repeats))} to {figure(max(repeats))}"
        sentences.append(f"It is the mean of {len(repeats)} repeats, which score {spread}.")
    if model.baseline_on_same_rows:
        sentences.append(f"On the same rows, the overall mean scores {score_text(model.baseline_on_same_rows)}.")
    return sentences + ([model.why_units_differ] if model.why_units_differ else [])


def comparison_text(comparison: Comparison, metric: str) -> str:
    """Say which of two models scores worse, by how much, and whether chance could explain it."""
    difference, interval = comparison.difference.value, comparison.interval
    first, second, rows = quoted(comparison.first), quoted(comparison.second), ROW.counted(comparison.rows)
    if difference is None:
        return f"{first} and {second} cannot be compared. {comparison.difference.reason}"
    if not difference:
        return f"{first} and {second} score the same on the {rows} that both predict."
    worse, other = (second, first) if (difference > 0) == METRICS[metric].higher_is_better else (first, second)
    gap = interval if difference > 0 else interval.negated()
    # A limit of exactly 0 says no more than the verdict does.
    limits = "" if gap.bounds == (0, None) else interval_text(gap)
    sentences = [
        f"{worse} scores {figure(abs(difference))} worse than {other}{limits} on the {rows} that both predict."
    ]
    if comparison.better is not None:
        sentences.append(f"That is more than chance explains, so {quoted(comparison.better)} is better.")
    elif interval.bounds:
        sentences.append("These data do not show that either is better.")
    return " ".join([*sentences, *filter(None, [interval.note])])
