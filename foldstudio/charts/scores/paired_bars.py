"""Lays out level bars of shares, with a row for each name and a bar in it for each series."""

from collections.abc import Mapping, Sequence

from foldstudio.base.words import percent
from foldstudio.charts.chart import Axis, Bar, Box, Legend, Mark, Series, Tip
from foldstudio.charts.scales import linear_axis
from foldstudio.charts.scores.series import row_axis

# The share of a row's height that its bars fill.
_FILLED = 0.72


def paired_bars(
    title: str, names: Sequence[str], shares: Mapping[Series, Sequence[float]]
) -> tuple[Axis, Axis, tuple[Mark, ...], tuple[Tip, ...]]:
    """Return a chart's two axes, its marks and its tips. `title` is that of the x axis."""
    every = [share for values in shares.values() for share in values]
    x = linear_axis(title, 1.05 * min(0, *every), 1.05 * max(0, *every), shares=True)
    thickness = _FILLED / len(shares)
    marks: list[Mark] = []
    for order, (series, values) in enumerate(shares.items()):
        for place, share in enumerate(values):
            top = _FILLED / 2 - place - order * thickness
            marks.append(Bar(Box(min(0, share), max(0, share), top - thickness, top), series.colour))
    tips = tuple(
        Tip(
            Box(x.low, x.high, -place - 0.5, 0.5 - place),
            "\n".join([name, *(f"{series.name}: {percent(values[place], 1)}" for series, values in shares.items())]),
        )
        for place, name in enumerate(names)
    )
    return x, row_axis(names, has_legend=True), (*marks, Legend(tuple(shares))), tips
