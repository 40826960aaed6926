"""The tables that rank the models: on the validation rows, on the test part, and by segment."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from foldstudio.base.words import figure, shortened, upper_first
from foldstudio.report.document import Block, IntervalBar, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.fold_table import like_figures
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.measures.values import Estimate, ModelMeasures
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Comparison, ModelScores, Scores
from foldstudio.scoring.wording import limits_text

_MOST_SEGMENTS = 100
# The share of the bars' width that is left at each side, so that only an open end reaches the edge.
_MARGIN = 0.08
_Scored = tuple[float | None, Interval | None]


def ranked_table(scores: Scores, named: Mapping[ModelScores, str], other_units: Mapping[str, str]) -> TableBlock:
    """List the models and the baselines, best first. `named` gives each one's name, and `other_units` titles."""
    order = _best_first(scores, {model: model.by_unit[scores.unit] for model in named})
    if ranking := scores.measures.ranking:
        # The ranking also allows for calibration and for missing predictions, and the table must agree with it.
        models = {model.name: model for model in order if model in scores.predictions and model.name in ranking.order}
        ranked = (models[name] for name in ranking.order if name in models)
        order = [next(ranked) if model in models.values() else model for model in order]
    measured = [scores.measures.models.get(model.name) if model in scores.predictions else None for model in order]
    more = {
        "Gain": [_gain_text(one) for one in measured],
        "Actual / expected": [
            _ratio_text(one.calibration.actual_over_expected) if one and one.calibration else "" for one in measured
        ],
    }
    more |= {title: like_scores([model.by_unit[unit] for model in order]) for unit, title in other_units.items()}
    scored = [(model.by_unit[scores.unit].value, model.interval) for model in order]
    return _with_bars(scores, "Predicted by", [named[model] for model in order], scored, more)


def final_table(scores: Scores, named: Mapping[ModelScores, str]) -> TableBlock | None:
    """List the scores on the test part, best first. None unless it has been opened."""
    tests = {model: model.test for model in named if model.test is not None}
    if not tests:
        return None
    order = _best_first(scores, {model: test.by_unit[scores.unit] for model, test in tests.items()})
    scored = [(tests[model].by_unit[scores.unit].value, tests[model].interval) for model in order]
    more = {"Test rows": [f"{tests[model].scored_rows:,}" for model in order]}
    return _with_bars(scores, "Final score, on the test part", [named[model] for model in order], scored, more)


