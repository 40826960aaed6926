"""The ways forward that the window offers as buttons."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import CHOOSE, Remedy
from foldstudio.study.settings.settings import Settings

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


@dataclass(frozen=True)
class NameParts:
    label: str


@dataclass(frozen=True)
class FindData:
    label: str


@dataclass(frozen=True)
class VouchForData:
    label: str


@dataclass(frozen=True)
class Retry:
    label: str


@dataclass(frozen=True)
class Reload:
    label: str


@dataclass(frozen=True)
class Dismiss:
    """Ask for a reason, and dismiss a suspected leak with it."""

    label: str
    finding: Finding
    suggested_reason: str = ""


@dataclass(frozen=True)
class ShowLeaks:
    label: str


@dataclass(frozen=True)
class SearchAgain:
    label: str


LeakOffer: TypeAlias = Dismiss | ShowLeaks | SearchAgain
Offer: TypeAlias = (
    LeakOffer | Apply | Choose | ShowGroups | OpenAnew | NameParts | FindData | VouchForData | Retry | Reload
)


def offers_for(remedies: tuple[Remedy, ...]) -> Iterator[Offer]:
    """Those remedies that the window has a control for."""
    for remedy in remedies:
        if remedy.setting in _SETTABLE and remedy.value is CHOOSE:
            yield Choose(remedy.label + "…", remedy.setting)
        elif remedy.setting in _SETTABLE or (remedy.setting == "splitter" and remedy.value is None):
            yield Apply(remedy.label, {remedy.setting: remedy.value})
