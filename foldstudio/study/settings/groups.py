"""The settings that say which rows must stay together."""

from dataclasses import dataclass

from foldstudio.base.setting import Declared, Exclusion, setting, switch

NO_GROUP = Exclusion(lambda settings: not settings.group, "there is no group column")


@dataclass(frozen=True, kw_only=True)
class GroupSettings(Declared):
    group: tuple[str, ...] = setting(
        "Group",
        "The ID whose rows stay together. Several columns together make one ID.",
        metavar="COLUMN",
        repeatable=True,
    )
    no_group: bool = setting(
        "No groups",
        "Treat each row as its own group.",
        switch,
        unless=[Exclusion(lambda settings: settings.group, "a group column is chosen")],
    )
    link: tuple[str, ...] = setting(
        "Link groups by",
        "Groups that share a value of this column, such as a household, stay together too.",
        metavar="COLUMN",
        repeatable=True,
        unless=[NO_GROUP],
    )
    blank_ids: str | None = setting(
        "Blank IDs",
        "What to do with rows that have no ID.",
        choices=("exclude", "own", "together", "fill-down"),
        unless=[NO_GROUP],
    )
    exact_ids: bool = setting("Exact IDs", "Take IDs exactly as they are spelled.", switch, unless=[NO_GROUP])
