"""Describes how a text file marks off its cells, and reads the `sep=;` line with which it may name its separator."""

import re
from dataclasses import dataclass
from typing import Self

from foldstudio.table.source import Source

# The quotation mark and the escape character that each value of the setting `quoting` stands for.
QUOTINGS = {"standard": ('"', ""), "backslash": ('"', "\\"), "single": ("'", ""), "none": ("", "")}
_SEPARATOR_LINE = re.compile(rb'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """A dialect holds a text file's separator, quotation mark and escape character. The defaults are standard CSV."""

    delimiter: str = ","
    quote: str = '"'
    escape: str = ""
    is_aligned: bool = False

    @classmethod
    def of(cls, source: Source) -> Self:
        return cls(source.delimiter or ",", source.quote, source.escape, source.is_aligned)

    @property
    def quoting(self) -> str | None:
        """Returns the value of the `quoting` setting that stands for this dialect, or None if none does."""
        name = next((name for name, marks in QUOTINGS.items() if marks == (self.quote, self.escape)), None)
        return None if name == "standard" and self.is_aligned else name


def separator_line(start: bytes) -> re.Match[bytes] | None:
    """Matches a `sep=;` line at the start of the text. Group 1 is the separator, and the line counts as row 1."""
    return _SEPARATOR_LINE.match(start)
