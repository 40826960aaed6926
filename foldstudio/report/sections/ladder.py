"""Puts the ladder into words, for its chart and for the terminal."""

from foldstudio.report.sections.answer import model_name
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Ladder, Rung, Scores

LADDER_KEY, LADDER_TITLE = "scores:ladder", "If the model must predict new …"


def rung_text(rung: Rung) -> str:
    return f"{rung.gain_text} (this plan)" if rung.is_plan else rung.gain_text


def gain_heading(scores: Scores, ladder: Ladder) -> str:
    """Say whose gain it is, and on how many rows if the ranked table scores more."""
    in_table = next(one.scored_rows for one in scores.predictions if one.name == ladder.model)
    rows = f", on {ladder.rows:,} of the rows" if ladder.rows < in_table else ""
    return f"Gain of {model_name(scores, ladder.model)} over {ladder.baseline}{rows}"


def ladder_caption(scores: Scores, ladder: Ladder) -> str:
    if len(ladder.rungs) == 1:
        return "No group, site, order or time was found by which to hold rows out in another way."
    why = ", since trees profit most from a leak" if len(scores.fitted) > 1 else ""
    text = f"Each bar is a new fit of {model_name(scores, ladder.model)}{why}. "
    text += f"All are scored on the same rows, in {METRICS[scores.metric].title}."
    if scores.baseline.by_group:
        text += f" The answer's baseline, {scores.baseline.title}, is harder to beat but needs a history."
    return text
