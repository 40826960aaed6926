"""The first page, which has to stand alone: verdict, answer, main figures, statement and findings."""

from collections.abc import Iterator

from foldstudio.audit.sentences import FAILED, balance_summary, leak_sentence, verdict
from foldstudio.base.findings import Severity
from foldstudio.base.words import Noun, upper_first
from foldstudio.report.document import Block, Callout, Facts, Paragraph
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.scores import answer_sentence, headline_scores
from foldstudio.report.sections.statement import statement
from foldstudio.report.shown_findings import shown_findings

_KINDS: dict[Severity, Noun] = {
    "error": Noun("failure", "failures"),
    "warning": Noun("warning", "warnings"),
    "info": Noun("note", "notes"),
}


def opening_blocks(presenter: Presenter) -> Iterator[Block]:
    study = presenter.study
    sentence = verdict(study.checks, study.data, study.plan)
    if study.passed:
        warnings = sum(finding.severity == "warning" for finding in shown_findings(study.findings))
        caveat = f" Read the {_KINDS['warning'].counted(warnings).removeprefix('1 ')} below." if warnings else ""
        text = f"{sentence} {leak_sentence(presenter.leaks)}{caveat}"
        if presenter.leaks.is_clear:
            yield Callout("passed", "Checks passed", text)
        else:
            yield Callout("suspect", "Checks passed, but a leak is not ruled out", text)
    else:
        yield Callout("failed", "Checks failed: do not use these folds", upper_first(sentence.removeprefix(FAILED)))
    # Folds that failed give no answer.
    if study.passed and study.scores and study.scores.predictions:
        yield Paragraph(answer_sentence(presenter), "answer")
    yield Facts(tuple(_main_figures(presenter)))
    yield Callout("statement", "Statement of method", statement(presenter))
    if study.settings.note:
        yield Paragraph(study.settings.note, lead="Author's note.")


def finding_blocks(presenter: Presenter) -> Iterator[Block]:
    for finding in shown_findings(presenter.findings):
        heading = "Dismissed" if finding.dismissed else upper_first(_KINDS[finding.severity].one)
        yield Callout(finding.severity, heading, finding.text(presenter.show_ids))


def _main_figures(presenter: Presenter) -> Iterator[tuple[str, str]]:
    study = presenter.study
    outcome = f"{presenter.name_of(study.data.outcome)}, for " if study.data.outcome else ""
    yield "To predict", outcome + presenter.predicts if outcome else upper_first(presenter.predicts)
    yield from headline_scores(presenter)
    first = " This is the first repeat." if study.plan.repeats > 1 else ""
    yield "Balance", balance_summary(presenter.shown_balance, study.data, study.choices.size_by) + first
