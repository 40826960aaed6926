"""Every setting of a study. None means that the user has not chosen; `choices` fills in the defaults."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from foldstudio.base.remedy import Remedy
from foldstudio.base.setting import setting, switch, text, whole_number
from foldstudio.engine.methods import METHODS
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.study.settings.targets import TARGETS
from foldstudio.table.read_settings import ReadSettings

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
class Settings(ReadSettings):
    target: str | None = setting(
        "The model will predict", "What the model will predict; it decides the plan.", choices=TARGETS
    )
    group: tuple[str, ...] = setting(
        "Group",
        "The ID whose rows stay together. Several columns together make one ID.",
        metavar="COLUMN",
        repeatable=True,
    )
    no_group: bool = setting("No groups", "Treat each row as its own group.", switch)
    link: tuple[str, ...] = setting(
        "Link groups by",
        "Groups that share a value of this column, such as a household, stay together too.",
        metavar="COLUMN",
        repeatable=True,
    )
    blank_ids: str | None = setting(
        "Blank IDs",
        "What to do with rows that have no ID.",
        choices=("exclude", "own", "together", "fill-down"),
    )
    exact_ids: bool = setting("Exact IDs", "Take IDs exactly as they are spelled.", switch)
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
    )
    positive: str | None = setting("Positive class", "The class that a predicted probability is of.", metavar="VALUE")
    method: str | None = setting("Method", "How groups are assigned.", choices=(*METHODS, CUSTOM))
    folds: int | None = setting("Folds", "How many folds (default 5).", whole_number(2, MOST_FOLDS), metavar="K")
    seed: int | None = setting(
        "Seed", "The same seed gives the same folds (default 1).", whole_number(0, 2**63 - 1), metavar="N"
    )
    repeats: int | None = setting(
        "Repeats", "How many different plans to make (default 1).", whole_number(1, MOST_REPEATS), metavar="R"
    )
    balance: tuple[str, ...] = setting(
        "Also balance", "A further column to even out across the folds.", metavar="COLUMN", repeatable=True
    )
    weight: str | None = setting("Exposure", "Each row's exposure or weight.", metavar="COLUMN")
    outcome_is: str | None = setting(
        "Outcome is",
        "Whether the outcome is a total or already a rate per exposure.",
        choices=("total", "rate"),
    )
    size_by: str | None = setting(
        "Fold size in", "What a fold's size is counted in.", choices=("rows", "groups", "weight")
    )
    shares: tuple[float, ...] | None = setting(
        "Shares", "A holdout's train, (validate,) test shares (default 80,20).", _shares, metavar="70,15,15"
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
    )
    splitter: object = setting(
        "Splitter",
        "Your own splitting function, for the custom method.",
        _function_or_text,
        metavar="FILE.py:NAME",
    )
    keep_folds: str | None = setting(
        "Keep folds in",
        "Groups labelled in this column keep their fold; its blanks get filled.",
        metavar="COLUMN",
    )
    keep_from: str | None = setting(
        "Keep folds from", "Groups in this earlier lookup file keep their fold.", metavar="LOOKUP"
    )
    fold_column: tuple[str, ...] = setting(
        "Fold column",
        "Audit the folds in this column instead of making new ones.",
        metavar="COLUMN",
        repeatable=True,
    )
    prediction: tuple[str, ...] = setting(
        "Predictions",
        "One model's out-of-fold predictions: a column, or the prefix of one column per class or repeat.",
        metavar="COLUMN",
        repeatable=True,
    )
    metric: str | None = setting("Metric", "What a score measures (default rmse or log-loss).", choices=METRICS)
    unit: str | None = setting(
        "Weighting unit", "What counts equally in a score (default record, or weight with exposure).", choices=UNITS
    )

    @property
    def keeps_earlier_folds(self) -> bool:
        return bool(self.keep_folds or self.keep_from)
