"""These values hold a study's fitted reference models, for the scores, the report and the export."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import percent
from foldstudio.models.family import Family
from foldstudio.scoring.prediction import OutOfFold
from foldstudio.scoring.results import Leakage
from foldstudio.study.ladder.results import FittedLadder


@dataclass(frozen=True)
class LeftOut:
    """Names a column that is not a predictor, with the reason as a phrase such as "the outcome"."""

    name: str
    reason: str


@dataclass(frozen=True, eq=False)
class FittedModel:
    """Holds one reference model's predictions, and what was learned about it."""

    name: str
    # linear or trees, which is also its name unless one of the user's predictions has that.
    kind: str
    # Rates, where a number has an exposure.
    predictions: OutOfFold
    # Each predictor with the rise in deviance when it is shuffled, as a share of the deviance. The largest is first.
    importance: tuple[tuple[str, float], ...]
    # None where the study has no leakage check.
    leakage: Leakage | None


@dataclass(frozen=True, eq=False)
class Fits:
    """Holds all the reference models of a study, and what they learned from."""

    models: tuple[FittedModel, ...]
    family: Family
    predictors: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    # The smallest share of its training rows that any split used.
    sampled_share: float
    # What a reader should know about the fits, as sentences.
    notes: tuple[str, ...]
    # Each predictor's out-of-fold gain by itself, strongest first.
    strength: Mapping[str, float]
    # None until the rungs are fitted, which the window does after it has shown the answer.
    ladder: FittedLadder | None = None

    @property
    def findings(self) -> tuple[Finding, ...]:
        if self.sampled_share == 1:
            return ()
        message = (
            "To save time, the reference models were trained on a random sample of whole groups, as little as "
            f"{percent(self.sampled_share)} of a split's training rows. With all of them they may score better."
        )
        return (Finding("fit-sampled", "info", message, remedies=(Remedy("Fit on all rows", "fit_all", True),)),)

    def summary(self) -> dict[str, Any]:
        """Return what the models learned from as plain data for JSON."""
        return {
            "family": self.family.name,
            "predictors": list(self.predictors),
            "strength": dict(self.strength),
            "left_out": {one.name: one.reason for one in self.left_out},
            "importance": {one.name: dict(one.importance) for one in self.models},
            "sampled_share": self.sampled_share,
            "notes": list(self.notes),
        }
