"""The first page, which has to stand alone: the verdict, the answer, what to do next and the open questions."""

from collections.abc import Collection, Iterator

from foldstudio.audit.sentences import assurance, failures
from foldstudio.base.words import agree, upper_first
from foldstudio.report.document import Block, Callout, Facts, Paragraph
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.answer import ranking_sentence
from foldstudio.report.sections.ladder import LADDER_KEY
from foldstudio.report.sections.models import predictor_question
from foldstudio.report.sections.scores import answer_sentence, answer_table, measure_text, score_facts
from foldstudio.report.sections.statement import held_out
from foldstudio.report.shown_findings import needs_reading, shown_findings
from foldstudio.report.verdict import RESERVATIONS, verdict_of, with_caution
from foldstudio.study.checking import only_test_part_is_later
from foldstudio.study.study import Study

_HEADINGS = {"error": "Failure", "warning": "Warning", "info": "Caution"}
_FIRST_CHARTS = ("timeline", "scores:calibration", "scores:lift", "map", "outcome", "fold-sizes")


def first_chart(study: Study, keys: Collection[str]) -> str | None:
    """Choose the page's one chart: the ladder, if it has ways to compare and shares the answer's baseline."""
    scores = study.scores
    if LADDER_KEY in keys and scores and scores.ladder and scores.ladder.rungs[1:] and not scores.baseline.by_group:
        return LADDER_KEY
    return next((key for key in _FIRST_CHARTS if key in keys), None)


def opening_blocks(presenter: Presenter) -> Iterator[Block]:
    study, scores = presenter.study, presenter.study.scores
    yield _verdict(presenter)
    outcome = f"{presenter.name_of(study.data.outcome)}, for " if study.data.outcome else ""
    facts = [("To predict", outcome + presenter.predicts if outcome else upper_first(presenter.predicts))]
    # Folds that failed give no answer.
    if study.passed:
        ranking = ranking_sentence(scores) if scores and scores.predictions else ""
        yield Paragraph(with_caution(ranking, study) if ranking else answer_sentence(presenter), "answer")
        yield from answer_table(presenter) if scores and scores.predictions else ()
        facts.append(("Held out", held_out(presenter)))
    facts += [("Measure", measure_text(presenter)), *(score_facts(presenter) if study.passed else ())]
    yield Facts((*facts, ("What to do next", _next_step(presenter))))


def _verdict(presenter: Presenter) -> Callout:
    study = presenter.study
    if (verdict := verdict_of(study)) == "failed":
        why = upper_first(failures(study.checks, study.data))
        return Callout("failed", "Checks failed: do not use these folds", why)
    text = presenter.without_ids(assurance(study.checks, study.data, study.plan, study.leaks))
    if verdict == "passed":
        part = "the test part" if only_test_part_is_later(study.plan, study.choices) else "this plan"
        text += f" As far as the checks can tell, {part} gives fair scores for {presenter.predicts}."
    return Callout(verdict, f"Checks passed{RESERVATIONS[verdict]}", text)


def _next_step(presenter: Presenter) -> str:
    study = presenter.study
    if not study.passed:
        return "Make new folds, fit the models again on those, and discard any score from these."
    ranking = study.scores.measures.ranking if study.scores and study.scores.predictions else None
    if ranking is None:
        step = "train your model without each split's held-out rows, and score its predictions for those rows"
    elif not ranking.beats_baseline:
        step = "treat no model as proven, and look for more data or better predictors"
    elif study.plan.has_test_part and not (study.settings.score_test or study.settings.test_opened):
        step = "choose a model, and score it once on the test part"
    elif ranking.over_models and not ranking.can_tell:
        step = "choose between the leading models on other grounds, such as simplicity, and confirm it on fresh data"
    else:
        step = "confirm the best model on fresh data before you rely on it"
    if count := len(_questions(presenter)):
        return f"Settle the open {agree(count, 'question', 'questions')} below. Then {step}."
    return f"{upper_first(step)}."


def question_blocks(presenter: Presenter) -> Iterator[Block]:
    if questions := _questions(presenter):
        yield Paragraph("Open questions", "label")
        yield from questions


def _questions(presenter: Presenter) -> list[Block]:
    shown = filter(needs_reading, shown_findings(presenter.study.findings))
    findings = (Callout(one.severity, _HEADINGS[one.severity], presenter.text_of(one)) for one in shown)
    asked = (Callout("warning", one.lead.removesuffix("."), one.text) for one in predictor_question(presenter.study))
    return [*findings, *asked]


def note_blocks(presenter: Presenter) -> Iterator[Block]:
    for finding in shown_findings(presenter.study.findings):
        if not needs_reading(finding):
            yield Paragraph(presenter.text_of(finding), lead="Dismissed." if finding.dismissed else "")
