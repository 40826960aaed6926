"""The ways forward that the window offers as buttons."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TypeAlias

from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import CHOOSE, Remedy
from foldstudio.settings.settings import Settings

_SETTABLE = frozenset(Settings.declarations()) - {"dismiss", "splitter"}


@dataclass(frozen=True)
class Apply:
    label: str
    changes: Mapping[str, object]


@dataclass(frozen=True)
class Choose:
    """Take the user to a setting's control."""

    label: str
    setting: str


@dataclass(frozen=True)
class ShowGroups:
    label: str
    groups: tuple[int, ...]


@dataclass(frozen=True)
class OpenAnew:
    label: str
    path: Path
    settings: Settings


class Action(Enum):
    NAME_PARTS = auto()
    FIND_DATA = auto()
    VOUCH_FOR_DATA = auto()
    RETRY = auto()
    RELOAD = auto()
    SHOW_LEAKS = auto()
    SEARCH_AGAIN = auto()


@dataclass(frozen=True)
class Act:
    """Do something that needs no further detail."""

    label: str
    action: Action


@dataclass(frozen=True)
class Dismiss:
    """Ask for a reason, and dismiss a suspected leak with it."""

    label: str
    finding: Finding
    suggested_reason: str = ""


Offer: TypeAlias = Apply | Choose | ShowGroups | OpenAnew | Act | Dismiss


def offers_for(remedies: tuple[Remedy, ...]) -> Iterator[Offer]:
    """Those remedies that the window has a control for."""
    for remedy in remedies:
        if remedy.setting in _SETTABLE and remedy.value is CHOOSE:
            yield Choose(remedy.label + "…", remedy.setting)
        elif remedy.setting in _SETTABLE or (remedy.setting == "splitter" and remedy.value is None):
            yield Apply(remedy.label, remedy.changes)
