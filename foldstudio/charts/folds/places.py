"""A map of the folds, and the distances of validation beside those of prediction."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from foldstudio.audit.distances import Distances, distances_of, length_text
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.words import ROW, percent
from foldstudio.charts.chart import (
    INK,
    Axis,
    Box,
    Chart,
    Dots,
    Labels,
    Legend,
    Line,
    Mark,
    Point,
    Polyline,
    Series,
    Symbol,
    Tip,
)
from foldstudio.charts.palette import NEUTRAL, hue
from foldstudio.charts.scales import linear_axis
from foldstudio.engine.places.geometry import SHARES, flattened, in_place_order, some_of
from foldstudio.report.presenter import Presenter

_MOST_DOTS, _MOST_IN_LEGEND, _MAP_HEIGHT = 3000, 10, 110
# The centre of a block with fewer places would all but give them away.
_FEWEST_PLACES = 5
_SYMBOLS: tuple[Symbol, ...] = ("●", "■", "▲", "◆", "▼")


def place_charts(presenter: Presenter) -> Iterator[Chart | None]:
    """Coordinates that were only guessed are drawn if the rows lie in clusters, to help say where the model is for."""
    data = presenter.study.data
    distances = distances_of(data, presenter.study.plan, presenter.repeat)
    if distances and (data.places or (distances.are_too_near and presenter.study.choices.target.whole_groups)):
        yield _map_chart(presenter, distances.places.points)
        yield _distance_chart(distances)


def _pairs(points: Floats) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in points.tolist())


def _map_chart(presenter: Presenter, points: Floats) -> Chart | None:
    groups, membership = presenter.study.data.groups, presenter.study.plan.membership(presenter.repeat)
    folds = np.full(len(points), -1)
    folds[membership.rows] = membership.folds
    rows = in_place_order(points)
    rows = rows[folds[rows] >= 0]
    if not len(rows):
        return None
    flat, part = flattened(points[rows]), presenter.part.one
    if presenter.show_ids:
        shown = some_of(np.arange(len(rows)), _MOST_DOTS)
        flat, folds, sizes = flat[shown], folds[rows[shown]], np.full(len(shown), 7 if len(shown) < 300 else 4)
        some = f" Shown are {len(shown):,} of {ROW.counted(len(rows))}." if len(shown) < len(rows) else ""
        caption = f"Each mark is a row, in the colour of its {part}.{some}"
    else:
        blocks = groups.codes[rows]
        is_new_place = np.append(True, np.diff(flat, axis=0).any(axis=1))
        shown = np.flatnonzero(np.bincount(blocks[is_new_place]) >= _FEWEST_PLACES)
        counts = np.bincount(blocks)[shown]
        if groups.unblocked is None or counts.sum() < len(rows) / 2:
            return None
        flat = np.column_stack([np.bincount(blocks, axis)[shown] / counts for axis in flat.T])
        folds, sizes = folds[groups.first_rows[shown]], np.rint(5 + 15 * np.sqrt(counts / counts.max())).astype(int)
        small = f" Blocks of under {_FEWEST_PLACES} places are not shown." if len(shown) < groups.count else ""
        caption = f"Each mark is the centre of a block, sized by its rows. The rows' own places are withheld.{small}"
    return _map(presenter, flat - flat.min(axis=0), folds, sizes, caption)


def _map(presenter: Presenter, flat: Floats, folds: Ints, sizes: Ints, caption: str) -> Chart:
    width, height = flat.max(axis=0).tolist()
    extent = max(width, height) or 1.0
    series = [Series(label, _SYMBOLS[fold % 5], hue(fold)) for fold, label in enumerate(presenter.labels)]
    marks: list[Mark] = [
        Dots(_pairs(flat[(folds == fold) & (sizes == size)]), series[fold].symbol, series[fold].colour, size)
        for size, fold in np.unique(np.column_stack([sizes, folds]), axis=0)[::-1].tolist()
    ]
    bar, below = linear_axis("", 0, extent).ticks[1][0], -0.08 * extent
    marks += [Line((0, below), (bar, below), INK, 3), Labels((((bar, below), length_text(bar)),), "right")]
    if len(series) <= _MOST_IN_LEGEND:
        marks.append(Legend(tuple(series)))
    x = Axis("", -0.05 * extent, max(width, 2 * bar) + 0.05 * extent, ())
    y = Axis("", 1.6 * below, height + 0.14 * extent, ())
    title = f"Map of the {presenter.part.many}"
    return Chart("map", title, caption, x, y, tuple(marks), (), _MAP_HEIGHT, is_map=True)


def _distance_chart(distances: Distances) -> Chart:
    wanted, held_out = distances.places.prediction_distances, np.quantile(distances.held_out, SHARES)
    longest = float(max(wanted[-1], held_out[-1]))
    unit, metres = ("km", 1000) if longest >= 2000 else ("m", 1)
    area = "area" if distances.places.has_area else "hull"
    curves = {
        Series(f"From the {area} to the sample", "■", NEUTRAL): wanted,
        Series("From held-out rows to training", "■", hue(0)): held_out,
    }
    marks = [Polyline(_pairs(np.column_stack([one / metres, SHARES])), key.colour, 2.4) for key, one in curves.items()]
    x = linear_axis(f"Distance to the nearest row ({unit})", 0, 1.03 * longest / metres)
    y = replace(linear_axis("Share that is nearer", 0, 1, shares=True), high=1.15)
    tips = []
    for share in (0.1, 0.3, 0.5, 0.7, 0.9):
        lines = [
            f"{key.name}: {percent(share)} within {length_text(np.quantile(one, share))}" for key, one in curves.items()
        ]
        tips.append(Tip(Box(0, x.high, share - 0.1, share + 0.1), "\n".join(lines)))
    caption = "Where the held-out rows' curve lies to the left, validation is easier than predicting new places."
    numbers = {y.title: SHARES.tolist(), **{f"{key.name} (m)": one.tolist() for key, one in curves.items()}}
    title = "Distances in validation and in use"
    return Chart("distances", title, caption, x, y, (*marks, Legend(tuple(curves))), tuple(tips), numbers=numbers)
