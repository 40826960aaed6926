"""The table of what each model would flag at the thresholds that the user has named."""

from collections.abc import Iterator, Sequence

from foldstudio.base.words import figure, fixed, percent, shortened
from foldstudio.report.document import Block, Paragraph, TableBlock
from foldstudio.scoring.measures.thresholds import RankedRisks
from foldstudio.scoring.results import Scores

_FIGURES = ("Threshold", "Flagged", "Sensitivity", "Specificity", "PPV", "NPV", "Net benefit", "If all are treated")
_ADVICE = (
    "A risk at or above the threshold is flagged. Choose it from the harm of a miss and of a false alarm: "
    "one picked for its figures on these rows will do worse on new ones."
)


def risks_by_model(scores: Scores, *, on_test: bool = False) -> dict[str, RankedRisks]:
    """Return the risks of each model that predicts them, best first."""
    measures = scores.measures
    ranked = {name: measures.models[name] for name in (measures.ranking.order if measures.ranking else measures.models)}
    of_part = {name: one.test if on_test else one for name, one in ranked.items()}
    return {name: one.risks for name, one in of_part.items() if one and one.risks}


def threshold_blocks(scores: Scores, thresholds: Sequence[float], *, with_test: bool = True) -> Iterator[Block]:
    if not thresholds or not scores.predictions:
        return
    parts = {"Thresholds, on the folds": risks_by_model(scores)}
    parts |= {"On the test part": risks_by_model(scores, on_test=True)} if with_test else {}
    for corner, models in parts.items():
        rows = [_row(name, risks, threshold) for threshold in sorted(thresholds) for name, risks in models.items()]
        if rows:
            yield TableBlock((corner, *_FIGURES), tuple(rows))
    yield Paragraph(_ADVICE if any(parts.values()) else "No model has risks to hold against a threshold.", "aside")


def _row(name: str, risks: RankedRisks, threshold: float) -> tuple[str, ...]:
    at = risks.at(threshold)
    shares = (at.flagged, at.sensitivity, at.specificity, at.ppv, at.npv)
    return (
        shortened(name, 24),
        f"{figure(100 * threshold, 6)}%",
        *("n/a" if one is None else percent(one, 1) for one in shares),
        fixed(at.net_benefit, 4),
        fixed(at.net_benefit_of_all, 4),
    )
