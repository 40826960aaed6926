"""How one change to the settings bears on the others."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from foldstudio.base.settings.column_kinds import kinds_chosen
from foldstudio.settings.settings import Settings

if TYPE_CHECKING:
    from foldstudio.table.table import Table

# What is known when one outcome is predicted need not be for another, so its first fit asks again.
_OF_A_FIT = ("fit", "predictor", "predictors_confirmed")
# A column that leaves one of these becomes a predictor, which nobody has confirmed.
_NO_PREDICTORS = ("group", "link", "weight", "tariff", "prediction", "fold_column")
# What was chosen for one column or plan would be wrong for the next.
_RESETS = {
    "group": ("dismiss", "no_group", "run_length", "blank_ids", "exact_ids"),
    "group_pattern": ("dismiss",),
    "run_length": ("dismiss",),
    "follow_up": ("outcome_kind", "metric", "follow_up_unit", "horizon", "predictors_confirmed"),
    "outcome": ("outcome_kind", "positive", "follow_up", "censored", "metric", "outcome_is", "prediction", *_OF_A_FIT),
    "outcome_kind": ("positive", "metric"),
    "fold_column": ("folds",),
    "keep_folds": ("keep_from",),
    "keep_from": ("keep_folds",),
    "member": ("predictors_confirmed", "dismiss", "sheet", "header_row", "last_row", "keep_rows", "drop_rows"),
    "sheet": ("predictors_confirmed", "dismiss", "header_row", "last_row", "keep_rows", "drop_rows"),
}
# What the user has said of the IDs holds for any outcome.
_DISMISSALS_OF_IDS = ("same-entity", "similar-ids", "reused-ids")


def edited(settings: Settings, changes: Mapping[str, Any]) -> Settings:
    """Return the settings after a change, or raise InputError for a value that its setting cannot take."""
    changed = replace(settings, **changes)
    moved = [name for name in changes if getattr(changed, name) != getattr(settings, name)]
    resets = {other for name in moved for other in _RESETS.get(name, ())}
    if changed.group[:1] != settings.group[:1]:
        resets.add("group_pattern")
    if changes.get("no_group"):
        resets.add("group")
    # Predictions were out of fold only for the folds that they were made with.
    if settings.fold_column and not changed.fold_column:
        resets.add("prediction")
    if any(_columns(settings, name) - _columns(changed, name) for name in _NO_PREDICTORS):
        resets.add("predictors_confirmed")
    cleared: dict[str, Any] = dict.fromkeys(resets - changes.keys())
    if "outcome" in moved and "dismiss" not in changes:
        cleared.setdefault("dismiss", tuple(one for one in settings.dismiss if one.startswith(_DISMISSALS_OF_IDS)))
    changed = replace(changed, **cleared)
    return _with_one_outcome_kind(changed) if {"outcome", "outcome_kind"} & changes.keys() else changed


def _with_one_outcome_kind(settings: Settings) -> Settings:
    """Drop a kind of the outcome's column that no outcome can have, or that the outcome's kind contradicts."""
    allowed = {"number": ("number",), "class": ("category",)}.get(settings.outcome_kind or "", ("number", "category"))
    outcome = (settings.outcome or "").casefold()
    kept = [(name, kind) for name, kind in kinds_chosen(settings.kind) if name.casefold() != outcome or kind in allowed]
    return replace(settings, kind=tuple(f"{name}={kind}" for name, kind in kept))


def _columns(settings: Settings, name: str) -> set[str]:
    value = getattr(settings, name) or ()
    return {value} if isinstance(value, str) else set(value)


def within(settings: Settings, table: "Table") -> Settings:
    """Return the settings without the columns that a table no longer has after being read in a new way."""
    lost = {
        name: None
        for name, value in settings.given().items()
        if Settings.declarations()[name].names_column
        and not all(_has(table, name, column) for column in (value if isinstance(value, tuple) else [value]))
    }
    kinds = tuple(f"{name}={kind}" for name, kind in kinds_chosen(settings.kind) if table.find(name) is not None)
    return edited(settings, {**lost, "kind": kinds})


def _has(table: "Table", setting: str, column: str) -> bool:
    is_prefix = setting == "prediction" and any(name.startswith(column) for name in table.names)
    return is_prefix or table.find(column) is not None
