"""This module places the folds along a chart's x axis. Of very many it shows an evenly spaced selection by rank."""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.words import Noun, shortened, upper_first
from foldstudio.charts.chart import Axis, Box
from foldstudio.charts.palette import fold_colour

MOST_SHOWN = 100


@dataclass(frozen=True)
class FoldSlot:
    """A slot is one fold's position on the x axis, with its name and colour."""

    fold: int
    x: float
    # "Fold 3".
    name: str
    colour: str

    def box(self, bottom: float, top: float, width: float = 0.76) -> Box:
        return Box(self.x - width / 2, self.x + width / 2, bottom, top)


def _tick(label: str) -> str:
    """Shorten a label. Of a period that is too long, such as "2023-01-05 to 2023-03-01", only the start is kept."""
    start, is_period, _ = label.partition(" to ")
    return shortened(start if is_period and start[:1].isdigit() and len(label) > 16 else label, 16)


def fold_slots(
    part: Noun, labels: tuple[str, ...], ranked_by: Floats | Ints, ranking: str
) -> tuple[tuple[FoldSlot, ...], Axis]:
    """Return a slot at each whole x from 0, and the axis. `ranking` names what `ranked_by` holds for each fold."""
    count, title = len(labels), upper_first(part.one)
    folds = list(range(count))
    if count > MOST_SHOWN:
        ranked = np.argsort(-ranked_by, kind="stable")[: np.count_nonzero(~np.isnan(ranked_by))]
        picks = np.unique(np.linspace(0, len(ranked) - 1, MOST_SHOWN).round().astype(int))
        folds = ranked[picks].tolist()
        title = f"{len(folds)} of {part.counted(count)}, in order of {ranking}"
    columns = tuple(
        FoldSlot(fold, x, f"{upper_first(part.one)} {labels[fold]}", fold_colour(fold, count))
        for x, fold in enumerate(folds)
    )
    ticks = tuple((one.x, _tick(labels[one.fold])) for one in columns) if count <= MOST_SHOWN else ()
    if ticks and all(labels[one.fold].startswith(f"{text} to ") for one, (_, text) in zip(columns, ticks, strict=True)):
        title += ", by its start"
    return columns, Axis(title, -0.6, len(columns) - 0.4, ticks)
