"""A forest plot of the best model in each site, with a panel for each measure."""

from collections.abc import Sequence

import numpy as np

from foldstudio.base.words import ROW, figure, shortened, upper_first
from foldstudio.charts.chart import INK, Axis, Bar, Box, Chart, Dots, FilledArea, Labels, Line, Mark, Tip
from foldstudio.charts.palette import NEUTRAL, TOO_MANY
from foldstudio.charts.scales import linear_axis
from foldstudio.charts.scores.series import model_series, row_axis, rows_height
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.segments import best_sites
from foldstudio.scoring.measures.segment_values import AUC, RATIO, Pooled
from foldstudio.scoring.measures.values import Estimate
from foldstudio.scoring.results import Scores
from foldstudio.scoring.wording import interval_text

_MOST_SHOWN = 30
# The share of a panel's width that is left empty at each side.
_GUTTER = 0.06


def sites_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    if (best := best_sites(scores)) is None:
        return None
    name, sites = best
    first, noun = next(iter(sites.pooled)), presenter.group
    by_size = sorted(sites.each, key=lambda one: -one.rows)
    shown = sorted(by_size[:_MOST_SHOWN], key=lambda one: -(one.figures[first].value or 0))
    names = [one.label if presenter.show_ids else one.label_without_id for one in shown]
    has_new = sites.pooled[first].new_site is not None
    rows = row_axis([*names, "Pooled", *([f"A new {noun.one}"] if has_new else [])])
    y = Axis("", rows.low, 1.2 + len(shown) / 16, rows.ticks)
    series = model_series(scores).get(name)
    marks: list[Mark] = []
    ticks: list[tuple[float, str]] = []
    listed = [one.label if presenter.show_ids else one.label_without_id for one in by_size]
    numbers: dict[str, Sequence[str | float | None]] = {upper_first(noun.one): listed}
    for panel, (key, pooled) in enumerate(sites.pooled.items()):
        figures = [one.figures[key] for one in shown]
        own_marks, own_ticks = _panel(panel, key, figures, pooled, series.colour if series else INK)
        marks += [*own_marks, Labels((((panel + 0.5, 0.6), upper_first(sites.title(key))),), "above")]
        ticks += own_ticks
        title, figures = upper_first(sites.title(key)), [one.figures[key] for one in by_size]
        numbers[title] = [one.value for one in figures]
        for end, side in enumerate(("lower", "upper")):
            numbers[f"{title}, {side} limit"] = [one.interval.bounds and one.interval.bounds[end] for one in figures]
    tips = []
    for place, (label, site) in enumerate(zip(names, shown, strict=True)):
        lines = (
            f"{upper_first(sites.title(key))}: {figure(one.value, 3)}{interval_text(one.interval)}"
            for key, one in site.figures.items()
            if one.value is not None
        )
        text = "\n".join([f"{label}, {ROW.counted(site.rows)}", *lines])
        tips.append(Tip(Box(0, len(sites.pooled), -place - 0.5, 0.5 - place), text))
    caption = "Lines are 95% intervals, cut off at the panel's edge, and the diamond pools them by random effects."
    caption += f" The bar is where a new {noun.one} may lie." if has_new else ""
    caption += f" These are the {len(shown)} largest of {len(sites.each)}." if len(sites.each) > len(shown) else ""
    x, title = Axis("", 0, len(sites.pooled), tuple(ticks)), f"{shortened(name, 30)} in each {noun.one}"
    height = rows_height(len(y.ticks))
    return Chart("scores:sites", title, caption, x, y, tuple(marks), tuple(tips), height, numbers=numbers)


def _panel(
    panel: int, key: str, figures: list[Estimate], pooled: Pooled, colour: str
) -> tuple[list[Mark], list[tuple[float, str]]]:
    """Draw one measure between x = panel and panel + 1. A ratio is on a log scale."""
    assert pooled.estimate.value is not None
    reference, row = 0.5 if key == AUC else 1.0, -len(figures)
    values = [reference, *(one.value for one in figures if one.value is not None and (key != RATIO or one.value > 0))]
    scale = np.log2 if key == RATIO else np.asarray
    low, high = scale([min(values), max(values)])
    margin = max(0.2 * (high - low), 0.05 if key == AUC else 0.3)
    low, high = low - margin, min(high + margin, 1) if key == AUC else high + margin

    def at(value: float | None) -> float:
        assert value is not None
        share = (scale(max(value, 1e-300) if key == RATIO else value) - low) / (high - low)
        return panel + _GUTTER + (1 - 2 * _GUTTER) * float(np.clip(share, 0, 1))

    left, right = map(at, pooled.estimate.interval.bounds or ())
    middle = at(pooled.estimate.value)
    marks: list[Mark] = [
        Bar(Box(panel + _GUTTER, panel + 1 - _GUTTER, row - 1.6, 0.5), NEUTRAL, 0.1),
        Line((at(reference), row - 1.6), (at(reference), 0.5), NEUTRAL, dashed=True),
        FilledArea(((left, row), (middle, row + 0.4), (right, row), (middle, row - 0.4)), INK, 1),
    ]
    if pooled.new_site:
        start, end = map(at, pooled.new_site)
        marks.append(Bar(Box(start, end, row - 1.2, row - 0.8), TOO_MANY if pooled.differs else NEUTRAL))
    for place, one in enumerate(figures):
        if bounds := one.interval.bounds:
            marks.append(Line((at(bounds[0]), -place), (at(bounds[1]), -place), colour, 2))
    points = tuple((at(one.value), -float(place)) for place, one in enumerate(figures) if one.value is not None)
    steps = [step for step, _ in linear_axis("", low, high).ticks]
    if key == RATIO:
        steps = [round(2**step, 1) if abs(step) < 2 else 2**step for step in steps]
    steps = steps[steps.index(reference) % 2 :: 2] if len(steps) > 4 and reference in steps else steps
    return [*marks, Dots(points, "●", colour, 8)], [(at(step), figure(step, 2)) for step in steps]
