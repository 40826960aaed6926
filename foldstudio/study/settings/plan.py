"""The settings that say how folds are made. Each method's `accepted_settings` lists those that apply to it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from foldstudio.base.setting import Declared, Exclusion, setting, text, whole_number
from foldstudio.engine.methods import METHODS
from foldstudio.study.settings.targets import TARGETS

CUSTOM = "custom"
MOST_FOLDS = 1000
MOST_REPEATS = 100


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


def _share(value: object) -> float:
    typed = str(value).strip()
    try:
        share = float(typed[:-1]) / 100 if typed.endswith("%") else float(typed)
    except ValueError:
        share = math.nan
    if not 0 < share < 1:
        raise ValueError("a share between 0 and 1, such as 0.2")
    return share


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
    )
    folds: int | None = setting("Folds", "How many folds.", whole_number(2, MOST_FOLDS), metavar="K", default=5)
    seed: int | None = setting(
        "Seed", "The same seed gives the same folds.", whole_number(0, 2**63 - 1), metavar="N", default=1
    )
    repeats: int | None = setting(
        "Repeats", "How many different plans to make.", whole_number(1, MOST_REPEATS), metavar="R", default=1
    )
    balance: tuple[str, ...] = setting(
        "Also balance", "A further column to even out across the folds.", metavar="COLUMN", repeatable=True
    )
    size_by: str | None = setting(
        "Fold size in",
        "What a fold's size is counted in.",
        choices=("rows", "groups", "weight"),
        default=lambda settings: "weight" if settings.weight else "rows",
    )
    shares: tuple[float, ...] | None = setting(
        "Shares", "A holdout's train, (validate,) test shares.", _shares, metavar="70,15,15", default=(80.0, 20.0)
    )
    test_share: float | None = setting(
        "Test share", "Set a balanced test part aside, then fold the rest.", _share, metavar="0.2"
    )
    time: str | None = setting("Time", "The dates or numbers that order the rows.", metavar="COLUMN")
    gap: int | None = setting(
        "Gap",
        "How many distinct times to leave out before each validation window.",
        whole_number(0),
        metavar="N",
        default=0,
    )
    splitter: object = setting(
        "Splitter",
        "Your own splitting function, for the custom method.",
        _function_or_text,
        metavar="FILE.py:NAME",
    )
