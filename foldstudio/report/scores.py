"""The metric and the weighting unit, the scores to beat, and each model's scores."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from foldstudio.audit.naming import NAMED, GroupNamer
from foldstudio.base.variables import Classes
from foldstudio.base.words import ROW, figure, percent, quoted, shortened, upper_first
from foldstudio.report.document import Block, Facts, Grid, Paragraph
from foldstudio.report.fold_grid import like_figures
from foldstudio.report.terms import Terms
from foldstudio.scoring.baselines import OVERALL_MEAN
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Comparison, Interval, Leakage, ModelScores, Score, Scores
from foldstudio.scoring.units import UNITS
from foldstudio.scoring.wording import bounds_text, score_text

# More models than this are scored in the table, but not discussed one by one.
_MOST_DISCUSSED = 3
_MOST_COMPARISONS = 6
_UNSOUND = "The folds failed their checks, so these scores may flatter a model."


def headline_scores(terms: Terms) -> Iterator[tuple[str, str]]:
    """Lines for the first page."""
    scores = terms.study.scores
    if scores is None:
        return
    models = [
        f"{shortened(model.name, 40)}: {score_text(model.by_unit[scores.unit])}{_range(model.interval)}"
        for model in scores.predictions
    ]
    if models:
        shown = "; ".join(models[:_MOST_DISCUSSED]) + ("; more under Scores" if models[_MOST_DISCUSSED:] else "")
        yield "Score" if len(models) == 1 else "Scores", f"{shown}. {'' if terms.study.passed else _UNSOUND}".strip()
    higher, chance = METRICS[scores.metric].higher_is_better, METRICS[scores.metric].chance
    values = {
        model: value for model in _baselines(terms, scores) if (value := model.by_unit[scores.unit].value) is not None
    }
    if values:
        best = (max if higher else min)(values, key=values.__getitem__)
        better = "Higher" if higher else "Lower"
        to_beat = f"{figure(values[best])}, from simply predicting {_rule(terms, best)}"
        if chance is not None and values[best] <= chance:
            to_beat = f"{figure(chance)}, from guessing"
        yield "Score to beat", f"{to_beat}. {better} is better."


def score_blocks(terms: Terms) -> Iterator[Block]:
    choices, scores = terms.study.choices, terms.study.scores
    metric, unit = METRICS[choices.metric], UNITS[choices.unit]
    outcome = terms.study.data.outcome
    yield Facts(
        (
            *([("What is scored", terms.measure(outcome))] if outcome else []),
            ("Metric", f"{upper_first(metric.title)}. {metric.explanation}"),
            ("Weighting unit", terms.group.put_into(f"{upper_first(unit.wording)}. {unit.explanation}")),
        )
    )
    if scores is None:
        yield Paragraph("No outcome was chosen, so nothing is scored here.")
        return
    if not terms.study.passed:
        yield Paragraph(_UNSOUND, lead="Caution.")
    yield _score_grid(terms, scores)
    yield Paragraph(" ".join(_grid_notes(terms, scores)), "aside")
    for model in scores.predictions[:_MOST_DISCUSSED]:
        yield from _model_blocks(terms, scores, model)
    for comparison in scores.comparisons[:_MOST_COMPARISONS]:
        yield Paragraph(_compared(scores, comparison), lead=f"{comparison.first} against {comparison.second}.")
    if any(model.interval and model.interval.bounds for model in scores.predictions):
        yield Paragraph(
            f"An interval shows how far a score might move with another sample of {terms.group.many}. It leaves out "
            "the variation from fitting the model again, and is too narrow where a few very large errors dominate.",
            "aside",
        )
    if scores.leakage:
        lead = (
            "What splitting by row would do." if terms.keeps_groups else f"What knowing the {terms.group.one} is worth."
        )
        yield Paragraph(_leakage(terms, scores.leakage), lead=lead)


def _score_grid(terms: Terms, scores: Scores) -> Grid:
    baselines = _baselines(terms, scores)
    models = (*scores.predictions, *baselines)
    names = [shortened(model.name, 40) for model in scores.predictions]
    names += [f"No model: {_rule(terms, model)}" for model in baselines]
    return _by_unit_grid(terms, "Predicted by", list(zip(names, [model.by_unit for model in models], strict=True)))


def _by_unit_grid(terms: Terms, corner: str, lines: list[tuple[str, Mapping[str, Score]]]) -> Grid:
    units = list(lines[0][1])
    titles = [f"By {terms.group.put_into(UNITS[unit].title)}" for unit in units]
    titles[0] += " (chosen)"
    rows = []
    for name, by_unit in lines:
        values = [by_unit[unit].value for unit in units]
        written = like_figures(np.array([value or 0.0 for value in values]))
        rows.append((name, *("undefined" if value is None else written(value) for value in values)))
    return Grid((corner, *titles), tuple(rows))


def _grid_notes(terms: Terms, scores: Scores) -> Iterator[str]:
    models = (*scores.predictions, *scores.baselines)
    if scores.baselines:
        yield "A score marked “no model” is worked out from each split's training rows alone."
    for unit in list(models[0].by_unit)[1:]:
        explanation = UNITS[unit].explanation
        yield terms.group.put_into(f"By {UNITS[unit].title}: {explanation[0].lower()}{explanation[1:]}")
    yield from dict.fromkeys(s.reason for model in models for s in model.by_unit.values() if s.reason)
    if not scores.predictions:
        yield "No predictions were given, so no model is scored."
    elif terms.study.plan.repeats > 1:
        yield "The predictions are taken to be those of the first repeat."


def _model_blocks(terms: Terms, scores: Scores, model: ModelScores) -> Iterator[Block]:
    interval = model.interval or Interval(None)
    score = model.by_unit[scores.unit]
    if score.value is None:
        yield Paragraph(score.reason or "The score is undefined.", lead=f"{model.name}.")
        return
    sentences = [f"The score on {ROW.counted(model.scored_rows)} is {figure(score.value)}{_range(interval)}."]
    sentences += filter(None, [interval.note, model.why_units_differ])
    if model.worst_groups and terms.grouped:
        worst = model.worst_groups[:NAMED]
        named = GroupNamer(terms.study.data, terms.show_ids).several(np.array([one.group for one in worst]))
        share = percent(sum(one.share_of_loss for one in worst))
        sentences.append(f"Of all the error, {share} comes from {terms.group.counted(len(worst))} ({named}).")
    yield Paragraph(" ".join(sentences), lead=f"{model.name}.")
    others = [(upper_first(METRICS[name].title), by_unit) for name, by_unit in (model.by_metric or {}).items()]
    if len(others) > 1:
        yield _by_unit_grid(terms, f"{shortened(model.name, 40)}, by each metric", others)


def _compared(scores: Scores, comparison: Comparison) -> str:
    difference, interval = comparison.difference.value, comparison.interval
    if difference is None:
        return comparison.difference.reason or "The difference is undefined."
    text = (
        f"On the {ROW.counted(comparison.rows)} that both predict, the first's score less the second's is "
        f"{figure(difference)}{_range(interval)}."
    )
    if interval.bounds and interval.bounds[0] <= 0 <= interval.bounds[1]:
        text += " The interval includes zero, so these data do not show that either is better."
    elif interval.bounds:
        first_wins = (difference > 0) == METRICS[scores.metric].higher_is_better
        winner = comparison.first if first_wins else comparison.second
        text += f" The interval excludes zero, in favour of {quoted(winner)}."
    return f"{text} {interval.note or ''}".strip()


def _leakage(terms: Terms, leakage: Leakage) -> str:
    group, metric, row_wise, grouped = terms.group, leakage.metric, leakage.row_wise, leakage.grouped
    if metric == "mse":
        # The root is in the outcome's own units.
        metric, row_wise, grouped = "rmse", math.sqrt(row_wise), math.sqrt(grouped)
    text = (
        f"Predicting each {group.one}'s own {_average(terms)} gives a {METRICS[metric].title} of "
        f"{figure(row_wise)} when rows are split one by one, and {figure(grouped)} when "
        f"{group.many} are kept whole. "
    )
    if row_wise >= grouped:
        return (
            text + f"This simple rule gains nothing from having seen the same {group.one}. A richer model still might."
        )
    gain = percent(1 - row_wise / grouped)
    return (
        text + f"So a model that only recognises {group.many} would show {gain} less error than it would on new ones."
    )


def _baselines(terms: Terms, scores: Scores) -> tuple[ModelScores, ...]:
    """A group that is held out whole has no mean of its own to go by, so that baseline would repeat the first."""
    return (
        scores.baselines if terms.grouped and not (terms.keeps_groups and terms.study.passed) else scores.baselines[:1]
    )


def _rule(terms: Terms, baseline: ModelScores) -> str:
    whose = "the overall" if baseline.name == OVERALL_MEAN else f"each {terms.group.one}'s own"
    return f"{whose} {_average(terms)}"


def _average(terms: Terms) -> str:
    return "class shares" if isinstance(terms.study.data.outcome, Classes) else "mean"


def _range(interval: Interval | None) -> str:
    if interval is None or interval.bounds is None:
        return ""
    return f" ({bounds_text(interval.bounds)})"
