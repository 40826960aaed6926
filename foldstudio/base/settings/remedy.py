"""Defines a remedy, which is a change of setting that resolves an error or a finding, and spells it for a shell."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Final

from foldstudio.base.system.shells import shell_phrase

CHOOSE: Final = Ellipsis


def option_for(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def option_words(setting: str, value: object) -> Iterator[str]:
    """Yield the unquoted command-line arguments that give a setting this value."""
    option = option_for(setting)
    if value is True:
        yield option
        return
    if setting == "shares" and isinstance(value, tuple):
        value = ",".join(f"{share:g}" for share in value)
    for one in value if isinstance(value, tuple) else (value,):
        text = "tab" if one == "\t" else str(one)
        yield from (f"{option}={text}",) if text.startswith("-") else (option, text)


@dataclass(frozen=True)
class Remedy:
    """Proposes a change to a setting, shown as a button, a command-line option or a Python keyword.

    `value` is CHOOSE where the user has to supply it, and None to take the setting away.
    """

    label: str
    setting: str
    value: object = CHOOSE
    # Other settings and their values, which must change with it.
    also: tuple[tuple[str, object], ...] = ()

    @property
    def changes(self) -> dict[str, Any]:
        return {self.setting: self.value, **dict(self.also)}

    def as_option(self) -> str:
        return " and ".join(_as_option(*change) for change in self.changes.items())

    def as_keyword(self) -> str:
        return ", ".join(f"{name}={'...' if one is CHOOSE else repr(one)}" for name, one in self.changes.items())


def _as_option(setting: str, value: object) -> str:
    if value is None or value is False or value == ():
        return f"leave out {option_for(setting)}"
    return option_for(setting) if value is CHOOSE else shell_phrase(option_words(setting, value))
