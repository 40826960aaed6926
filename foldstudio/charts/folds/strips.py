"""Rows of small bars, one row for each class or band, each to its own scale so that a rare one shows too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foldstudio.base.arrays import Floats
from foldstudio.charts.chart import Axis, Bar, Dots, Labels, Line, Mark, Tip
from foldstudio.charts.folds.fold_axis import FoldSlot
from foldstudio.charts.palette import NEUTRAL

_TALLEST = 0.8


@dataclass(frozen=True, eq=False)
class Strip:
    label: str
    # One for each fold, and not negative.
    values: Floats
    # A fold's value as a label, and as a tip.
    written: Callable[[float], str]
    explained: Callable[[int], str]
    # Where a dashed line goes.
    reference: float


def draw_strips(
    title: str, strips: Sequence[Strip], columns: Sequence[FoldSlot], *, flag_zeros: bool
) -> tuple[Axis, tuple[Mark, ...], tuple[Tip, ...]]:
    """The y axis, marks and tips of strips that are stacked from the top down."""
    marks: list[Mark] = []
    tips: list[Tip] = []
    figures = []
    left, right = -0.6, len(columns) - 0.4
    for base, strip in enumerate(reversed(strips)):
        values = [(column, float(strip.values[column.fold])) for column in columns]
        scale = _TALLEST / (max(strip.reference, *(value for _, value in values)) or 1)
        marks.append(Line((left, base), (right, base), NEUTRAL, 0.6))
        marks += [Bar(c.box(base, base + scale * value), c.colour, 0.62) for c, value in values if value]
        height = base + scale * strip.reference
        marks.append(Line((left, height), (right, height), NEUTRAL, dashed=True))
        if flag_zeros:
            zeros = tuple((c.x, base + 0.3) for c, value in values if not value)
            marks.append(Dots(zeros, "×", size=7))
        figures += [((c.x, base), strip.written(value)) for c, value in values if value]
        tips += [Tip(c.box(base, base + 1, 1), f"{c.name}\n{strip.explained(c.fold)}") for c in columns]
    marks.append(Labels(tuple(figures), "above", room=0.95))
    ticks = tuple((base + 0.4, strip.label) for base, strip in enumerate(reversed(strips)))
    return Axis(title, 0, len(strips), ticks), tuple(marks), tuple(tips)
