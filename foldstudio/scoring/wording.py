"""Scores in words, for the terminal and the report alike."""

from foldstudio.base.words import Noun, figure
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Score
from foldstudio.scoring.units import UNITS


def scoring_sentence(metric: str, unit: str, noun: Noun) -> str:
    return f"Scores are {METRICS[metric].title}, with {noun.put_into(UNITS[unit].wording)}."


def score_text(score: Score) -> str:
    return "undefined" if score.value is None else figure(score.value)


def bounds_text(bounds: tuple[float, float]) -> str:
    return f"95% interval {figure(bounds[0])} to {figure(bounds[1])}"
