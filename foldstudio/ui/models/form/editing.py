"""How one change to the settings bears on the others."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from foldstudio.study.settings.settings import Settings

if TYPE_CHECKING:
    from foldstudio.table.table import Table

# What was chosen for one column or plan would be wrong for the next.
_RESETS = {
    "group": ("dismiss", "no_group", "blank_ids", "exact_ids"),
    "group_pattern": ("dismiss",),
    "outcome": ("outcome_kind", "positive", "metric", "outcome_is", "prediction"),
    "outcome_kind": ("positive", "metric"),
    "fold_column": ("folds",),
    "keep_folds": ("keep_from",),
    "keep_from": ("keep_folds",),
    "member": ("dismiss", "sheet", "header_row", "last_row", "keep_rows", "drop_rows"),
    "sheet": ("dismiss", "header_row", "last_row", "keep_rows", "drop_rows"),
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
    cleared: dict[str, Any] = dict.fromkeys(resets - changes.keys())
    if "outcome" in moved and "dismiss" not in changes:
        cleared.setdefault("dismiss", tuple(one for one in settings.dismiss if one.startswith(_DISMISSALS_OF_IDS)))
    return replace(changed, **cleared)


def within(settings: Settings, table: "Table") -> Settings:
    """Return the settings without the columns that a table no longer has after being read in a new way."""
    lost = {
        name: None
        for name, value in settings.given().items()
        if Settings.declarations()[name].names_column
        and not all(_has(table, name, column) for column in (value if isinstance(value, tuple) else [value]))
    }
    return edited(settings, lost)


def _has(table: "Table", setting: str, column: str) -> bool:
    is_prefix = setting == "prediction" and any(name.startswith(column) for name in table.names)
    return is_prefix or table.find(column) is not None
