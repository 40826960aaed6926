"""The settings that head the report. They change no fold, finding or score."""

from collections.abc import Callable
from dataclasses import dataclass

from foldstudio.base.settings.declaration import Declared, Stage, setting


def _short_text(most: int) -> Callable[[object], str | None]:
    """Make a parser for one paragraph, short enough to leave the report's first page to the answer."""

    def parse(value: object) -> str | None:
        if not isinstance(value, str) or len(text := " ".join(value.split())) > most:
            raise ValueError(f"text of at most {most:,} characters")
        return text or None

    return parse


@dataclass(frozen=True, kw_only=True)
class CoverSettings(Declared):
    title: str | None = setting("Title", "The report's title.", _short_text(200), metavar="TEXT", stage=Stage.REPORT)
    author: str | None = setting(
        "Author", "Who prepared the report.", _short_text(200), metavar="NAME", stage=Stage.REPORT
    )
    note: str | None = setting(
        "Note", "A remark for the report's first page.", _short_text(2000), metavar="TEXT", stage=Stage.REPORT
    )


COVER = tuple(CoverSettings.declarations())
