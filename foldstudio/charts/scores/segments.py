"""A forest plot of the best model's score in each segment."""

from foldstudio.base.words import ROW, figure, shortened, upper_first
from foldstudio.charts.chart import Box, Chart, Dots, Line, Mark, Tip
from foldstudio.charts.palette import NEUTRAL
from foldstudio.charts.scales import linear_axis
from foldstudio.charts.scores.series import model_series, row_axis
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores
from foldstudio.scoring.wording import interval_text

_MOST_SHOWN = 30
# So many rows fit in a chart of the usual height. Each further one needs this many pixels.
_USUAL_ROWS, _ROW_HEIGHT = 8, 17


def segments_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    measures = scores.measures
    if measures.by is None or measures.ranking is None:
        return None
    series = model_series(scores)[measures.ranking.best]
    scored = [(one, one.score.value) for one in measures.models[series.name].segments if one.score.value is not None]
    largest = {id(one) for one, _ in sorted(scored, key=lambda pair: -pair[0].rows)[:_MOST_SHOWN]}
    shown = [pair for pair in scored if id(pair[0]) in largest]
    overall = next(model for model in scores.predictions if model.name == series.name).by_unit[scores.unit].value
    if not shown or overall is None:
        return None
    metric = METRICS[scores.metric]
    limits = [limit for one, _ in shown for limit in one.score.interval.bounds or () if limit is not None]
    values = [overall, *limits, *(value for _, value in shown)]
    margin = 0.08 * (max(values) - min(values))
    x = linear_axis(upper_first(metric.title), min(values) - margin, max(values) + margin)
    names = [one.label if presenter.show_ids else one.label_without_id for one, _ in shown]
    y = row_axis(names)
    marks: list[Mark] = [Line((overall, y.low), (overall, y.high), NEUTRAL, dashed=True)]
    tips = []
    for place, (name, (one, value)) in enumerate(zip(names, shown, strict=True)):
        if one.score.interval.bounds:
            low, high = one.score.interval.bounds
            ends = (x.low if low is None else low, x.high if high is None else high)
            marks.append(Line((ends[0], -place), (ends[1], -place), series.colour, 2))
        text = f"{name}, {ROW.counted(one.rows)}\n{figure(value)}{interval_text(one.score.interval)}"
        tips.append(Tip(Box(x.low, x.high, -place - 0.5, 0.5 - place), text))
    marks.append(Dots(tuple((value, -place) for place, (_, value) in enumerate(shown)), series.symbol, series.colour))
    caption = f"{'Higher' if metric.higher_is_better else 'Lower'} is better. The dashed line is the score on all rows."
    caption += " Bars are 95% intervals, open where they reach the edge." if limits else ""
    caption += f" These are the {len(shown)} largest of {len(scored):,} segments." if len(scored) > len(shown) else ""
    title = f"Score of {shortened(series.name, 30)} by {shortened(measures.by, 30)}"
    extra_height = _ROW_HEIGHT * max(0, len(shown) - _USUAL_ROWS)
    return Chart("scores:segments", title, caption, x, y, tuple(marks), tuple(tips), extra_height)
