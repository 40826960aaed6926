"""The Scores section: which model is best, what row-wise folds would do, and the details of each model."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, assert_never

import numpy as np

from foldstudio.audit.findings.naming import NAMED, GroupNamer
from foldstudio.base.variables import Classes, Numbers
from foldstudio.base.words import agree, figure, listing, percent, quoted, shortened, upper_first
from foldstudio.report.document import Block, Facts, Figure, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.ranking import (
    calibration_table,
    comparison_table,
    final_table,
    like_scores,
    ranked_table,
    segment_blocks,
)
from foldstudio.scoring.baselines.training_means import GROUP_MEAN, OVERALL_MEAN, ZERO
from foldstudio.scoring.estimates import Score
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Leakage, ModelScores, Scores
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.scoring.wording import interval_text, score_text, scoring_sentence

# More models than this are scored in the table, but not discussed one by one.
_MOST_DISCUSSED = 3
_MOST_COMPARISONS = 6
# In characters, on the printed page.
_THREE_LINES = 290
_CHANGES_THE_READING = ("reversed-prediction", "pooling-bias", "mae-rewards-zero")
_UNSOUND = "The folds failed their checks, so these scores may flatter a model."


def headline_scores(presenter: Presenter) -> Iterator[tuple[str, str]]:
    """Give the lines about scores that go on the first page."""
    scores = presenter.study.scores
    if scores is None:
        return
    shown = _ranked(scores)[:_MOST_DISCUSSED]
    if shown:
        figures = "; ".join(_headline(model, scores.unit) for model in shown)
        sentences = [figures + ("; more under Scores." if scores.predictions[_MOST_DISCUSSED:] else ".")]
        sentences += dict.fromkeys(one.note for model in shown if (one := model.interval) and one.note)
        sentences += [] if presenter.study.passed else [_UNSOUND]
        yield "Score" if len(scores.predictions) == 1 else "Scores", " ".join(sentences)
    if tested := [(model.name, model.test) for model in shown if model.test]:
        finals = (
            f"{shortened(name, 40)}: {score_text(one.by_unit[scores.unit])}{interval_text(one.interval)}"
            for name, one in tested
        )
        yield "On the test part", "; ".join(finals) + "."
    if to_beat := _to_beat(presenter, scores):
        metric = METRICS[scores.metric]
        yield "Score to beat", f"{to_beat} {'Higher' if metric.higher_is_better else 'Lower'} {metric.title} is better."


def _ranked(scores: Scores) -> list[ModelScores]:
    """Return the models, best first, and last any that has no score."""
    order = scores.measures.ranking.order if scores.predictions and scores.measures.ranking else ()
    return sorted(scores.predictions, key=lambda one: order.index(one.name) if one.name in order else len(order))


def _headline(model: ModelScores, unit: str) -> str:
    text = f"{shortened(model.name, 40)}: {score_text(model.by_unit[unit])}{interval_text(model.interval)}"
    if model.baseline_on_same_rows:
        text += (
            f" on the rows that it predicts, where the overall mean scores {score_text(model.baseline_on_same_rows)}"
        )
    return text


def _to_beat(presenter: Presenter, scores: Scores) -> str | None:
    metric = METRICS[scores.metric]
    values = {
        model: value
        for model in _baselines(presenter, scores)
        if (value := model.by_unit[scores.unit].value) is not None
    }
    if not values:
        return None
    best = (max if metric.higher_is_better else min)(values, key=values.__getitem__)
    if scores.is_pooling_biased and best is scores.baselines[0]:
        return _to_beat_when_biased(presenter, scores)
    if metric.chance is not None and values[best] <= metric.chance:
        return f"{figure(metric.chance)}, from guessing."
    return f"{figure(values[best])}, from simply predicting {_rule(presenter, best)}."


def _to_beat_when_biased(presenter: Presenter, scores: Scores) -> str:
    by_unit = scores.baselines[0].by_unit
    text = (
        f"No fair one with all folds ranked together: their class shares differ, so predicting "
        f"{_rule(presenter, scores.baselines[0])} scores {score_text(by_unit[scores.unit])}."
    )
    if by_unit["fold"].value is None:
        return text
    models = [f"{shortened(one.name, 40)} scores {score_text(one.by_unit['fold'])}" for one in scores.predictions]
    against = f", and {listing(models, most=_MOST_DISCUSSED)}" if models else ""
    return f"{text} By fold, which is fair, it scores {score_text(by_unit['fold'])}{against}."


def score_blocks(presenter: Presenter, figures: Sequence[Figure] = ()) -> Iterator[Block]:
    """Give the whole section: the answer, its charts, and then the details."""
    yield from answer_blocks(presenter)
    if not presenter.study.passed:
        # Scores that should not be used deserve no discussion.
        yield _definitions(presenter)
        return
    yield from leakage_blocks(presenter)
    if scores := presenter.study.scores:
        yield from segment_blocks(presenter, scores)
    yield from figures
    yield from detail_blocks(presenter)


def answer_sentence(presenter: Presenter) -> str:
    """Say which model is best, by how much and whether the data can tell, or else what a model has to beat."""
    scores = presenter.study.scores
    if scores is None:
        return "No outcome was chosen, so nothing is scored here."
    if scores.predictions and scores.measures.ranking:
        return scores.measures.ranking.sentence + _stronger_baseline(presenter, scores)
    to_beat = _to_beat(presenter, scores)
    return (
        f"The {METRICS[scores.metric].title} to beat: {to_beat}" if to_beat else "No score is defined on these folds."
    )


def _stronger_baseline(presenter: Presenter, scores: Scores) -> str:
    """Add a sentence if each group's own mean beats the baseline of the gain, since that is then the score to beat."""
    overall, own = scores.baselines[:2]
    sign = -1 if METRICS[scores.metric].higher_is_better else 1
    best, plain, by_group = (one.by_unit[scores.unit].value for one in (_ranked(scores)[0], overall, own))
    if own not in _baselines(presenter, scores) or best is None or plain is None or by_group is None:
        return ""
    if sign * by_group >= sign * plain:
        return ""
    if sign * by_group < sign * best:
        return f" Simply predicting {_rule(presenter, own)} scores {figure(by_group)}, better than any model here."
    return f" Simply predicting {_rule(presenter, own)} is harder to beat: it scores {figure(by_group)}."


