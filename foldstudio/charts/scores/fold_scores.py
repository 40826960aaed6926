"""Each model's score in each split, beside that of the baseline."""

import numpy as np

from foldstudio.base.words import figure, upper_first
from foldstudio.charts.chart import Chart, Dots, Legend, Series, Tip
from foldstudio.charts.folds.fold_axis import fold_slots
from foldstudio.charts.palette import MOST_COLOURED, NEUTRAL
from foldstudio.charts.scales import linear_axis
from foldstudio.charts.scores.series import model_series
from foldstudio.engine.plan import numbered_labels
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores
from foldstudio.scoring.weighting.units import UNITS


def fold_scores_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    """Shows the first repeat that the first model predicts. None with no two scores to compare."""
    plan = presenter.study.plan
    repeat = next((place for place, score in enumerate(scores.predictions[0].by_repeat) if score is not None), 0)
    splits = plan.splits_of(repeat)
    if np.count_nonzero(np.isfinite(scores.predictions[0].by_split[splits])) < 2:
        return None
    looks = model_series(scores)
    best, baseline = [model for model in scores.predictions if model.name in looks], [scores.baseline]
    models = [*best, *baseline]
    series = [looks[model.name] for model in best] + [Series("no model", "×", NEUTRAL) for _ in baseline]
    part = presenter.part
    labels = presenter.labels
    if plan.is_k_fold:
        validated = plan.labellings[repeat].validated
        # The report may have renamed the first repeat's folds, and names no other's.
        labels = numbered_labels(len(validated)) if repeat else tuple(labels[code] for code in validated)
    columns, x_axis = fold_slots(part, labels, models[0].by_split[splits], "score")
    values = np.array([model.by_split[splits][[column.fold for column in columns]] for model in models])
    metric = upper_first(METRICS[scores.metric].title)
    y_axis = linear_axis(metric, min(0, 1.1 * np.nanmin(values)), 1.2 * np.nanmax(values))
    offsets = (np.arange(len(models)) - (len(models) - 1) / 2) * 0.5 / len(models)
    size = 10 if len(columns) <= MOST_COLOURED else 5
    marks = tuple(
        Dots(
            tuple((x + offset, y) for x, y in enumerate(row.tolist()) if np.isfinite(y)), look.symbol, look.colour, size
        )
        for look, row, offset in zip(series, values, offsets, strict=True)
    )
    tips = tuple(
        Tip(
            column.box(y_axis.low, y_axis.high, 1),
            "\n".join([column.name, *(f"{s.name}: {figure(v)}" for s, v in zip(series, row, strict=True))]),
        )
        for column, row in zip(columns, values.T, strict=True)
    )
    of_repeat = f"Repeat {repeat + 1}, scored" if plan.repeats > 1 else "Scored"
    within_fold = "weight" if "weight" in scores.predictions[0].by_unit else "record"
    weighting = presenter.group.put_into(UNITS[within_fold if scores.unit == "fold" else scores.unit].wording)
    caption = f"{of_repeat} with {weighting}. The spread between {part.many} is no measure of uncertainty."
    numbers = {upper_first(part.one): [column.name for column in columns]}
    numbers |= {f"Score: {one.name}": row.tolist() for one, row in zip(series, values, strict=True)}
    return Chart(
        "scores",
        f"Score in each {part.one}",
        caption,
        x_axis,
        y_axis,
        (*marks, Legend(tuple(series))),
        tips,
        numbers=numbers,
    )
