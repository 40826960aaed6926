"""Each fold's risk of the event over time, with the numbers at risk beneath."""

from dataclasses import replace

import numpy as np

from foldstudio.base.outcomes import SurvivalOutcome
from foldstudio.base.survival import COMPETING, EVENT
from foldstudio.base.words import percent, quoted, shortened, upper_first
from foldstudio.charts.chart import Box, Chart, Dots, Labels, Line, Mark, Polyline, Tip, by_column
from foldstudio.charts.palette import NEUTRAL, fold_colour
from foldstudio.charts.scales import linear_axis
from foldstudio.engine.plan import Membership
from foldstudio.report.presenter import Presenter

_POINTS, _MOST_CURVES, _MOST_LISTED = 150, 30, 10
# The height of a line of the table, in pixels, and that of the curves above it.
_LINE, _PLOT = 15, 170


def event_curves_chart(presenter: Presenter, outcome: SurvivalOutcome, membership: Membership) -> Chart:
    count, rows = len(membership.labels), outcome.rows
    known = outcome.known[membership.rows]
    shown = np.unique(np.linspace(0, count - 1, _MOST_CURVES).round().astype(int)).tolist()
    folds = {fold: rows.only(membership.rows[known & (membership.folds == fold)]) for fold in shown}
    folds = {fold: own for fold, own in folds.items() if len(own.times)}
    listed = folds if count <= _MOST_LISTED else {}
    end = max(float(np.nanquantile(outcome.times, 0.98)), outcome.horizon)
    top = max((float(own.incidence(end)) for own in folds.values()), default=0) * 1.08 or 1
    x = linear_axis(upper_first(outcome.unit or outcome.follow_up[-1]), 0, end)
    y, line = linear_axis(f"Risk of {quoted(outcome.event_label, 20)}", 0, top, shares=True), top * _LINE / _PLOT
    ticks = [at for at, _ in x.ticks]
    marks: list[Mark] = [Line((outcome.horizon, 0), (outcome.horizon, top), NEUTRAL, dashed=True)]
    for fold, own in folds.items():
        times = np.linspace(0, min(end, own.steps[-1]), _POINTS)
        corners = zip(np.repeat(times, 2).tolist(), [0, *np.repeat(own.incidence(times), 2).tolist()], strict=False)
        marks.append(Polyline(tuple(corners), fold_colour(fold, count)))
    for place, (fold, own) in enumerate(listed.items()):
        height = -line * (place + 2)
        texts = [((at, height), f"{np.count_nonzero(own.times >= at):,}") for at in ticks]
        texts.append(((1.1 * end, height), f"{np.count_nonzero(own.status == EVENT):,}"))
        name = shortened(presenter.labels[fold].partition(" to ")[0], 10)
        marks.append(Dots(((-0.27 * end, height),), "■", fold_colour(fold, count), 7))
        marks += [Labels(tuple(texts), "on"), Labels((((-0.26 * end, height), name),), "right")]
    if listed:
        marks += [
            Labels((((-0.29 * end, -line), "At risk"),), "right"),
            Labels((((1.1 * end, -line), "Events"),), "on"),
        ]
        x = replace(x, low=-0.3 * end, high=1.18 * end, grid=False)
        y = replace(y, low=-line * (len(listed) + 1.8))
    risks = [
        f"{presenter.labels[at]}: {percent(float(own.incidence(outcome.horizon)), 1)}" for at, own in listed.items()
    ]
    tip = Tip(Box(0, end, 0, top), "\n".join([f"Risk by {outcome.lasting(outcome.horizon)}", *risks]))
    method = "Aalen-Johansen" if (outcome.status == COMPETING).any() else "Kaplan-Meier"
    some = f" for {len(shown)} of {count:,}" if len(shown) < count else ""
    caption = (
        f"{method} curves{some}. The closer they lie, the more alike the {presenter.part.many}. Dashed: the horizon."
    )
    title = f"Risk over time in each {presenter.part.one}"
    rows_at = (
        (presenter.labels[fold], at, float(own.incidence(at)), int((own.times >= at).sum()))
        for fold, own in folds.items()
        for at in sorted({*ticks, outcome.horizon})
        if at <= own.steps[-1]
    )
    numbers = by_column(("Part", "Time", "Risk", "At risk"), rows_at)
    return Chart(
        "outcome", title, caption, x, y, tuple(marks), (tip,), _LINE * (len(listed) + 2) * bool(listed), numbers=numbers
    )
