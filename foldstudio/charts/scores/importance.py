"""Which columns matter to the reference models, by permutation importance."""

from foldstudio.base.words import percent
from foldstudio.charts.chart import Bar, Box, Chart, Figures, Legend, Mark, Series, Tip
from foldstudio.charts.palette import NEUTRAL
from foldstudio.charts.scales import linear_axis
from foldstudio.charts.scores.series import model_series, row_axis
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.results import Scores

_MOST_SHOWN = 8
# The share of a row's height that its bars fill.
_FILLED = 0.72


def importance_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    fits, looks = presenter.study.fits, model_series(scores)
    rises = {
        looks.get(model.name, Series(model.name, "■", NEUTRAL)): dict(model.importance)
        for model in (fits.models if fits else ())
        if model.importance
    }
    columns = list(dict.fromkeys(column for by_column in rises.values() for column in by_column))
    if not columns:
        return None
    shown = sorted(columns, key=lambda column: -max(one.get(column, 0) for one in rises.values()))[:_MOST_SHOWN]
    caption = "How much worse a model gets on validation rows when a column is shuffled. It shows use, not cause."
    caption += f" These are the top {len(shown)} of {len(columns):,}." if len(columns) > len(shown) else ""
    shares = {series: [by_column.get(column, 0) for column in shown] for series, by_column in rises.items()}
    numbers: Figures = {"Column": shown, **{f"Rise in deviance: {one.name}": values for one, values in shares.items()}}
    every = [share for values in shares.values() for share in values]
    x = linear_axis("Rise in deviance", 1.05 * min(0, *every), 1.05 * max(0, *every), shares=True)
    marks: list[Mark] = []
    tips, thickness = [], _FILLED / len(shares)
    for place, column in enumerate(shown):
        for order, (series, values) in enumerate(shares.items()):
            top, share = _FILLED / 2 - place - order * thickness, values[place]
            marks.append(Bar(Box(min(0, share), max(0, share), top - thickness, top), series.colour))
        figures = (f"{series.name}: {percent(values[place], 1)}" for series, values in shares.items())
        tips.append(Tip(Box(x.low, x.high, -place - 0.5, 0.5 - place), "\n".join([column, *figures])))
    marks.append(Legend(tuple(shares)))
    y = row_axis(shown, has_legend=True)
    return Chart("scores:importance", "Which columns matter", caption, x, y, tuple(marks), tuple(tips), numbers=numbers)