def calibration_table(scores: Scores, models: Sequence[ModelScores]) -> TableBlock:
    """List the rows that each model is scored on, its gain and its calibration, with their intervals."""
    measured = [scores.measures.models[model.name] for model in models]
    calibrations = [one.calibration for one in measured]
    columns = {
        "Rows": [f"{model.scored_rows:,}" for model in models],
        "Gain in %": [_estimate_text(one.gain, 1) for one in measured],
        "Actual / expected": [_estimate_text(one.actual_over_expected) if one else "" for one in calibrations],
        "Calibration slope": [_estimate_text(one.slope) if one else "" for one in calibrations],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    names = [shortened(model.name, 24) for model in models]
    return TableBlock(("Model (95% intervals)", *filled), tuple(zip(names, *filled.values(), strict=True)))


def comparison_table(scores: Scores, comparisons: Sequence[Comparison]) -> TableBlock:
    """List pairs of models, the leader first, with its lead and whether chance could explain it."""
    rows = []
    for pair in comparisons:
        names, difference = [shortened(pair.first, 24), shortened(pair.second, 24)], pair.difference.value
        if difference and (difference > 0) != METRICS[scores.metric].higher_is_better:
            names.reverse()
        interval = pair.interval.negated() if (difference or 0) < 0 else pair.interval
        verdict = "Yes" if pair.better else "No" if interval.bounds else "Cannot tell"
        lead = "undefined" if difference is None else figure(abs(difference), 3)
        rows.append((*names, lead, _limits_text(interval) or "none", f"{pair.rows:,}", verdict))
    header = ("Ahead", "Behind", "Lead", "95% interval", "Shared rows", "Beyond chance")
    return TableBlock(header, tuple(rows), text_columns=2)


def segment_blocks(presenter: Presenter, scores: Scores) -> Iterator[Block]:
    """Give the best model's figures in each segment."""
    measures = scores.measures
    if measures.by is None or measures.ranking is None:
        return
    every = measures.models[measures.ranking.best].segments
    shown = every[:_MOST_SEGMENTS]
    if not shown:
        return
    more = {
        "Actual / expected": [_estimate_text(one.actual_over_expected) for one in shown],
        "Rows": [f"{one.rows:,}" for one in shown],
        upper_first(presenter.group.many): [f"{one.groups:,}" if presenter.grouped else "" for one in shown],
    }
    yield _with_bars(
        scores,
        f"{shortened(measures.ranking.best, 24)}, by {shortened(measures.by, 24)}",
        [shortened(one.label if presenter.show_ids else one.label_without_id, 40) for one in shown],
        [(one.score.value, one.score.interval) for one in shown],
        more,
    )
    if measures.by_note:
        yield Paragraph(measures.by_note, "aside")
    if len(every) > len(shown):
        yield Paragraph(f"These are the first {len(shown)} of {len(every):,} segments.", "aside")


def like_scores(scores: Sequence[Score]) -> list[str]:
    """Write scores to the same decimals."""
    written = like_figures(np.array([one.value or 0.0 for one in scores]))
    return ["undefined" if one.value is None else written(one.value) for one in scores]


def interval_bars(scored: Sequence[_Scored]) -> tuple[IntervalBar | None, ...]:
    """Place figures and their intervals on one scale. A figure with no interval becomes a bare point."""
    limits = [(interval and interval.bounds) or (value, value) for value, interval in scored]
    known = [one for (value, _), pair in zip(scored, limits, strict=True) for one in (value, *pair) if one is not None]
    least, most = (min(known), max(known)) if known else (0, 0)
    # An open end gets room, so that it does not look like the shorter arm.
    open_low, open_high = (any(pair[end] is None and pair[1 - end] is not None for pair in limits) for end in (0, 1))
    spread = (most - least) * (1 + open_low + open_high)
    least -= (most - least) * open_low

    def placed(value: float | None, open_end: float = 0) -> float:
        if value is None:
            return open_end
        return _MARGIN + (1 - 2 * _MARGIN) * (value - least) / spread if spread else 0.5

    return tuple(
        None if value is None else IntervalBar(placed(low), placed(value), placed(high, 1))
        for (value, _), (low, high) in zip(scored, limits, strict=True)
    )


def _best_first(scores: Scores, by_model: Mapping[ModelScores, Score]) -> list[ModelScores]:
    sign = -1 if METRICS[scores.metric].higher_is_better else 1
    return sorted(by_model, key=lambda model: np.inf if (value := by_model[model].value) is None else sign * value)


def _with_bars(
    scores: Scores, corner: str, names: Sequence[str], scored: Sequence[_Scored], more: Mapping[str, Sequence[str]]
) -> TableBlock:
    """Make a table of scores and their intervals, with those of the `more` columns that have anything to show."""
    written = like_figures(np.array([value or 0.0 for value, _ in scored]))
    columns = {
        "Score": ["undefined" if value is None else written(value) for value, _ in scored],
        "95% interval": [_limits_text(interval) for _, interval in scored],
        **more,
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return TableBlock(
        (corner, *filled),
        tuple(zip(names, *filled.values(), strict=True)),
        bars=interval_bars(scored),
        bars_heading="better →" if METRICS[scores.metric].higher_is_better else "← better",
    )


def _limits_text(interval: Interval | None, digits: int = 3) -> str:
    match interval and interval.bounds:
        case (0, None) if interval and interval.zero_is_limit:
            return "above 0"
        case (0, float(high)) if interval and interval.zero_is_limit:
            return f"above 0, to {figure(high, digits)}"
        case (low, 0) if interval and interval.zero_is_limit:
            return "below 0" if low is None else f"below 0, to {figure(low, digits)}"
        case (float(low), float(high)):
            return limits_text(low, high)
        case (float(low), None):
            return f"{figure(low, digits)} or more"
        case (None, float(high)):
            return f"{figure(high, digits)} or less"
    return ""


def _gain_text(measures: ModelMeasures | None) -> str:
    return "" if measures is None or measures.gain.value is None else f"{measures.gain.value:z,.1f}%"


def _ratio_text(ratio: Estimate) -> str:
    return "" if ratio.value is None else f"{ratio.value:,.2f}"


def _estimate_text(estimate: Estimate, decimals: int = 2) -> str:
    limits = _limits_text(estimate.interval, 2)
    return "" if estimate.value is None else f"{estimate.value:z,.{decimals}f}" + (f" ({limits})" if limits else "")
