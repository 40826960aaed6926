"""These functions put scores into words, so that the terminal and the report say the same."""

import math

from foldstudio.base.words import Noun, figure, quoted, rounded
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.weighting.units import UNITS


def scoring_sentence(metric: str, unit: str, noun: Noun, positive: str | None = None) -> str:
    of_class = "" if positive is None else f" The positive class is {quoted(positive)}."
    return f"Scores are {METRICS[metric].title}, with {noun.put_into(UNITS[unit].wording)}.{of_class}"


def score_text(score: Score) -> str:
    return "undefined" if score.value is None else figure(score.value)


def limits_text(low: float, high: float) -> str:
    """Write two limits to the same decimals, which give the interval's width two digits."""
    if not 1e-8 < high - low < 1e15:
        return rounded(f"{figure(low)} to {figure(high)}", low, high)
    decimals = max(0, 1 - math.floor(math.log10(high - low)))
    return rounded(f"{low:z,.{decimals}f} to {high:z,.{decimals}f}", low, high)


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
