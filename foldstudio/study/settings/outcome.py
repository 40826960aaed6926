"""The settings that name the outcome and its exposure, and say how to read them."""

from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, Exclusion, setting
from foldstudio.base.settings.remedy import Remedy

NO_OUTCOME = Exclusion(lambda settings: not settings.outcome, "no outcome is chosen")
NO_EXPOSURE = Exclusion(lambda settings: not settings.weight, "no exposure column is chosen")


@dataclass(frozen=True, kw_only=True)
class OutcomeSettings(Declared):
    outcome: str | None = setting(
        "Outcome",
        "The column that the model will predict.",
        metavar="COLUMN",
        further=Remedy("Even out the others as well", "balance"),
    )
    outcome_kind: str | None = setting(
        "Outcome kind",
        "Text or two values are classes unless you say otherwise.",
        choices=("number", "class"),
        unless=[NO_OUTCOME],
    )
    positive: str | None = setting(
        "Positive class", "The class that a predicted probability is of.", metavar="VALUE", unless=[NO_OUTCOME]
    )
    weight: str | None = setting("Exposure", "Each row's exposure or weight.", metavar="COLUMN")
    outcome_is: str | None = setting(
        "Outcome is",
        "Whether the outcome is a total or already a rate per exposure.",
        choices=("total", "rate"),
        default="total",
        unless=[NO_OUTCOME, NO_EXPOSURE],
    )
