"""Actual against expected outcomes, in bins of one model's predictions (lift) or of two models' ratio (double lift)."""

from collections.abc import Mapping, Sequence

from foldstudio.base.words import ROW, shortened
from foldstudio.charts.chart import Axis, Box, Chart, Legend, Series, Tip
from foldstudio.charts.scores.series import ACTUAL, is_priced, joined_dots, model_series, outcome_axis, outcome_text
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.results import Scores

_DECILES = 10


def lift_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    """Show the best model that has calibration bins. None if there is none, or if it predicts a constant."""
    for name, series in model_series(scores).items():
        measures = scores.measures.models.get(name)
        if measures and measures.calibration and len(bins := measures.calibration.bins) > 1:
            lines = {series: [one.expected for one in bins], ACTUAL: [one.actual for one in bins]}
            return _binned_chart(
                presenter,
                scores,
                ("scores:lift", f"Lift of {shortened(name, 40)}", "prediction, lowest first"),
                "A steep actual line means that the model tells high from low. The two lines should stay close.",
                lines,
                [one.rows for one in bins],
            )
    return None


def double_lift_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    lift, looks = scores.measures.double_lift, model_series(scores)
    if lift is None or len(lift.bins) < 2 or not {lift.first, lift.second} <= looks.keys() or not is_priced(presenter):
        return None
    lines = {
        looks[lift.first]: [one.first for one in lift.bins],
        looks[lift.second]: [one.second for one in lift.bins],
        ACTUAL: [one.actual for one in lift.bins],
    }
    return _binned_chart(
        presenter,
        scores,
        ("scores:double-lift", "Double lift", f"{shortened(lift.first, 20)} against {shortened(lift.second, 20)}"),
        "The two models disagree most at the ends. The actual line follows the better one there.",
        lines,
        [one.rows for one in lift.bins],
    )


def _binned_chart(
    presenter: Presenter,
    scores: Scores,
    names: tuple[str, str, str],
    caption: str,
    lines: Mapping[Series, Sequence[float]],
    rows: Sequence[int],
) -> Chart:
    """Draw a line for each series over numbered bins. `names` are the key, the title and what orders the bins."""
    key, title, order = names
    noun = "Decile" if len(rows) == _DECILES else "Bin"
    places = range(1, len(rows) + 1)
    x = Axis(f"{noun} of {order}", 0.5, len(rows) + 0.5, tuple((place, str(place)) for place in places))
    y = outcome_axis(presenter, scores, [value for values in lines.values() for value in values])
    marks = [mark for series, values in lines.items() for mark in joined_dots(series, zip(places, values, strict=True))]
    tips = []
    for place, count in zip(places, rows, strict=True):
        figures = (f"{one.name}: {outcome_text(presenter, values[place - 1])}" for one, values in lines.items())
        text = "\n".join([f"{noun} {place}, {ROW.counted(count)}", *figures])
        tips.append(Tip(Box(place - 0.5, place + 0.5, y.low, y.high), text))
    numbers = {x.title: places, "Rows": rows} | {f"Mean: {one.name}": values for one, values in lines.items()}
    return Chart(key, title, caption, x, y, (*marks, Legend(tuple(lines))), tuple(tips), numbers=numbers)
