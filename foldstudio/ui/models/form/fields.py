"""A setting as a control shows it."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Option:
    value: object
    label: str
    help: str = ""


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    help: str
    # The value in force, which is the default where the user has not chosen.
    value: Any
    options: tuple[Option, ...] = ()
    # What an empty control says.
    placeholder: str = ""
    # A line under the control.
    note: str = ""
    suggestions: tuple[str, ...] = ()
