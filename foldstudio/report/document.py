"""The report as plain values. All text is plain: only the templates know markup."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from foldstudio.base.findings import Severity


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["body", "aside", "answer"] = "body"
    # Opening words, set in bold.
    lead: str = ""


@dataclass(frozen=True)
class Callout:
    tone: Severity | Literal["passed", "suspect", "failed", "statement"]
    heading: str
    text: str


@dataclass(frozen=True)
class Facts:
    pairs: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class IntervalBar:
    """A figure and its interval, as shares of the width of a table's last column. An open end is 0 or 1."""

    low: float
    value: float
    high: float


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


Block: TypeAlias = Paragraph | Callout | Facts | TableBlock | Figure | Code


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
