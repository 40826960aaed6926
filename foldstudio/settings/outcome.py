"""The settings that name the outcome and its exposure, and say how to read them."""

import math
from contextlib import suppress
from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, Exclusion, setting
from foldstudio.base.settings.durations import DAYS_IN, Duration
from foldstudio.base.settings.remedy import Remedy

NO_OUTCOME = Exclusion(lambda settings: not settings.outcome, "no outcome is chosen")
NO_EXPOSURE = Exclusion(lambda settings: not settings.weight, "no exposure column is chosen")
_NO_FOLLOW_UP = Exclusion(lambda settings: not settings.follow_up, "no follow-up is chosen")
_HAS_FOLLOW_UP = Exclusion(lambda settings: settings.follow_up, "the follow-up is the time at risk")


def _horizon(value: object) -> float | str:
    if (length := Duration.parse(str(value))) and length.count:
        return str(length)
    with suppress(ValueError):
        # A comma before three digits could mark thousands.
        if len(str(value).partition(",")[2]) != 3 and 0 < (time := float(str(value).replace(",", "."))) < math.inf:
            return int(time) if time.is_integer() else time
    raise ValueError("a number above 0, or a length such as 5y")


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
        choices=("number", "class", "survival"),
        unless=[NO_OUTCOME],
    )
    positive: tuple[str, ...] = setting(
        "Positive class",
        "A class that counts as the event, which a predicted probability is of. All other classes do not.",
        metavar="VALUE",
        repeatable=True,
        unless=[NO_OUTCOME],
    )
    follow_up: tuple[str, ...] = setting(
        "Follow-up",
        "For a time to an event, whose status is the outcome: how long each row was followed, or its start and end.",
        metavar="COLUMN",
        repeatable=True,
        unless=[NO_OUTCOME],
    )
    censored: tuple[str, ...] = setting(
        "Censored",
        "The status that means no event yet, such as alive. A third status is a competing event.",
        metavar="VALUE",
        repeatable=True,
        unless=[_NO_FOLLOW_UP],
    )
    follow_up_unit: str | None = setting(
        "Follow-up unit", "What the follow-up is counted in.", choices=DAYS_IN, unless=[_NO_FOLLOW_UP]
    )
    horizon: float | str | None = setting(
        "Horizon",
        "The time at which risk is judged, in the follow-up's unit or as 5y (default a round one that many reach).",
        _horizon,
        metavar="TIME",
        unless=[_NO_FOLLOW_UP],
    )
    weight: str | None = setting(
        "Exposure", "How much each row counts, such as its years on risk.", metavar="COLUMN", unless=[_HAS_FOLLOW_UP]
    )
    outcome_is: str | None = setting(
        "Outcome is",
        "Whether the outcome is a total or already a rate per exposure (default total, unless it is clearly a rate).",
        choices=("total", "rate"),
        unless=[NO_OUTCOME, NO_EXPOSURE],
    )
