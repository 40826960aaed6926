"""The decision curve: each model's net benefit at each threshold, beside treating all and treating none."""

from collections.abc import Sequence

import numpy as np

from foldstudio.base.words import percent
from foldstudio.charts.chart import INK, Box, Chart, Legend, Line, Mark, Polyline, Series, Tip
from foldstudio.charts.palette import NEUTRAL
from foldstudio.charts.scales import linear_axis
from foldstudio.charts.scores.series import model_series
from foldstudio.report.sections.thresholds import risks_by_model
from foldstudio.scoring.results import Scores

_ALL, _NONE = Series("treat all", "■", NEUTRAL), Series("treat none", "■", INK)
_STEPS = 100
_CAPTION = "A model helps where it lies above treating all and none. Net benefit is true positives less "
_CAPTION += "false positives times the threshold's odds, per row."


def threshold_range(scores: Scores) -> float:
    """Return a round threshold beyond which the models flag hardly any row, and one that flags all does harm."""
    reach = max(max(one.reached_by(0.01), 2 * one.event_share) for one in risks_by_model(scores).values())
    return next((end for end in (0.001, 0.01, 0.05, 0.1, 0.2, 0.5) if reach <= end), 1.0)


def decision_chart(scores: Scores, thresholds: Sequence[float]) -> Chart | None:
    risks = risks_by_model(scores)
    models = {series: risks[name] for name, series in model_series(scores).items() if name in risks}
    if not models:
        return None
    end, best = max([threshold_range(scores), *thresholds]), next(iter(models.values()))
    grid = [round(end * step / _STEPS, 12) for step in range(_STEPS)]
    curves = {series: [one.at(at).net_benefit for at in grid] for series, one in models.items()}
    curves |= {_ALL: [best.at(at).net_benefit_of_all for at in grid], _NONE: [0.0] * _STEPS}
    top = max(one.event_share for one in models.values()) or 1
    x, y = linear_axis("Threshold", 0, 1.03 * end, shares=True), linear_axis("Net benefit", -0.2 * top, 1.2 * top)
    marks: list[Mark] = [Line((at, y.low), (at, top), NEUTRAL, dashed=True) for at in thresholds]
    for series, values in reversed(curves.items()):
        # A curve that has fallen far below the plot would only be slow to draw.
        marks.append(Polyline(tuple(zip(grid, np.maximum(values, -top).tolist(), strict=True)), series.colour))
    tips = []
    for place, at in enumerate(grid):
        lines = [f"At {percent(at)}", *(f"{one.name}: {values[place]:z.4f}" for one, values in curves.items())]
        tips.append(Tip(Box(at - grid[1] / 2, at + grid[1] / 2, y.low, y.high), "\n".join(lines)))
    numbers = {"Threshold": grid} | {f"Net benefit: {one.name}": values for one, values in curves.items()}
    marks.append(Legend(tuple(curves)))
    return Chart("scores:decision", "Decision curve", _CAPTION, x, y, tuple(marks), tuple(tips), numbers=numbers)
