"""Reads each column's chosen kind and role from the settings, and turns a new choice into a change of them."""

from collections.abc import Iterable
from typing import Any

from foldstudio.base.settings.column_kinds import KINDS, Kind, kinds_chosen
from foldstudio.settings.applicability import applicable_settings
from foldstudio.settings.settings import Settings
from foldstudio.table.table import Table

PREDICTOR, LEFT_OUT, FURTHER_GROUP = "predictor", "exclude", "further group"
# A role goes by the name of its setting. A column that several settings name shows the first.
ROLE_TITLES = {
    "outcome": "Outcome",
    "group": "Group",
    FURTHER_GROUP: "Part of the group's ID",
    "link": "Link",
    "weight": "Exposure",
    "time": "Time",
    "fold_column": "Folds",
    "tariff": "Tariff",
    "prediction": "Predictions",
    PREDICTOR: "Predictor",
    LEFT_OUT: "Left out",
}
KIND_TITLES: dict[Kind, str] = {"number": "Number", "category": "Category", "date": "Date", "text": "Text", "id": "ID"}
_OUTCOME_KINDS: dict[Kind | None, str] = {"number": "number", "category": "class"}
_IN_USE = tuple(role for role in ROLE_TITLES if role not in (FURTHER_GROUP, PREDICTOR, LEFT_OUT))


class ColumnChoices:
    """`wishes` also has the settings that do not apply yet, such as columns left out before there is an outcome."""

    def __init__(self, table: Table, settings: Settings, wishes: Settings) -> None:
        self._table, self._settings, self._wishes = table, settings, wishes
        self.kinds = {self._spelled(name): kind for name, kind in kinds_chosen(settings.kind)}
        if settings.outcome and settings.outcome_kind:
            self.kinds[self._spelled(settings.outcome)] = "number" if settings.outcome_kind == "number" else "category"
        self.roles = dict.fromkeys(self._named(wishes, LEFT_OUT), LEFT_OUT)
        self.roles |= {name: role for role in reversed(_IN_USE) for name in self._named(settings, role)}

    def kinds_for(self, name: str) -> Iterable[Kind]:
        return [kind for kind in KINDS if kind in _OUTCOME_KINDS or self.roles.get(name) != "outcome"]

    def roles_for(self, name: str) -> list[str]:
        settings = self._settings
        usable = {*applicable_settings(settings), "time", PREDICTOR, LEFT_OUT}
        if settings.group and self.roles.get(name) != "group":
            usable.add(FURTHER_GROUP)
        if self._table.parts:
            usable.discard("fold_column")
        return [role for role in ROLE_TITLES if role in usable]

    def with_kind(self, name: str, kind: Kind | None) -> dict[str, Any]:
        """Return the changes that give a column this kind, or with None its guessed one."""
        others = [f"{other}={its}" for other, its in kinds_chosen(self._wishes.kind) if self._spelled(other) != name]
        changes: dict[str, Any] = {"kind": (*others, f"{name}={kind}") if kind else others}
        if self.roles.get(name) == "outcome":
            changes["outcome_kind"] = _OUTCOME_KINDS.get(kind)
        return changes

    def with_role(self, name: str, role: str) -> dict[str, Any]:
        """Return the changes that take a column out of its present role, and give it this one."""
        named = {one: self._named(self._wishes, one) for one in (*_IN_USE, PREDICTOR, LEFT_OUT)}
        after = {one: [other for other in names if other != name] for one, names in named.items()}
        if role == FURTHER_GROUP:
            after["group"].append(name)
        elif role in ("group", "outcome", "weight", "time"):
            after[role] = [name]
        # Unless some predictors are named, all suitable columns are.
        elif role != PREDICTOR or named[PREDICTOR]:
            after[role].append(name)
        changes: dict[str, Any] = {one: names or None for one, names in after.items() if names != named[one]}
        if role == "time" and "time" not in applicable_settings(self._settings):
            changes["target"] = "later"
        return changes

    def _named(self, settings: Settings, role: str) -> list[str]:
        value = getattr(settings, role) or ()
        return [self._spelled(name) for name in ((value,) if isinstance(value, str) else value)]

    def _spelled(self, name: str) -> str:
        """Spell a name as the table does, which a project from the command line need not."""
        return name if self._table.find(name) is None else self._table.column(name).name
