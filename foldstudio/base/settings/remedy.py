"""Defines a remedy, which is a change of setting that resolves an error or a finding, and spells it for a shell."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Final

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
    """Proposes one change to one setting, shown as a button, a command-line option or a Python keyword.

    `value` is CHOOSE where the user has to supply it, and None to take the setting away.
    """

    label: str
    setting: str
    value: object = CHOOSE

    def as_option(self) -> str:
        option = option_for(self.setting)
        if self.value is None or self.value is False or self.value == ():
            return f"leave out {option}"
        return option if self.value is CHOOSE else shell_phrase(option_words(self.setting, self.value))

    def as_keyword(self) -> str:
        return f"{self.setting}={'...' if self.value is CHOOSE else repr(self.value)}"
