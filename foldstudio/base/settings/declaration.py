"""Lets a setting be declared once, for the command line, the API, the project file and the form alike."""

import difflib
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum, auto
from functools import cache
from typing import Any, Self

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted


class Stage(IntEnum):
    """Each setting names the first step that reads it. Changing the setting outdates that step and the later ones."""

    # Reading the table and the columns in use. This is the safe choice, and the default.
    DATA = auto()
    # Making the folds. The searches that do not look at the folds keep their results.
    PLAN = auto()
    SEARCH = auto()
    FIT = auto()
    # The one further fit, for the test part.
    TEST = auto()
    SCORES = auto()
    VERDICT = auto()
    REPORT = auto()


@dataclass(frozen=True)
class Exclusion:
    """Describes a state of the other settings in which a setting would be ignored, and the reason to tell the user."""

    holds: Callable[[Any], object]
    reason: str


@dataclass(frozen=True)
class Declaration:
    """Describes one setting: its label, its help text and how its values are parsed and checked."""

    label: str
    help: str
    # Turns a typed or stored value into the setting's type; raises ValueError with what it expects.
    parse: Callable[[Any], object]
    metavar: str = ""
    choices: tuple[str, ...] = ()
    repeatable: bool = False
    # For a setting that takes one value, the one that takes any further ones.
    further: Remedy | None = None
    # A value, or a function of the settings. None where there is no default, or where the data decides it.
    default: object = None
    unless: tuple[Exclusion, ...] = ()
    stage: Stage = Stage.DATA

    @property
    def default_text(self) -> str:
        """Return a fixed default as a user would type it, or "" if there is none."""
        if self.default is None or callable(self.default):
            return ""
        values = self.default if isinstance(self.default, tuple) else (self.default,)
        return ",".join(f"{one:g}" if isinstance(one, float) else str(one) for one in values)

    @property
    def is_switch(self) -> bool:
        return self.parse is switch

    @property
    def names_column(self) -> bool:
        return self.metavar == "COLUMN"

    def accept(self, value: object) -> object:
        several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
        if self.repeatable:
            values: Any = () if value is None else value if several else (value,)
            return tuple(dict.fromkeys(self._accept_one(one) for one in values))
        if value is None:
            return False if self.is_switch else None
        if several and self.parse is text:
            return self.only(value)  # type: ignore[arg-type]
        return self._accept_one(value)

    def only(self, values: Iterable[object]) -> object:
        """Return the one distinct value among `values`. Raise InputError if they differ, rather than drop any."""
        distinct = tuple(dict.fromkeys(map(self._accept_one, values)))
        if len(distinct) > 1:
            given = listing([quoted(str(one)) for one in distinct])
            remedies = [replace(self.further, value=distinct[1:])] if self.further else []
            raise InputError(f"{self.label} takes one value, but was given {given}. Keep one.", *remedies)
        return distinct[0] if distinct else None

    def _accept_one(self, value: object) -> object:
        try:
            parsed = self.parse(value)
            if self.choices and parsed not in self.choices:
                raise ValueError(listing(self.choices, most=len(self.choices), last="or"))
        except ValueError as expected:
            raise InputError(f"{self.label} must be {expected}, not {quoted(str(value))}.") from None
        return parsed


def text(value: object) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def switch(value: object) -> bool:
    if value not in (True, False):
        raise ValueError("true or false")
    return bool(value)


def whole_number(least: int, most: int | None = None) -> Callable[[object], int]:
    expected = f"a whole number from {least:,}" + (" up" if most is None else f" to {most:,}")

    def parse(value: object) -> int:
        is_whole = isinstance(value, numbers.Integral) and not isinstance(value, bool)
        if not is_whole and not (isinstance(value, str) and value.strip().isdecimal()):
            raise ValueError(expected)
        number = int(str(value))
        if number < least or (most is not None and number > most):
            raise ValueError(expected)
        return number

    return parse


def setting(
    label: str,
    help: str,
    parse: Callable[[Any], object] = text,
    *,
    metavar: str = "",
    choices: Iterable[str] = (),
    repeatable: bool = False,
    further: Remedy | None = None,
    default: object = None,
    unless: Iterable[Exclusion] = (),
    stage: Stage = Stage.DATA,
) -> Any:
    """Declare a setting as a dataclass field, which is None, empty or off until the user sets it."""
    declaration = Declaration(
        label, help, parse, metavar, tuple(choices), repeatable, further, default, tuple(unless), stage
    )
    if declaration.default_text:
        declaration = replace(declaration, help=f"{help.removesuffix('.')} (default {declaration.default_text}).")
    return field(default=declaration.accept(None), metadata={"declaration": declaration})


@dataclass(frozen=True, kw_only=True)
class Declared:
    """Serves as the base of dataclasses of settings, and parses and checks each value on construction."""

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            object.__setattr__(self, name, declaration.accept(getattr(self, name)))

    @classmethod
    @cache
    def declarations(cls) -> Mapping[str, Declaration]:
        return {one.name: one.metadata["declaration"] for one in fields(cls)}

    @classmethod
    def taken_from(cls, other: object) -> Self:
        """Build these settings from the attributes of the same names on `other`, such as parsed arguments."""
        return cls(**{name: getattr(other, name, None) for name in cls.declarations()})

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        """Build these settings from a caller's keywords, and suggest the right name for a misspelled one."""
        known = cls.declarations()
        for name in keywords:
            if name not in known:
                near = difflib.get_close_matches(name, known, n=1)
                hint = f"Did you mean {near[0]}?" if near else f"The settings are {', '.join(known)}."
                raise InputError(f"There is no setting {name}. {hint}")
        return cls(**keywords)

    def without(self, names: Iterable[str]) -> Self:
        unset: dict[str, Any] = dict.fromkeys(names)
        return replace(self, **unset)

    def up_to(self, stage: Stage) -> Self:
        """Return the settings that the work up to and including `stage` depends on."""
        return self.without(name for name, declaration in self.declarations().items() if declaration.stage > stage)

    def changes(self, other: Self) -> dict[str, Stage]:
        """Return the names of the settings that differ in `other`, each with its stage."""
        declared = self.declarations().items()
        return {name: one.stage for name, one in declared if getattr(self, name) != getattr(other, name)}

    def first_change(self, other: Self) -> Stage:
        """Return the earliest stage whose settings differ in `other`, or the last stage if none does."""
        return min(self.changes(other).values(), default=max(Stage))

    def in_force(self, name: str) -> Any:
        """Return the value that the user has set, or else the declared default."""
        if (value := getattr(self, name)) is not None:
            return value
        default = self.declarations()[name].default
        return default(self) if callable(default) else default

    def given(self) -> dict[str, Any]:
        """Return the settings that the user has set, by name."""
        values = {name: getattr(self, name) for name in self.declarations()}
        return {name: v for name, v in values.items() if v is not None and v is not False and v != ()}
