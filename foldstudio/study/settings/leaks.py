"""The settings that answer the search for leaks."""

from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, setting
from foldstudio.base.settings.dismissals import dismissal


@dataclass(frozen=True, kw_only=True)
class LeakSettings(Declared):
    dismiss: tuple[str, ...] = setting(
        "A dismissal",
        "Dismiss a suspected leak, with a reason that the project and the report keep. It changes no fold.",
        dismissal,
        metavar="CODE:COLUMNS=REASON",
        repeatable=True,
    )