def answer_blocks(presenter: Presenter, *, stands_alone: bool = False) -> Iterator[Block]:
    """Give the answer in a sentence, any caution, and the ranked tables.

    If it `stands_alone`, below the findings and with no details to follow, its table has the other units too.
    """
    scores = presenter.study.scores
    yield Paragraph(answer_sentence(presenter), "answer")
    if scores is None:
        return
    if not presenter.study.passed:
        yield Paragraph(_UNSOUND, lead="Caution.")
    for finding in scores.findings:
        if finding.code in _CHANGES_THE_READING and not stands_alone:
            yield Paragraph(finding.message, lead="Caution.")
    named = _named(presenter, scores)
    if len(named) > 1 or stands_alone:
        other_units = list(scores.baselines[0].by_unit)[1:] if stands_alone else []
        yield ranked_table(scores, named, {unit: _unit_title(presenter, unit) for unit in other_units})
        sentences = [scoring_sentence(scores.metric, scores.unit, presenter.group, scores.positive)]
        sentences += dict.fromkeys(one.note for model in scores.predictions if (one := model.interval) and one.note)
        if stands_alone:
            sentences += [*_reasons_undefined(scores), *scores.notes]
            sentences += [
                f"{quoted(one.name)}: {one.why_units_differ}" for one in _ranked(scores)[:1] if one.why_units_differ
            ]
        elif any(one.better for one in scores.comparisons):
            sentences.append("Models are compared on the same rows, so one can win though the bars overlap.")
        yield Paragraph(" ".join(sentences), "aside")
    if final := final_table(scores, named):
        yield final
        if not stands_alone:
            caution = "The test part has been opened, so it is no fair test of a model chosen from now on."
            yield Paragraph(caution, "aside")


def leakage_blocks(presenter: Presenter) -> Iterator[Block]:
    leakage = presenter.study.scores and presenter.study.scores.leakage
    if leakage:
        lead = (
            "What splitting by row would do."
            if presenter.keeps_groups
            else f"What knowing the {presenter.group.one} is worth."
        )
        text = (
            _model_leakage(presenter, leakage)
            if leakage.models and leakage.grouped > 0 and presenter.keeps_groups
            else None
        )
        yield Paragraph(text or _leakage(presenter, leakage), lead=lead)


