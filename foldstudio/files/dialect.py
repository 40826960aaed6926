"""The characters with which a text file marks off its cells."""

from dataclasses import dataclass
from typing import Self

from foldstudio.table.source import Source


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
