"""The Scores section: which model is best, the ladder, and the details of each model."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from foldstudio.audit.findings.naming import NAMED, GroupNamer
from foldstudio.base.words import agree, figure, listing, percent, quoted, shortened, upper_first
from foldstudio.report.document import Block, Facts, Figure, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.answer import ranking_sentence
from foldstudio.report.sections.ladder import LADDER_TITLE
from foldstudio.report.sections.models import predictor_question
from foldstudio.report.sections.ranking import (
    calibration_table,
    comparison_table,
    final_table,
    like_scores,
    ranked_table,
    segment_blocks,
)
from foldstudio.report.sections.segments import sites_sentence, weak_spot_sentence
from foldstudio.report.sections.statement import scoring_text
from foldstudio.report.sections.thresholds import threshold_blocks
from foldstudio.report.shown_findings import CHANGES_THE_READING
from foldstudio.report.verdict import CAUTIONS
from foldstudio.scoring.estimates import Score
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import ModelScores, Scores
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.scoring.wording import interval_text, score_text

# More models than this are scored in the table, but not discussed one by one.
_MOST_DISCUSSED = 3
_MOST_COMPARISONS = 6
SEGMENTS_IN_BRIEF = 12


def measure_text(presenter: Presenter, explained: bool = True) -> str:
    """Word the metric and the weighting unit, with the positive class or the horizon."""
    outcome, metric = presenter.study.data.outcome, METRICS[presenter.study.choices.metric]
    if outcome is None:
        return scoring_text(presenter)
    direction = f"{'Higher' if metric.higher_is_better else 'Lower'} is better."
    return " ".join([scoring_text(presenter), *outcome.when_judged, metric.explanation if explained else direction])


def score_facts(presenter: Presenter) -> Iterator[tuple[str, str]]:
    """Give what the first page's table of models does not show."""
    scores = presenter.study.scores
    if scores is None or not scores.predictions:
        return
    tests = ((model.name, model.test) for model in _ranked(scores)[:_MOST_DISCUSSED])
    facts = {
        "On the test part": "; ".join(
            f"{shortened(name, 40)}: {score_text(one.by_unit[scores.unit])}{interval_text(one.interval)}"
            for name, one in tests
            if one
        ),
        "Score to beat": None if METRICS[scores.metric].chance is None else _to_beat(scores),
        f"Within {presenter.group.many}": sites_sentence(presenter, scores),
        "Weak spot": weak_spot_sentence(presenter, scores),
    }
    yield from ((label, text) for label, text in facts.items() if text)


def _ranked(scores: Scores) -> list[ModelScores]:
    """Return the models, best first, and last any that has no score."""
    order = scores.measures.ranking.order if scores.predictions and scores.measures.ranking else ()
    return sorted(scores.predictions, key=lambda one: order.index(one.name) if one.name in order else len(order))


def _to_beat(scores: Scores) -> str | None:
    chance, baseline = METRICS[scores.metric].chance, scores.baseline
    if (value := baseline.by_unit[scores.unit].value) is None:
        return None
    if chance is None or baseline.by_group:
        return f"{figure(value)}, from simply predicting {baseline.title}."
    return _to_beat_when_biased(scores) if scores.is_pooling_biased else f"{figure(chance)}, from guessing."


def _to_beat_when_biased(scores: Scores) -> str:
    by_unit = scores.baselines[0].by_unit
    text = (
        f"No fair one with all folds ranked together: their class shares differ, so predicting "
        f"{scores.baselines[0].title} scores {score_text(by_unit[scores.unit])}."
    )
    if by_unit["fold"].value is None:
        return text
    models = [f"{shortened(one.name, 40)} scores {score_text(one.by_unit['fold'])}" for one in scores.predictions]
    against = f", and {listing(models, most=_MOST_DISCUSSED)}" if models else ""
    return f"{text} By fold, which is fair, it scores {score_text(by_unit['fold'])}{against}."