def _definitions(presenter: Presenter) -> Facts:
    metric, unit = METRICS[presenter.study.choices.metric], UNITS[presenter.study.choices.unit]
    # Only groups of unlike sizes make the explanation say more than the unit's own wording.
    explanation = (
        f" {unit.explanation}" if np.ptp(presenter.study.data.groups.sizes) and "{group" in unit.explanation else ""
    )
    weighting = f"{upper_first(unit.wording)}.{explanation}"
    return Facts(
        (
            ("Metric", f"{upper_first(metric.title)}. {metric.explanation}"),
            ("Weighting unit", presenter.group.put_into(weighting)),
        )
    )


def detail_blocks(presenter: Presenter) -> Iterator[Block]:
    """Give the definitions, the other units and metrics, and each model's caveats and comparisons."""
    yield _definitions(presenter)
    scores = presenter.study.scores
    if scores is None:
        return
    lines = [(name, model.by_unit) for model, name in _named(presenter, scores).items()]
    yield _by_unit_table(presenter, "Predicted by", lines)
    yield from _short_paragraphs(_table_notes(presenter, scores), "aside")
    discussed = _ranked(scores)[:_MOST_DISCUSSED]
    yield from _other_metrics(presenter, [model for model in discussed if model.scored_rows])
    if discussed:
        yield calibration_table(scores, _ranked(scores))
    for model in discussed:
        yield from _model_blocks(presenter, scores, model, is_best=model is discussed[0])
    if pairs := scores.comparisons[:_MOST_COMPARISONS]:
        yield comparison_table(scores, pairs)
        notes = dict.fromkeys(filter(None, (one.difference.reason or one.interval.note for one in pairs)))
        yield Paragraph(" ".join([f"Leads are in {METRICS[scores.metric].title}.", *notes]), "aside")
    if any(model.interval and model.interval.bounds for model in scores.predictions):
        yield Paragraph(
            f"The intervals allow for another sample of {presenter.group.many}, not for fitting the model again.",
            "aside",
        )


def _named(presenter: Presenter, scores: Scores) -> dict[ModelScores, str]:
    """Return the models and the baselines to show, each with its name in a table."""
    baselines = {model: f"No model: {_rule(presenter, model)}" for model in _baselines(presenter, scores)}
    return {model: shortened(model.name, 40) for model in _ranked(scores)} | baselines


def _short_paragraphs(
    sentences: Iterable[str], style: Literal["body", "aside"] = "body", lead: str = ""
) -> Iterator[Paragraph]:
    """Gather sentences into paragraphs of about three lines at most. Only the first has the lead."""
    texts: list[str] = []
    for sentence in sentences:
        if texts and len(lead) + len(texts[-1]) + len(sentence) < _THREE_LINES:
            texts[-1] += f" {sentence}"
        else:
            texts.append(sentence)
    return (Paragraph(text, style, "" if place else lead) for place, text in enumerate(texts))


def _by_unit_table(presenter: Presenter, corner: str, lines: list[tuple[str, Mapping[str, Score]]]) -> TableBlock:
    units = list(lines[0][1])
    titles = [_unit_title(presenter, unit) for unit in units]
    titles[0] += " (chosen)"
    rows = tuple((name, *like_scores([by_unit[unit] for unit in units])) for name, by_unit in lines)
    return TableBlock((corner, *titles), rows)


def _unit_title(presenter: Presenter, unit: str) -> str:
    return f"By {presenter.group.put_into(UNITS[unit].title)}"


def _reasons_undefined(scores: Scores) -> list[str]:
    models = (*scores.predictions, *scores.baselines)
    return list(dict.fromkeys(one.reason for model in models for one in model.by_unit.values() if one.reason))


def _table_notes(presenter: Presenter, scores: Scores) -> Iterator[str]:
    models = (*scores.predictions, *scores.baselines)
    if scores.baselines:
        yield "“No model” uses each split's training rows alone."
    weighted = ", in which rows are weighted by exposure" if "weight" in models[0].by_unit else ""
    yield f"“By fold” is the mean of the folds' own scores{weighted}."
    yield from _reasons_undefined(scores)
    yield from scores.notes
    yield from (
        finding.message for finding in scores.findings if finding.code.endswith(("repeat-scored", "repeats-scored"))
    )


