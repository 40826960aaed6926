"""One-way charts: for each level of a factor, its exposure as a bar, and the actual beside each model's prediction."""

from collections.abc import Iterator, Sequence

from foldstudio.base.words import percent, shortened
from foldstudio.charts.chart import Axis, Bar, Box, Chart, Dots, Legend, Mark, Point, Polyline, Tip
from foldstudio.charts.palette import NEUTRAL, TOO_MANY
from foldstudio.charts.scores.series import ACTUAL, model_series, outcome_axis, outcome_text, row_axis, rows_height
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.segments import best_factors
from foldstudio.scoring.measures.segment_values import Factor
from foldstudio.scoring.results import Scores

FACTOR_KEY = "scores:factor:"
_MOST_FACTORS, _MOST_CATEGORIES = 40, 20
# Categories whose names would need more characters than this side by side get a row each.
_ROOM_FOR_NAMES = 48
# The share of the outcome's axis that the tallest bar takes.
_TALLEST = 0.35


def factor_charts(presenter: Presenter, scores: Scores) -> Iterator[Chart]:
    """Yield a chart for each factor, beginning with that in which the best model is most wrong."""
    if best := best_factors(scores):
        yield from (_chart(presenter, scores, best[0], factor) for factor in best[1][:_MOST_FACTORS])


def _chart(presenter: Presenter, scores: Scores, best: str, factor: Factor) -> Chart:
    outcome, levels = presenter.study.data.outcome, list(factor.levels)
    assert outcome is not None
    if not factor.is_ordered:
        telling = sorted(levels, key=lambda one: (-one.least_gap, -one.share))[:_MOST_CATEGORIES]
        levels = [one for one in levels if one in telling]
    names = [one.label if presenter.show_ids else one.label_without_id for one in levels]
    lines = {}
    for model, series in model_series(scores).items():
        # Of more than two classes, each model is held to its own likeliest class, so they share no actual.
        for own in scores.factors.get(model, ()) if model == best or not outcome.predicted_labels else ():
            if own.column == factor.column:
                expected = {one.label: one.expected for one in own.levels}
                lines[series] = {at: expected[one.label] for at, one in enumerate(levels) if one.label in expected}
    lines[ACTUAL] = {at: one.actual for at, one in enumerate(levels)}
    values = [value for line in lines.values() for value in line.values()]
    # From 0, so that a trifling gap does not fill the chart.
    axis = outcome_axis(presenter, scores, [*values, 0] if levels[0].actual_over_expected is not None else values)
    is_upright = factor.is_ordered or len(names) * max(map(len, names)) <= _ROOM_FOR_NAMES

    def point(place: float, value: float) -> Point:
        return (place, value) if is_upright else (value, -place)

    def box(place: int, half: float, top: float) -> Box:
        if is_upright:
            return Box(place - half, place + half, axis.low, top)
        return Box(axis.low, top, -place - half, half - place)

    marks: list[Mark] = []
    tips, height = [], _TALLEST * (axis.high - axis.low) / max(one.share for one in levels)
    weight = {"weight": "exposure", "record": "rows"}.get(scores.unit, "weight")
    for at, (name, level) in enumerate(zip(names, levels, strict=True)):
        marks.append(Bar(box(at, 0.38, axis.low + height * level.share), TOO_MANY if level.least_gap else NEUTRAL, 0.3))
        figures = (f"{one.name}: {outcome_text(presenter, line[at])}" for one, line in lines.items() if at in line)
        text = "\n".join([f"{name}, {percent(level.share, 1)} of the {weight}", *figures])
        tips.append(Tip(box(at, 0.5, axis.high), text))
    for series, line in lines.items():
        points = tuple(point(at, value) for at, value in line.items())
        marks += [Polyline(points, series.colour)] if is_upright else []
        marks.append(Dots(points, series.symbol, series.colour, 8))
    starts = [name.partition(" to ")[0] if factor.is_ordered else name for name in names]
    ticks = tuple((float(at), shortened(name, 24)) for at, name in enumerate(starts))
    along = Axis("" if starts == names else "Lowest value in each band", -0.5, len(names) - 0.5, ticks)
    x, y = (along, axis) if is_upright else (axis, row_axis(names, has_legend=True))
    caption = f"Bars are shares of the {weight}. "
    is_weak = any(one.least_gap for one in levels)
    caption += f"{'Orange ones are weak spots' if is_weak else 'None is clearly a weak spot'} of {shortened(best, 30)}."
    caption += f" These are {len(levels)} of {len(factor.levels)} levels." if len(levels) < len(factor.levels) else ""
    numbers: dict[str, Sequence[str | float | None]] = {factor.column: names}
    numbers[f"Share of the {weight}"] = [one.share for one in levels]
    numbers |= {one.name: [line.get(at) for at in range(len(levels))] for one, line in lines.items()}
    return Chart(
        FACTOR_KEY + factor.column,
        f"Actual and predicted by {shortened(factor.column, 30)}",
        caption,
        x,
        y,
        (*marks, Legend(tuple(lines))),
        tuple(tips),
        0 if is_upright else rows_height(len(names)),
        numbers=numbers,
    )