def score_blocks(presenter: Presenter, figures: Sequence[Figure] = ()) -> Iterator[Block]:
    """Give what follows the first page's answer: how to read it, where the model fails, and the thresholds."""
    study, scores = presenter.study, presenter.study.scores
    if scores is None or not scores.predictions:
        return
    yield from ranked_tables(presenter)
    if not study.passed:
        # Scores that should not be used deserve no discussion.
        yield Paragraph(CAUTIONS["failed"], lead="Caution.")
        return
    yield from (Paragraph(one, "aside") for one in reading_sentences(scores))
    if study.awaits_ladder:
        yield Paragraph("This report was made before the ladder was fitted, and lacks it.", lead=LADDER_TITLE)
    yield from segment_blocks(presenter, scores, SEGMENTS_IN_BRIEF)
    yield from figures
    yield from threshold_blocks(scores, study.settings.threshold)


def answer_sentence(presenter: Presenter) -> str:
    """Say which model is best, by how much and whether the data can tell, or else what a model has to beat."""
    scores = presenter.study.scores
    if scores is None:
        return "No outcome was chosen, so nothing is scored here."
    if scores.predictions and scores.measures.ranking:
        sentences = sites_sentence(presenter, scores), ranking_sentence(scores), weak_spot_sentence(presenter, scores)
        return " ".join(filter(None, sentences))
    to_beat = _to_beat(scores)
    return (
        f"The {METRICS[scores.metric].title} to beat: {to_beat}" if to_beat else "No score is defined on these folds."
    )


def answer_blocks(presenter: Presenter) -> Iterator[Block]:
    """Give the answer in a sentence, any caution, and the ranked tables."""
    scores = presenter.study.scores
    yield Paragraph(answer_sentence(presenter), "answer")
    yield from predictor_question(presenter.study)
    if scores is None:
        return
    if not presenter.study.passed:
        yield Paragraph(CAUTIONS["failed"], lead="Caution.")
    yield from (Paragraph(one.message, lead="Caution.") for one in scores.findings if one.code in CHANGES_THE_READING)
    if len(_named(presenter, scores)) > 1:
        yield from answer_table(presenter)
        yield from filter(None, [final_table(scores, _named(presenter, scores))])
        yield Paragraph(
            " ".join([measure_text(presenter, explained=False), *reading_sentences(scores, False)]), "aside"
        )


def answer_table(presenter: Presenter) -> Iterator[TableBlock]:
    """Rank the models beside their baseline, and draw the gaps that the answer speaks of."""
    if scores := presenter.study.scores:
        shown = (*scores.predictions, scores.baseline) if scores.predictions else scores.baselines
        named = {model: name for model, name in _named(presenter, scores).items() if model in shown}
        yield ranked_table(scores, named, with_gaps=True)


def ranked_tables(presenter: Presenter) -> Iterator[TableBlock]:
    """Give the scores with their own intervals, on the folds and on an opened test part."""
    if scores := presenter.study.scores:
        named = _named(presenter, scores)
        yield from filter(None, (ranked_table(scores, named), final_table(scores, named)))


def reading_sentences(scores: Scores, of_intervals: bool = True) -> list[str]:
    """Say what a reader of the ranked tables must know of how the models were scored."""
    sentences = [*scores.readings, *_rebasing(scores), *_reasons_undefined(scores)]
    for model in _ranked(scores)[:_MOST_DISCUSSED]:
        if (same := model.baseline_on_same_rows) is not None:
            sentences.append(f"On the rows that {quoted(model.name)} predicts, the baseline scores {score_text(same)}.")
    if of_intervals:
        sentences += _interval_notes(scores)
        if any(one.better for one in scores.comparisons):
            sentences.append("Models are compared on the same rows, so one can win though their intervals overlap.")
    if any(model.test for model in scores.predictions):
        sentences.append("The test part has been opened, so it is no fair test of a model chosen from now on.")
    return sentences


def _interval_notes(scores: Scores) -> list[str]:
    return list(dict.fromkeys(one.note for model in scores.predictions if (one := model.interval) and one.note))


def _rebasing(scores: Scores) -> Iterator[str]:
    if names := [quoted(one.name) for one in scores.predictions if one.is_rebased]:
        verb = agree(len(names), "is", "are")
        yield f"{listing(names)} {verb} rebased to the training rows' total, so a loading does not count as error."


