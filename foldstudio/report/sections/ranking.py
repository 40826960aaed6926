"""The tables that rank the models: on the validation rows, on the test part, and by segment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from foldstudio.base.words import Rounded, figure, fixed, rounded, shortened, upper_first
from foldstudio.report.document import Block, IntervalBar, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.fold_table import like_figures
from foldstudio.report.sections.segments import failure_blocks
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.measures.values import Estimate, ModelMeasures, Ranking
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Comparison, ModelScores, Scores
from foldstudio.scoring.wording import limits_text

_MOST_SEGMENTS = 100
# The share of the bars' width that is left at each side, so that only an open end reaches the edge.
_MARGIN = 0.08
_Scored = tuple[float | None, Interval | None]


def ranked_table(scores: Scores, named: Mapping[ModelScores, str], with_gaps: bool = False) -> TableBlock:
    """List the models and the baselines, best first, by the names given.

    `with_gaps` shows each one's gap to the best model in place of its own interval, since the answer rests on those.
    """
    order = _best_first(scores, {model: model.by_unit[scores.unit] for model in named})
    if ranking := scores.measures.ranking:
        # The ranking also allows for calibration and for missing predictions, and the table must agree with it.
        models = {model.name: model for model in order if model in scores.predictions and model.name in ranking.order}
        ranked = (models[name] for name in ranking.order if name in models)
        order = [next(ranked) if model in models.values() else model for model in order]
    measured = [scores.measures.models.get(model.name) if model in scores.predictions else None for model in order]
    # A deviance has no scale that a reader knows.
    ginis = [(model.by_metric or {}).get("gini") if METRICS[scores.metric].non_negative else None for model in order]
    more = {
        "Gain": [_gain_text(one) for one in measured],
        "Gini": ["" if not one or (gini := one[scores.unit].value) is None else fixed(gini, 3) for one in ginis],
    }
    scored = [(model.by_unit[scores.unit].value, model.interval) for model in order]
    names = [named[model] for model in order]
    if not (with_gaps and ranking):
        ratios = [
            _ratio_text(one.calibration.actual_over_expected) if one and one.calibration else "" for one in measured
        ]
        return _score_table("Predicted by", names, scored, more | _ratio_columns(order, ratios))
    gaps = [_gap(scores, ranking, model) for model in order]
    more[f"Against {shortened(ranking.best, 16)}"] = list(map(_gap_text, gaps))
    table = _score_table("Predicted by", names, [(value, None) for value, _ in scored], more)
    *bars, zero = interval_bars([*((gap.value, gap.interval) for gap in gaps), (0, None)])
    assert zero is not None
    return replace(table, bars=tuple(bar and replace(bar, line=zero.value) for bar in bars), bars_heading="better →")


def _gap(scores: Scores, ranking: Ranking, model: ModelScores) -> Estimate:
    """Return how much better a row scores than the best model, with the paired interval that the answer goes by."""
    metric = METRICS[scores.metric]
    sign = 1 if metric.higher_is_better else -1
    if model is scores.baseline:
        # A gain is in per cent of the way from the baseline to a perfect score.
        to_beat = ranking.score - sign * (ranking.over_baseline.size or 0)
        way = to_beat if metric.chance is None else 1 - to_beat
        gain = scores.measures.models[ranking.best].gain
        return _scaled(gain.value, gain.interval, -way / 100)
    for pair in scores.comparisons if model in scores.predictions else ():
        if {pair.first, pair.second} == {model.name, ranking.best}:
            return _scaled(pair.difference.value, pair.interval, sign if pair.first == model.name else -sign)
    return Estimate(0 if model.name == ranking.best else None, Interval(None))


def _scaled(value: float | None, interval: Interval, factor: float) -> Estimate:
    low, high = (limit and limit * abs(factor) for limit in interval.bounds or (None, None))
    scaled = Interval(interval.bounds and (low, high))
    return Estimate(value and value * factor, scaled if factor > 0 else scaled.negated())


def _gap_text(gap: Estimate) -> str:
    if not gap.value:
        return ""
    if gap.interval.excludes_zero:
        return "clearly better" if gap.value > 0 else "clearly worse"
    return "could be chance" if gap.interval.bounds else "not tested"


def _ratio_columns(models: Sequence[ModelScores], ratios: Sequence[str]) -> dict[str, list[str]]:
    """Set apart the actual over expected of a rebased tariff, which is its loss ratio and no fault."""
    return {
        title: [ratio if model.is_rebased == is_rebased else "" for model, ratio in zip(models, ratios, strict=True)]
        for title, is_rebased in (("Actual / expected", False), ("Loss ratio", True))
    }


def final_table(scores: Scores, named: Mapping[ModelScores, str]) -> TableBlock | None:
    """List the scores on the test part, best first. None unless it has been opened."""
    tests = {model: model.test for model in named if model.test is not None}
    if not tests:
        return None
    order = _best_first(scores, {model: test.by_unit[scores.unit] for model, test in tests.items()})
    scored = [(tests[model].by_unit[scores.unit].value, tests[model].interval) for model in order]
    on_folds = (scores.measures.models[model.name] if model in scores.predictions else None for model in order)
    measured = [one.test if one else None for one in on_folds]
    calibrations = [one.calibration if one else None for one in measured]
    more = {
        "Gain": [_gain_text(one) for one in measured],
        **_ratio_columns(order, [_estimate_text(one.actual_over_expected) if one else "" for one in calibrations]),
        "Slope": [_ratio_text(one.slope) if one else "" for one in calibrations],
        "Test rows": [f"{tests[model].scored_rows:,}" for model in order],
    }
    return _score_table("Final score, on the test part", [named[model] for model in order], scored, more)


def calibration_table(scores: Scores, models: Sequence[ModelScores]) -> TableBlock:
    """List the rows that each model is scored on, its gain and its calibration, with their intervals."""
    measured = [scores.measures.models[model.name] for model in models]
    calibrations = [one.calibration for one in measured]
    columns = {
        "Rows": [f"{model.scored_rows:,}" for model in models],
        "Score": [_with_limits(model, scores.unit) for model in models],
        "Gain in %": [_estimate_text(one.gain, 1) for one in measured],
        **_ratio_columns(models, [_estimate_text(one.actual_over_expected) if one else "" for one in calibrations]),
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


def segment_blocks(presenter: Presenter, scores: Scores, most: int = _MOST_SEGMENTS) -> Iterator[Block]:
    """Give the best model's figures in each segment that was asked for, over the sites, and in its weak spots."""
    yield from by_blocks(presenter, most)
    yield from failure_blocks(presenter, scores)


