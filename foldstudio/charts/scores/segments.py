"""A forest plot of the best models' scores in each segment."""

from foldstudio.base.words import ROW, figure, shortened, upper_first
from foldstudio.charts.chart import Box, Chart, Dots, Legend, Line, Mark, Tip, by_column
from foldstudio.charts.palette import NEUTRAL
from foldstudio.charts.scales import linear_axis
from foldstudio.charts.scores.series import model_series, row_axis, rows_height
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores
from foldstudio.scoring.wording import interval_text

_MOST_SHOWN, _MOST_LINES = 30, 38
# The share of a segment's row that its models are spread over.
_FILLED = 0.75


def segments_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    measures = scores.measures
    if measures.by is None or measures.ranking is None:
        return None
    best, looks = measures.ranking.best, model_series(scores)
    scored = [one for one in measures.models[best].segments if one.score.value is not None]
    largest = {one.label for one in sorted(scored, key=lambda one: -one.rows)[:_MOST_SHOWN]}
    shown = [one for one in scored if one.label in largest]
    overall = next(model for model in scores.predictions if model.name == best).by_unit[scores.unit].value
    if not shown or overall is None:
        return None
    places = {one.label: place for place, one in enumerate(shown)}
    drawn = {
        series: [
            (places[one.label], one.score.value, one.score.interval)
            for one in measures.models[name].segments
            if one.label in places and one.score.value is not None
        ]
        for name, series in looks.items()
    }
    every = [one for own in drawn.values() for one in own]
    limits = [limit for _, _, interval in every for limit in interval.bounds or () if limit is not None]
    values = [overall, *limits, *(value for _, value, _ in every)]
    metric, margin, are_several = METRICS[scores.metric], 0.08 * (max(values) - min(values)), len(drawn) > 1
    x = linear_axis(upper_first(metric.title), min(values) - margin, max(values) + margin)
    names = [one.label if presenter.show_ids else one.label_without_id for one in shown]
    y = row_axis(names, has_legend=are_several)
    marks: list[Mark] = [Line((overall, y.low), (overall, 0.6), NEUTRAL, dashed=True)]
    texts = [f"{name}, {ROW.counted(one.rows)}" for name, one in zip(names, shown, strict=True)]
    for order, (series, own) in enumerate(drawn.items()):
        shift = _FILLED * (0.5 - (order + 0.5) / len(drawn))
        for place, value, interval in own:
            if interval.bounds:
                low, high = interval.bounds
                ends = (x.low if low is None else low, x.high if high is None else high)
                marks.append(Line((ends[0], shift - place), (ends[1], shift - place), series.colour, 2))
            texts[place] += f"\n{series.name}: {figure(value)}{interval_text(interval)}"
        marks.append(Dots(tuple((value, shift - place) for place, value, _ in own), series.symbol, series.colour, 8))
    marks += [Legend(tuple(drawn))] if are_several else []
    tips = tuple(Tip(Box(x.low, x.high, -place - 0.5, 0.5 - place), text) for place, text in enumerate(texts))
    caption = f"{'Higher' if metric.higher_is_better else 'Lower'} is better. The dashed line is the "
    caption += "best model's score on all rows." if are_several else "score on all rows."
    caption += " Bars are 95% intervals, open where they reach the edge." if limits else ""
    caption += f" These are the {len(shown)} largest of {len(scored):,} segments." if len(scored) > len(shown) else ""
    caption += f" {measures.by_note}" if measures.by_note else ""
    title = f"{'Scores' if are_several else f'Score of {shortened(best, 30)}'} by {shortened(measures.by, 30)}"
    extra_height = rows_height(min(len(shown) * (1 + len(drawn)) // 2, _MOST_LINES))
    rows = (
        (series.name, names[place], value, *(interval.bounds or (None, None)))
        for series, own in drawn.items()
        for place, value, interval in own
    )
    numbers = by_column(("Model", "Segment", "Score", "Score, from", "Score, to"), rows)
    return Chart("scores:segments", title, caption, x, y, tuple(marks), tips, extra_height, numbers=numbers)
