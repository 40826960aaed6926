"""The characters with which a text file marks off its cells."""

import re
from dataclasses import dataclass
from typing import Self

from foldstudio.table.source import Source

# The quotation mark and the escape character that each value of the setting `quoting` stands for.
QUOTINGS = {"standard": ('"', ""), "backslash": ('"', "\\"), "single": ("'", ""), "none": ("", "")}
_SEPARATOR_LINE = re.compile(rb'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """The fields mean what those of a `Source` do. The defaults describe standard CSV."""

    delimiter: str = ","
    quote: str = '"'
    escape: str = ""
    is_aligned: bool = False

    @classmethod
    def of(cls, source: Source) -> Self:
        return cls(source.delimiter or ",", source.quote, source.escape, source.is_aligned)

    @property
    def quoting(self) -> str | None:
        """The value of the setting that gives this quotation mark and escape character, if one does."""
        return next((name for name, marks in QUOTINGS.items() if marks == (self.quote, self.escape)), None)


def separator_line(start: bytes) -> re.Match[bytes] | None:
    """The line, if the text begins with one. Its group 1 is the separator."""
    return _SEPARATOR_LINE.match(start)
