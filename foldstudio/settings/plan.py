"""The settings that say how folds are made. Each method's `accepted_settings` lists those that apply to it."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from foldstudio.base.settings.declaration import Declared, Exclusion, Stage, setting, text, whole_number
from foldstudio.base.settings.durations import Duration
from foldstudio.engine.methods import METHODS
from foldstudio.settings.targets import TARGETS

CUSTOM = "custom"
MOST_FOLDS = 1000
MOST_REPEATS = 100
_CUT_BY_DATE = Exclusion(
    lambda settings: settings.test_from and settings.method == "holdout",
    "the start of the test part alone decides this holdout",
)


def _shares(value: object) -> tuple[float, ...]:
    expected = "two or three positive numbers that add up to 100, such as 70,15,15"
    parts = re.split(r"[,/:; ]+", value.replace("%", "").strip()) if isinstance(value, str) else value
    try:
        shares = tuple(float(part) for part in parts) if isinstance(parts, Iterable) else ()
    except (TypeError, ValueError):
        raise ValueError(expected) from None
    if math.isclose(sum(shares), 1):
        shares = tuple(round(100 * share, 9) for share in shares)
    if len(shares) not in (2, 3) or min(shares) <= 0 or not math.isclose(sum(shares), 100, abs_tol=0.11):
        raise ValueError(expected)
    return shares


def share_of_one(value: object) -> float:
    typed = str(value).strip()
    try:
        share = float(typed[:-1]) / 100 if typed.endswith("%") else float(typed)
    except ValueError:
        share = math.nan
    if not 0 < share < 1:
        raise ValueError("a share between 0 and 1, such as 0.2")
    return share


def _time_format(value: object) -> str:
    is_format = isinstance(value, str) and re.fullmatch(r"(?:[^%]|%[aAbBdfGHIjmMpSuUVwWyYzZ%]){1,50}", value)
    if not (is_format and re.search("%[^%]", str(value))):
        raise ValueError("a strptime format, such as %d%m%y or %j/%y")
    return str(value)


def _has_no_times(settings: Any) -> bool:
    return not (settings.time or any(choice.endswith("=date") for choice in settings.kind))


def _length(least: int) -> Callable[[object], int | str]:
    """Make the parser of a count of distinct times, or of a duration, which it spells in the shortest way."""

    def parse(value: object) -> int | str:
        duration = Duration.parse(value) if isinstance(value, str) else None
        if duration and duration.count:
            return str(duration)
        try:
            return whole_number(least)(0 if duration else value)
        except ValueError as count:
            raise ValueError(f"{count}, or a duration such as 12h, 30d, 2w, 6m or 1y") from None

    return parse


def _time(value: object) -> str:
    typed = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if not typed:
        raise ValueError("a year, a date or a value of the time column")
    return typed


def _function_or_text(value: object) -> object:
    return value if callable(value) else text(value)


@dataclass(frozen=True, kw_only=True)
class PlanSettings(Declared):
    target: str | None = setting(
        "The model will predict", "What the model will predict; it decides the plan.", choices=TARGETS
    )
    method: str | None = setting(
        "Method",
        "How groups are assigned.",
        choices=(*METHODS, CUSTOM),
        unless=[Exclusion(lambda settings: settings.fold_column, "the folds come from a column of the data")],
        stage=Stage.PLAN,
    )
    folds: int | None = setting(
        "Folds",
        "How many folds, each scored in turn by a model trained on the others.",
        whole_number(2, MOST_FOLDS),
        metavar="K",
        default=5,
        stage=Stage.PLAN,
    )
    seed: int | None = setting(
        "Seed",
        "The same seed gives the same folds.",
        whole_number(0, 2**63 - 1),
        metavar="N",
        default=1,
        stage=Stage.PLAN,
    )
    repeats: int | None = setting(
        "Repeats",
        "How many different plans to make.",
        whole_number(1, MOST_REPEATS),
        metavar="R",
        default=1,
        unless=[_CUT_BY_DATE],
        stage=Stage.PLAN,
    )
    balance: tuple[str, ...] = setting(
        "Also balance", "A further column to even out across the folds.", metavar="COLUMN", repeatable=True
    )
    size_by: str | None = setting(
        "Fold size in",
        "What a fold's size is counted in.",
        choices=("rows", "groups", "weight"),
        default=lambda settings: "weight" if settings.weight else "rows",
        stage=Stage.PLAN,
    )
    shares: tuple[float, ...] | None = setting(
        "Shares",
        "A holdout's train, (validate,) test shares.",
        _shares,
        metavar="70,15,15",
        default=(80.0, 20.0),
        unless=[_CUT_BY_DATE],
        stage=Stage.PLAN,
    )
    test_share: float | None = setting(
        "Test share",
        "A share of the rows to put aside for one final score, before the rest is cut into folds.",
        share_of_one,
        metavar="0.2",
        unless=[
            Exclusion(lambda settings: settings.test_from, "the test part is already the rows from a given time on")
        ],
        stage=Stage.PLAN,
    )
    test_from: str | None = setting(
        "Test from",
        "Make the rows from this year, date or value of the time column on the test part.",
        _time,
        metavar="TIME",
        unless=[Exclusion(lambda settings: settings.keeps_earlier_folds, "kept folds go by group, and not by time")],
    )
    inner_folds: int | None = setting(
        "Inner folds",
        "Divide each split's training rows into this many folds, to tune a model on.",
        whole_number(2, MOST_FOLDS),
        metavar="N",
        stage=Stage.PLAN,
    )
    time: str | None = setting("Time", "The dates or numbers that order the rows.", metavar="COLUMN")
    time_format: str | None = setting(
        "Time format",
        "How the times are written, as a strptime format such as %d%m%y or %j/%y.",
        _time_format,
        metavar="FORMAT",
        unless=[Exclusion(_has_no_times, "there is no time column")],
    )
    gap: int | str | None = setting(
        "Gap",
        "The time left out before held-out rows: a duration such as 30d, 6m or 1y, or a count of distinct times.",
        _length(0),
        metavar="LENGTH",
        default=0,
        stage=Stage.PLAN,
    )
    window: int | str | None = setting(
        "Window",
        "Train only on the latest rows: a duration such as 90d or 2y, or a count of distinct times.",
        _length(1),
        metavar="LENGTH",
        stage=Stage.PLAN,
    )
    splitter: object = setting(
        "Splitter",
        "Your own splitting function, for the custom method.",
        _function_or_text,
        metavar="FILE.py:NAME",
        stage=Stage.PLAN,
    )
