"""Which columns matter to the reference models, by permutation importance."""

from foldstudio.charts.chart import Chart, Series
from foldstudio.charts.palette import NEUTRAL
from foldstudio.charts.scores.paired_bars import paired_bars
from foldstudio.charts.scores.series import model_series
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.results import Scores

_MOST_SHOWN = 8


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
    return Chart("scores:importance", "Which columns matter", caption, *paired_bars("Rise in deviance", shown, shares))
