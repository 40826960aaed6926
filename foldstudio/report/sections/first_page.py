"""The first page, which has to stand alone: verdict, statement, main figures and findings."""

from collections import Counter
from collections.abc import Iterator

from foldstudio.audit.sentences import balance_summary, leak_sentence, verdict
from foldstudio.base.findings import Severity
from foldstudio.base.words import ROW, Noun, listing, upper_first
from foldstudio.report.document import Block, Callout, Facts, Paragraph
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.scores import headline_scores
from foldstudio.report.sections.statement import statement

_KINDS: dict[Severity, Noun] = {
    "error": Noun("failure", "failures"),
    "warning": Noun("warning", "warnings"),
    "info": Noun("note", "notes"),
}


def opening_blocks(presenter: Presenter) -> Iterator[Block]:
    study = presenter.study
    sentence = verdict(study.checks, study.data, study.plan)
    if study.passed:
        warnings = sum(finding.severity == "warning" for finding in study.findings)
        caveat = f" Read the {_KINDS['warning'].counted(warnings).removeprefix('1 ')} below." if warnings else ""
        text = f"{sentence} {leak_sentence(presenter.leaks)}{caveat}"
        if presenter.leaks.is_clear:
            yield Callout("passed", "Checks passed", text)
        else:
            yield Callout("suspect", "Checks passed, but a leak is not ruled out", text)
    else:
        yield Callout("failed", "Checks failed: do not use these folds", sentence)
    if study.settings.note:
        yield Paragraph(study.settings.note, lead="Author's note.")
    yield Callout("statement", "Statement of method", statement(presenter))
    yield Facts(tuple(_main_figures(presenter)))
    yield Paragraph(_primer(presenter), "aside")


def finding_blocks(presenter: Presenter) -> Iterator[Block]:
    for finding in presenter.findings:
        yield Callout(finding.severity, upper_first(_KINDS[finding.severity].one), finding.text(presenter.show_ids))


def _main_figures(presenter: Presenter) -> Iterator[tuple[str, str]]:
    study, groups = presenter.study, presenter.study.data.groups
    outcome = f"{presenter.name_of(study.data.outcome)}, for " if study.data.outcome else ""
    yield "To predict", outcome + presenter.predicts if outcome else upper_first(presenter.predicts)
    rows = ROW.counted(int(groups.sizes.sum()))
    yield "Data", f"{rows} of {groups.noun.counted(groups.count)}" if presenter.grouped else rows
    first = " This is the first repeat." if study.plan.repeats > 1 else ""
    yield "Balance", balance_summary(presenter.shown_balance, study.data, study.choices.size_by) + first
    yield from headline_scores(presenter)
    counts = Counter(finding.severity for finding in study.findings)
    yield "Findings", listing([_KINDS[severity].counted(count) for severity, count in counts.items()]) or "None"


def _primer(presenter: Presenter) -> str:
    if presenter.study.plan.is_k_fold:
        how = (
            "So the rows are divided into folds. Each fold in turn is held out for scoring (validated), "
            "while the other folds train the model. Each such turn is a split."
        )
    elif presenter.study.plan.is_holdout:
        how = "So the rows are split: one part trains the model, and another is held out for scoring (validated)."
    else:
        how = "So each split trains the model on some rows and holds out others, its validation set, for scoring."
    return f"A model is judged fairly only on rows that it was not trained on. {how}"
