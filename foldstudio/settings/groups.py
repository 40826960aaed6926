"""The settings that say which rows must stay together."""

import re
from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, Exclusion, setting, switch, whole_number

NO_GROUP = Exclusion(lambda settings: not settings.group, "there is no group column")
_GROUP = Exclusion(lambda settings: settings.group, "a group column is chosen")


def _pattern(value: object) -> str:
    pattern = str(value.pattern if isinstance(value, re.Pattern) else value)
    try:
        if re.compile(pattern).groups:
            return pattern
    except (re.error, OverflowError, RecursionError):
        pass
    raise ValueError(r"a regular expression with round brackets around the ID, such as (P\d+)_")


@dataclass(frozen=True, kw_only=True)
class GroupSettings(Declared):
    group: tuple[str, ...] = setting(
        "Group",
        "The ID, such as a patient's, whose rows stay in one fold. Several columns together make one ID.",
        metavar="COLUMN",
        repeatable=True,
    )
    group_pattern: str | None = setting(
        "ID pattern",
        "Take the ID from within the first group column: the first capture group of this regular expression.",
        _pattern,
        metavar="REGEX",
        unless=[NO_GROUP],
    )
    no_group: bool = setting(
        "No groups",
        "Treat each row as its own group.",
        switch,
        unless=[_GROUP],
    )
    run_length: int | None = setting(
        "Run length",
        "Without a group column, keep runs of this many consecutive rows together, as for readings of a signal.",
        whole_number(2),
        metavar="N",
        unless=[_GROUP],
    )
    link: tuple[str, ...] = setting(
        "Link groups by",
        "Groups that share a value of this column, such as a household, stay together too.",
        metavar="COLUMN",
        repeatable=True,
        unless=[NO_GROUP],
    )
    join_matches: bool = setting(
        "Keep matching IDs together",
        "IDs that seem to be one entity, by their traits or by a prefix or suffix, stay together, as do copied rows.",
        switch,
    )
    blank_ids: str | None = setting(
        "Blank IDs",
        "What to do with rows that have no ID.",
        choices=("exclude", "own", "together", "fill-down"),
        unless=[NO_GROUP],
    )
    exact_ids: bool = setting("Exact IDs", "Take IDs exactly as they are spelled.", switch, unless=[NO_GROUP])
