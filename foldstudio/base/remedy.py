"""A way out of an error or a finding, which each front offers in its own manner."""

from dataclasses import dataclass
from typing import Final

CHOOSE: Final = Ellipsis


def option_for(setting: str) -> str:
    return "--" + setting.replace("_", "-")


@dataclass(frozen=True)
class Remedy:
    """One change to one setting: a button in the window, an option on the command line, a keyword in Python.

    `value` is CHOOSE where the user has to supply it, and None to take the setting away.
    """

    label: str
    setting: str
    value: object = CHOOSE

    def as_option(self) -> str:
        option = option_for(self.setting)
        if self.value is None or self.value is False:
            return f"leave out {option}"
        if self.value is CHOOSE or self.value is True:
            return option
        values = self.value if isinstance(self.value, tuple) else (self.value,)
        return " ".join(f'{option} "{v}"' if " " in str(v) else f"{option} {v}" for v in values)

    def as_keyword(self) -> str:
        return f"{self.setting}={'...' if self.value is CHOOSE else repr(self.value)}"
