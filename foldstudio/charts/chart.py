"""A chart as plain values: small enough to make on a worker, and to draw in a few milliseconds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, Literal, TypeAlias

Point: TypeAlias = tuple[float, float]
Symbol: TypeAlias = Literal["●", "■", "▲", "◆", "▼", "×"]
# Columns by their headings.
Figures: TypeAlias = Mapping[str, Sequence[str | float | None]]

# A colour is "#rrggbb", or one of these, which follow the light or dark palette.
INK: Final = "ink"
PAPER: Final = "paper"


@dataclass(frozen=True)
class Box:
    left: float
    right: float
    bottom: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


@dataclass(frozen=True)
class Bar:
    box: Box
    colour: str
    opacity: float = 1.0
    hatched: bool = False


@dataclass(frozen=True)
class FilledArea:
    outline: tuple[Point, ...]
    colour: str
    opacity: float


@dataclass(frozen=True)
class Line:
    start: Point
    end: Point
    colour: str = INK
    width: float = 1.0
    dashed: bool = False


@dataclass(frozen=True)
class Polyline:
    points: tuple[Point, ...]
    colour: str = INK
    width: float = 1.6


@dataclass(frozen=True)
class Dots:
    points: tuple[Point, ...]
    symbol: Symbol
    colour: str = INK
    # Across, in pixels.
    size: float = 9.0


@dataclass(frozen=True)
class Labels:
    """Plain text beside points. Where one is wider than `room`, in units of x, none is drawn."""

    texts: tuple[tuple[Point, str], ...]
    side: Literal["above", "below", "right", "on"]
    room: float | None = None
    # On a plate, so that it can be read over other marks.
    plated: bool = False


@dataclass(frozen=True)
class Series:
    """The name and the look of one set of marks."""

    name: str
    symbol: Symbol
    colour: str


@dataclass(frozen=True)
class Legend:
    """Names each series, in one line along the top of the plot. Leave room for it on the y axis."""

    series: tuple[Series, ...]


Mark: TypeAlias = Bar | FilledArea | Line | Polyline | Dots | Labels | Legend


@dataclass(frozen=True)
class Tip:
    """What hovering over a box says, and the group that a click there picks."""

    box: Box
    text: str
    group: int | None = None


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]
    grid: bool = False


@dataclass(frozen=True)
class Chart:
    key: str
    title: str
    caption: str
    x: Axis
    y: Axis
    # Drawn in order.
    marks: tuple[Mark, ...]
    tips: tuple[Tip, ...]
    # In pixels beyond the usual, for a chart with many named rows.
    extra_height: int = 0
    # Whether a unit must be as long on one axis as on the other. Such a chart's axes are not drawn.
    is_map: bool = False
    # What it shows, for the workbook. The marks cannot say, since many are drawn to scales of their own.
    numbers: Figures | None = None

    def tip_at(self, x: float, y: float) -> Tip | None:
        """Return the last tip that covers a point, since a detail's tip is listed after that of its whole."""
        return next((tip for tip in reversed(self.tips) if tip.box.holds(x, y)), None)


def by_column(header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> Figures:
    listed = list(rows)
    return {heading: [row[place] for row in listed] for place, heading in enumerate(header)}
