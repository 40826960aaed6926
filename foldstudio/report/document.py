"""The report as plain values. All text is plain: only the templates know markup."""

from dataclasses import dataclass, is_dataclass, replace
from typing import Any, ClassVar, Literal, TypeAlias

from foldstudio.base.findings import Severity
from foldstudio.base.words import Rounded, printable

# The characters of code that fit across a printed page.
CODE_WIDTH = 98


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["body", "aside", "answer", "label"] = "body"
    # Opening words, set in bold.
    lead: str = ""


@dataclass(frozen=True)
class Callout:
    tone: Severity | Literal["passed", "open", "suspect", "failed"]
    heading: str
    text: str

    @property
    def is_headed(self) -> bool:
        """Whether the heading has a line of its own. That of a finding runs into its text."""
        return self.tone in ("passed", "open", "suspect", "failed")


@dataclass(frozen=True)
class Facts:
    pairs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class IntervalBar:
    """A figure and its interval, as shares of the width of a table's last column. An open end is 0 or 1."""

    low: float
    value: float
    high: float
    # Where a line runs through all the rows, to hold their intervals against.
    line: float | None = None


@dataclass(frozen=True)
class TableBlock:
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    # The columns after these hold figures.
    text_columns: int = 1
    # Whether the last row sums up the others.
    totalled: bool = False
    # The places of the rows that show a failure.
    failed: tuple[int, ...] = ()
    # If there are any, one for each row. They fill a further column, whose heading is `bars_heading`.
    bars: tuple[IntervalBar | None, ...] = ()
    bars_heading: str = ""


@dataclass(frozen=True)
class Figure:
    # That of its chart.
    key: str
    title: str
    caption: str
    png: bytes


@dataclass(frozen=True)
class Code:
    title: str
    text: str

    @property
    def scale(self) -> float:
        """How far to shrink the type so that no line wraps, which would break it when pasted."""
        return CODE_WIDTH / max(CODE_WIDTH, *map(len, self.text.split("\n")))


@dataclass(frozen=True)
class Signatures:
    """A table to fill in with a pen."""

    header: ClassVar = ("Role", "Name", "Signature", "Date")
    rows: tuple[tuple[str, str, str, str], ...]


Block: TypeAlias = Paragraph | Callout | Facts | TableBlock | Figure | Code | Signatures


@dataclass(frozen=True)
class Section:
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    # What stands between the title and the first section.
    opening: tuple[Block, ...]
    sections: tuple[Section, ...]
    footer: str
    author: str = ""


def with_printable_text(value: Any) -> Any:
    """Return a document, or any part of one, with its control characters spelled out, as no format can show them."""
    if isinstance(value, str):
        return value if isinstance(value, Rounded) else printable(value)
    if isinstance(value, tuple):
        return tuple(map(with_printable_text, value))
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{name: with_printable_text(part) for name, part in vars(value).items()})
    return value