def detail_blocks(presenter: Presenter) -> Iterator[Block]:
    """Give the other units and metrics, and each model's caveats and comparisons."""
    unit = UNITS[presenter.study.choices.unit]
    # Only groups of unlike sizes make the explanation say more than the unit's own wording.
    is_telling = np.ptp(presenter.study.data.groups.sizes) and "{group" in unit.explanation
    weighting = presenter.group.put_into(f"{upper_first(unit.wording)}. {unit.explanation if is_telling else ''}")
    yield Facts((("Measure", measure_text(presenter)), ("Weighting unit", weighting.strip())))
    scores = presenter.study.scores
    if scores is None:
        return
    lines = [(name, model.by_unit) for model, name in _named(presenter, scores).items()]
    yield _by_unit_table(presenter, "Predicted by", lines)
    yield Paragraph(" ".join(_table_notes(scores)), "aside")
    discussed = _ranked(scores)[:_MOST_DISCUSSED]
    yield from _other_metrics(presenter, [model for model in discussed if model.scored_rows])
    if discussed:
        yield calibration_table(scores, _ranked(scores))
        yield from (Paragraph(note, "aside") for note in _interval_notes(scores))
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
    baselines = {model: f"No model: {model.title}" for model in _baselines(presenter, scores)}
    return {model: shortened(model.name, 40) for model in _ranked(scores)} | baselines


def _by_unit_table(presenter: Presenter, corner: str, lines: list[tuple[str, Mapping[str, Score]]]) -> TableBlock:
    units = list(lines[0][1])
    titles = [f"By {presenter.group.put_into(UNITS[unit].title)}" for unit in units]
    titles[0] += " (chosen)"
    rows = tuple((name, *like_scores([by_unit[unit] for unit in units])) for name, by_unit in lines)
    return TableBlock((corner, *titles), rows)


def _reasons_undefined(scores: Scores) -> list[str]:
    models = (*scores.predictions, scores.baselines[0], scores.baseline)
    return list(dict.fromkeys(one.reason for model in models for one in model.by_unit.values() if one.reason))


def _table_notes(scores: Scores) -> Iterator[str]:
    models = (*scores.predictions, *scores.baselines)
    if scores.baselines:
        yield "“No model” uses each split's training rows alone."
    weighted = ", in which rows are weighted by exposure" if "weight" in models[0].by_unit else ""
    yield f"“By fold” is the mean of the folds' own scores{weighted}."
    yield from scores.notes


def _other_metrics(presenter: Presenter, models: Sequence[ModelScores]) -> Iterator[TableBlock]:
    """Tabulate every metric that is defined: under each unit for one model, or side by side for several."""
    unit, tables = presenter.study.choices.unit, [model.by_metric or {} for model in models]
    defined = [
        (name, upper_first(METRICS[name].title))
        for name in (tables[0] if tables else ())
        if all(name in table for table in tables)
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
    if is_best and model.why_units_differ:
        sentences.append(model.why_units_differ)
    if is_best and model.worst_groups and presenter.grouped:
        worst = model.worst_groups[:NAMED]
        named = GroupNamer(presenter.study.data, presenter.show_ids).several(np.array([one.group for one in worst]))
        share = percent(sum(one.share_of_loss for one in worst))
        verb, loss = agree(len(worst), "causes", "cause"), METRICS[scores.metric].loss_name
        sentences.append(f"{presenter.group.counted(len(worst))} ({named}) {verb} {share} of the {loss}.")
    if sentences:
        yield Paragraph(" ".join(sentences), lead=f"{model.name}.")


def _baselines(presenter: Presenter, scores: Scores) -> tuple[ModelScores, ...]:
    """Return the baselines to show. The group mean is left out where it is the overall mean, or has no true score."""
    sees_groups = presenter.grouped and not (presenter.keeps_groups and presenter.study.passed)
    return tuple(
        one
        for one in scores.baselines
        if not one.by_group
        or one is scores.baseline
        or (sees_groups and one.by_unit[scores.unit].value is not None and not one.is_clipped)
    )
