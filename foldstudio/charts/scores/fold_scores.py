"""Each model's score in each split, beside that of the overall mean."""

import numpy as np

from foldstudio.base.words import figure, shortened, upper_first
from foldstudio.charts.chart import Chart, Dots, Symbol, Tip
from foldstudio.charts.folds.fold_axis import fold_slots
from foldstudio.charts.palette import MOST_COLOURED, NEUTRAL, hue
from foldstudio.charts.scales import linear_axis
from foldstudio.engine.plan import numbered_labels
from foldstudio.report.presenter import Presenter
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores
from foldstudio.scoring.weighting.units import UNITS

_SYMBOLS: tuple[Symbol, ...] = ("●", "■", "▲", "◆", "▼")


def fold_scores_chart(presenter: Presenter, scores: Scores) -> Chart | None:
    """Shows the first repeat that the first model predicts. None with no two scores to compare."""
    plan = presenter.study.plan
    repeat = next((place for place, score in enumerate(scores.predictions[0].by_repeat) if score is not None), 0)
    splits = plan.splits_of(repeat)
    if np.count_nonzero(np.isfinite(scores.predictions[0].by_split[splits])) < 2:
        return None
    series: list[tuple[str, Symbol, str]] = [
        (model.name, symbol, hue(0)) for model, symbol in zip(scores.predictions, _SYMBOLS, strict=False)
    ]
    models = [*scores.predictions[: len(series)], *scores.baselines[:1]]
    series += [("no model (the training average)", "×", NEUTRAL) for _ in scores.baselines[:1]]
    part = presenter.part
    labels = presenter.labels
    if plan.is_k_fold:
        validated = plan.labellings[repeat].validated
        # The report may have renamed the first repeat's folds, and names no other's.
        labels = numbered_labels(len(validated)) if repeat else tuple(labels[code] for code in validated)
    columns, x_axis = fold_slots(part, labels, models[0].by_split[splits], "score")
    values = np.array([model.by_split[splits][[column.fold for column in columns]] for model in models])
    metric = upper_first(METRICS[scores.metric].title)
    y_axis = linear_axis(metric, min(0, 1.1 * np.nanmin(values)), 1.1 * np.nanmax(values))
    offsets = (np.arange(len(models)) - (len(models) - 1) / 2) * 0.5 / len(models)
    size = 10 if len(columns) <= MOST_COLOURED else 5
    marks = tuple(
        Dots(tuple((x + offset, y) for x, y in enumerate(row.tolist()) if np.isfinite(y)), *look[1:], size)
        for look, row, offset in zip(series, values, offsets, strict=True)
    )
    tips = tuple(
        Tip(
            column.box(y_axis.low, y_axis.high, 1),
            "\n".join([column.name, *(f"{s[0]}: {figure(v)}" for s, v in zip(series, row, strict=True))]),
        )
        for column, row in zip(columns, values.T, strict=True)
    )
    key = ", ".join(f"{symbol} {shortened(name, 32)}" for name, symbol, _ in series)
    of_repeat = f"Repeat {repeat + 1}, scored" if plan.repeats > 1 else "Scored"
    within_fold = "weight" if "weight" in scores.predictions[0].by_unit else "record"
    weighting = presenter.group.put_into(UNITS[within_fold if scores.unit == "fold" else scores.unit].wording)
    caption = f"{key}. {of_repeat} with {weighting}. The spread between {part.many} is no measure of uncertainty."
    return Chart("scores", f"Score in each {part.one}", caption, x_axis, y_axis, marks, tips)
