"""Each model's mean prediction against the mean outcome, in bins of like predictions."""

from foldstudio.base.words import ROW
from foldstudio.charts.chart import Box, Chart, Legend, Line, Mark, Tip, by_column
from foldstudio.charts.palette import NEUTRAL
from foldstudio.charts.scores.series import joined_dots, model_series, outcome_axis, outcome_text
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.results import Scores

_CAPTION = "Predictions of the right size lie on the dashed line; above it, they are too low."
# How near the pointer must be to a dot, as a share of each axis.
_REACH = 0.03


def calibration_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    binned = {
        series: measures.calibration.bins
        for name, series in model_series(scores).items()
        if (measures := scores.measures.models.get(name)) and measures.calibration and measures.calibration.bins
    }
    if not binned:
        return None
    every = [one for bins in binned.values() for one in bins]
    x = outcome_axis(presenter, scores, [one.expected for one in every], "Predicted")
    y = outcome_axis(presenter, scores, [value for one in every for value in (one.expected, one.actual)], "Actual")
    low, high = max(x.low, y.low), min(x.high, y.high)
    marks: list[Mark] = [Line((low, low), (high, high), NEUTRAL, dashed=True)]
    best, caption = next(iter(binned)), _CAPTION
    for one in binned[best]:
        bottom, top = one.interval.bounds or (None, None)
        # Open intervals would only fill the chart with lines.
        if bottom is not None and top is not None:
            marks.append(Line((one.expected, max(bottom, y.low)), (one.expected, min(top, y.high)), best.colour, 0.7))
            caption = f"{_CAPTION} Upright lines are 95% intervals."
    across, up, tips = _REACH * (x.high - x.low), _REACH * (y.high - y.low), []
    for series, bins in reversed(binned.items()):
        marks += joined_dots(series, ((one.expected, one.actual) for one in bins))
        tips += [
            Tip(
                Box(one.expected - across, one.expected + across, one.actual - up, one.actual + up),
                f"{series.name}, {ROW.counted(one.rows)}\npredicted: {outcome_text(presenter, one.expected)}\n"
                f"actual: {outcome_text(presenter, one.actual)}",
            )
            for one in bins
        ]
    rows = (
        (series.name, one.rows, one.expected, one.actual, *(one.interval.bounds or (None, None)))
        for series, bins in binned.items()
        for one in bins
    )
    numbers = by_column(("Model", "Rows", "Predicted", "Actual", "Actual, from", "Actual, to"), rows)
    return Chart(
        "scores:calibration",
        "Calibration",
        caption,
        x,
        y,
        (*marks, Legend(tuple(binned))),
        tuple(tips),
        numbers=numbers,
    )