def _other_metrics(presenter: Presenter, models: Sequence[ModelScores]) -> Iterator[TableBlock]:
    """Tabulate every metric that is defined: under each unit for one model, or side by side for several."""
    unit, tables = presenter.study.choices.unit, [model.by_metric or {} for model in models]
    defined = [
        (name, upper_first(METRICS[name].title))
        for name in (tables[0] if tables else ())
        if any(score.value is not None for table in tables for score in table[name].values())
    ]
    if len(defined) < 2:
        return
    if len(models) == 1:
        yield _by_unit_table(presenter, "Metric", [(title, tables[0][name]) for name, title in defined])
    else:
        rows = tuple((title, *like_scores([table[name][unit] for table in tables])) for name, title in defined)
        yield TableBlock(("Metric", *(shortened(model.name, 24) for model in models)), rows)


def _model_blocks(presenter: Presenter, scores: Scores, model: ModelScores, is_best: bool) -> Iterator[Block]:
    """Say what the tables do not. Where the loss lies is much the same for all models, so only the best gets that."""
    sentences = []
    if len(repeats := [value for value in model.by_repeat if value is not None]) > 1 and min(repeats) < max(repeats):
        spread = f"{figure(min(repeats))} to {figure(max(repeats))}"
        sentences.append(f"Its score is the mean of {len(repeats)} repeats, which score {spread}.")
    if model.baseline_on_same_rows:
        sentences.append(
            f"On the rows that it predicts, the overall mean scores {score_text(model.baseline_on_same_rows)}."
        )
    if is_best and model.why_units_differ:
        sentences.append(model.why_units_differ)
    if is_best and model.worst_groups and presenter.grouped:
        worst = model.worst_groups[:NAMED]
        named = GroupNamer(presenter.study.data, presenter.show_ids).several(np.array([one.group for one in worst]))
        share = percent(sum(one.share_of_loss for one in worst))
        verb, loss = agree(len(worst), "causes", "cause"), METRICS[scores.metric].loss_name
        sentences.append(f"{presenter.group.counted(len(worst))} ({named}) {verb} {share} of the {loss}.")
    yield from _short_paragraphs(sentences, lead=f"{model.name}.")


def _model_leakage(presenter: Presenter, leakage: Leakage) -> str:
    """Word the leakage check of the reference model that row-wise folds flatter most."""
    name, check = max(leakage.models.items(), key=lambda pair: pair[1].grouped - pair[1].row_wise)
    row_wise, grouped = (percent(error / leakage.grouped, 0) for error in (check.row_wise, check.grouped))
    many = presenter.group.many
    text = (
        f"{quoted(name)} has {row_wise} of the baseline's {METRICS[leakage.metric].title} when rows are split one by "
        f"one, and {grouped} when {many} are kept whole."
    )
    if check.row_wise >= check.grouped or row_wise == grouped:
        return f"{text} So splitting by row flatters no reference model here."
    hidden = percent(1 - check.row_wise / check.grouped)
    return f"{text} So splitting by row would hide {hidden} of its error on new {many}."


def _leakage(presenter: Presenter, leakage: Leakage) -> str:
    group, metric, row_wise, grouped = presenter.group, leakage.metric, leakage.row_wise, leakage.grouped
    if metric == "mse":
        # The root is in the outcome's own units.
        metric, row_wise, grouped = "rmse", math.sqrt(row_wise), math.sqrt(grouped)
    text = (
        f"Predicting each {group.one}'s own {_average(presenter)} gives a {METRICS[metric].title} of "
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


def _baselines(presenter: Presenter, scores: Scores) -> tuple[ModelScores, ...]:
    """Return the baselines to show, without the group mean where whole groups make it equal the overall mean."""
    sees_groups = presenter.grouped and not (presenter.keeps_groups and presenter.study.passed)
    return tuple(one for one in scores.baselines if sees_groups or one.name != GROUP_MEAN)


def _rule(presenter: Presenter, baseline: ModelScores) -> str:
    if baseline.name == ZERO:
        return "zero"
    whose = "the overall" if baseline.name == OVERALL_MEAN else f"each {presenter.group.one}'s own"
    return f"{whose} {_average(presenter)}"


def _average(presenter: Presenter) -> str:
    outcome = presenter.study.data.outcome
    match outcome:
        case Classes():
            return "class shares"
        case Numbers() | None:
            return "mean"
        case _:
            assert_never(outcome)
