"""The settings that overrule a guess: at what a column is, or at a leak."""

from dataclasses import dataclass

from foldstudio.base.settings.column_kinds import kind_choice
from foldstudio.base.settings.declaration import Declared, Stage, setting
from foldstudio.base.settings.dismissals import dismissal


@dataclass(frozen=True, kw_only=True)
class ColumnSettings(Declared):
    kind: tuple[str, ...] = setting(
        "A column's kind",
        "Say that a column is a number, category, date, text or id, whatever it looks like.",
        kind_choice,
        metavar="COLUMN=KIND",
        repeatable=True,
    )


@dataclass(frozen=True, kw_only=True)
class LeakSettings(Declared):
    dismiss: tuple[str, ...] = setting(
        "A dismissal",
        "Dismiss a suspected leak, with a reason that the project and the report keep. It changes no fold.",
        dismissal,
        metavar="CODE:COLUMNS=REASON",
        repeatable=True,
        stage=Stage.VERDICT,
    )
