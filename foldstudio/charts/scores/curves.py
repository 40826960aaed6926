"""How well each model ranks the rows: ROC curves for two classes, and ordered Lorenz curves for amounts."""

import numpy as np

from foldstudio.base.words import percent
from foldstudio.charts.chart import Box, Chart, Legend, Line, Polyline, Tip, by_column
from foldstudio.charts.palette import NEUTRAL
from foldstudio.charts.scales import linear_axis
from foldstudio.charts.scores.series import is_priced, model_series
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.results import Scores

_TIP_STEP = 0.05


def curve_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    curves = {
        series: measures.curve
        for name, series in model_series(scores).items()
        if (measures := scores.measures.models.get(name)) and measures.curve
    }
    outcome = presenter.study.data.outcome
    if not curves or outcome is None:
        return None
    if next(iter(curves.values())).kind == "roc":
        title, across, up, side = "ROC curve", "False positive rate", "True positive rate", "above"
    elif not is_priced(presenter):
        return None
    else:
        weight = {"weight": "exposure", "group": presenter.group.many}.get(scores.unit, "rows")
        title, side = "Lorenz curve", "below"
        across, up = f"Share of {weight}, lowest predictions first", f"Share of {outcome.name}"
    lines = [
        Polyline(tuple(zip(curve.x.tolist(), curve.y.tolist(), strict=True)), series.colour)
        for series, curve in reversed(curves.items())
    ]
    tips = []
    for at in np.arange(_TIP_STEP, 1, _TIP_STEP).tolist():
        heights = (f"{one.name}: {percent(float(np.interp(at, curve.x, curve.y)))}" for one, curve in curves.items())
        tips.append(Tip(Box(at - _TIP_STEP / 2, at + _TIP_STEP / 2, 0, 1), "\n".join([f"At {percent(at)}", *heights])))
    rows = ((one.name, *point) for one, curve in curves.items() for point in zip(curve.x, curve.y, strict=True))
    numbers = by_column(("Model", across, up), rows)
    return Chart(
        "scores:curve",
        title,
        f"The further a curve bends {side} the dashed line of guessing, the better the model ranks the rows.",
        linear_axis(across, 0, 1.04, shares=True),
        linear_axis(up, 0, 1.14, shares=True),
        (Line((0, 0), (1, 1), NEUTRAL, dashed=True), *lines, Legend(tuple(curves))),
        tuple(tips),
        numbers=numbers,
    )