def by_blocks(presenter: Presenter, most: int = _MOST_SEGMENTS, if_over: int = 0) -> Iterator[Block]:
    scores = presenter.study.scores
    if scores is None or (measures := scores.measures).by is None or measures.ranking is None:
        return
    every = measures.models[measures.ranking.best].segments
    shown = every[:most]
    if len(every) <= if_over:
        return
    more = {
        "Actual / expected": [_estimate_text(one.actual_over_expected) for one in shown],
        "Rows": [f"{one.rows:,}" for one in shown],
        upper_first(presenter.group.many): [f"{one.groups:,}" if presenter.grouped else "" for one in shown],
    }
    scored = [(one.score.value, one.score.interval) for one in shown]
    names = [shortened(one.label if presenter.show_ids else one.label_without_id, 40) for one in shown]
    table = _score_table(
        f"{shortened(measures.ranking.best, 24)}, by {shortened(measures.by, 24)}", names, scored, more
    )
    side = "better →" if METRICS[scores.metric].higher_is_better else "← better"
    yield replace(table, bars=interval_bars(scored), bars_heading=side)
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


def _score_table(
    corner: str, names: Sequence[str], scored: Sequence[_Scored], more: Mapping[str, Sequence[str]]
) -> TableBlock:
    """Make a table of scores and their intervals, with those of the `more` columns that have anything to show."""
    written = like_figures(np.array([value or 0.0 for value, _ in scored]))
    columns = {
        "Score": ["undefined" if value is None else written(value) for value, _ in scored],
        "95% interval": [_limits_text(interval) for _, interval in scored],
        **more,
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return TableBlock((corner, *filled), tuple(zip(names, *filled.values(), strict=True)))


def _limits_text(interval: Interval | None, digits: int = 3) -> str:
    match interval and interval.bounds:
        case (float(low), float(high)):
            return limits_text(low, high)
        case (float(low), None):
            return rounded(f"{figure(low, digits)} or more", low)
        case (None, float(high)):
            return rounded(f"{figure(high, digits)} or less", high)
    return ""


def _gain_text(measures: ModelMeasures | None) -> str:
    gain = measures.gain.value if measures else None
    return "" if gain is None else rounded(f"{gain:z,.1f}%", gain / 100)


def _with_limits(model: ModelScores, unit: str) -> str:
    value, limits = model.by_unit[unit].value, _limits_text(model.interval)
    return (
        rounded(f"{figure(value)} ({limits})", value, *limits.numbers) if value and isinstance(limits, Rounded) else ""
    )


def _ratio_text(ratio: Estimate) -> str:
    return "" if ratio.value is None else fixed(ratio.value, 2)


def _estimate_text(estimate: Estimate, decimals: int = 2) -> str:
    if estimate.value is None:
        return ""
    value, limits = fixed(estimate.value, decimals), _limits_text(estimate.interval, 2)
    return rounded(f"{value} ({limits})", estimate.value, *limits.numbers) if isinstance(limits, Rounded) else value
