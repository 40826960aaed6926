"""Puts the report's sections in order, and gives each its charts."""

from collections.abc import Collection, Iterable, Sequence
from datetime import date
from typing import TypeAlias

from foldstudio.base.progress import report_progress
from foldstudio.report.document import Block, Document, Figure, Paragraph, Section, Signatures, with_printable_text
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.background import PRODUCT, data_blocks, limit_blocks, plan_blocks, reproduction_blocks
from foldstudio.report.sections.balance import balance_blocks, brief_balance_blocks
from foldstudio.report.sections.checks import check_blocks, leak_blocks
from foldstudio.report.sections.first_page import first_chart, note_blocks, opening_blocks, question_blocks
from foldstudio.report.sections.ladder import LADDER_KEY
from foldstudio.report.sections.models import model_blocks, strength_blocks
from foldstudio.report.sections.participants import participant_blocks
from foldstudio.report.sections.ranking import by_blocks
from foldstudio.report.sections.scores import SEGMENTS_IN_BRIEF, detail_blocks, score_blocks
from foldstudio.report.sections.statement import statement
from foldstudio.report.snippets.blocks import snippet_blocks
from foldstudio.study.study import Study

_Contents: TypeAlias = dict[str, Iterable[Block]]
# Of each set, the first chart that a study has is in the report itself. The others are in its appendix.
_MAIN_CHARTS = (
    (LADDER_KEY,),
    ("scores:sites", "scores:calibration", "scores:lift"),
    ("map", "timeline", "outcome", "fold-sizes"),
)
_CLOSING = "How to reproduce this"
_APPENDIX = "An export with the appendix adds the participants, every check and search, more scores, and code."


def main_charts(study: Study, keys: Collection[str]) -> set[str]:
    """Choose the charts of a report without its appendix."""
    chosen = {next((key for key in rivals if key in keys), None) for rivals in _MAIN_CHARTS}
    decision = "scores:decision" if study.settings.threshold else None
    return {key for key in (first_chart(study, keys), decision, *chosen) if key}


def build_document(
    study: Study, show_ids: bool, figures: Sequence[Figure] = (), table_name: str | None = None, appendix: bool = False
) -> Document:
    presenter, author = Presenter(study, show_ids), study.settings.author or ""
    # Charts of folds that failed would lend them weight, except the one that shows a fault of time.
    by_key = {one.key: one for one in figures if study.passed or one.key == "timeline"}
    main, first = main_charts(study, by_key), first_chart(study, by_key)
    contents = _main_contents(presenter, [one for key, one in by_key.items() if key in main - {first}])
    if appendix:
        further = _appendix_contents(presenter, [one for key, one in by_key.items() if key not in main], table_name)
        contents |= {f"Appendix: {title}": blocks for title, blocks in further.items()}
    else:
        contents[_CLOSING] = (*contents[_CLOSING], Paragraph(_APPENDIX, "aside"))
    sections = []
    for title, blocks in contents.items():
        report_progress("Writing the report")
        sections.append(Section(title, tuple(blocks)))
    privacy = "" if show_ids or not presenter.grouped else " · IDs are withheld"
    kind = "Audit of validation folds" if study.settings.fold_column else "Validation plan"
    byline = (study.settings.title and kind, study.table.title, author, date.today().isoformat())
    document: Document = with_printable_text(
        Document(
            title=study.settings.title or kind,
            subtitle=" · ".join(filter(None, byline)),
            opening=(*opening_blocks(presenter), *question_blocks(presenter), *([by_key[first]] if first else ())),
            sections=tuple(section for section in sections if section.blocks),
            footer=f"{PRODUCT} · Fingerprint {study.fingerprint}{privacy}",
            author=author,
        )
    )
    return document


def _main_contents(presenter: Presenter, figures: Sequence[Figure]) -> _Contents:
    study, (of_scores, of_folds) = presenter.study, _divided(figures)
    note = [Paragraph(study.settings.note, lead="Author's note.")] if study.settings.note else []
    signers = (("Prepared by", study.settings.author or "", "", ""), ("Reviewed by", "", "", ""))
    return {
        "Statement of method": (Paragraph(statement(presenter)), *note),
        "Checks": () if study.passed else check_blocks(presenter),
        "Scores": score_blocks(presenter, of_scores),
        "Reference models": model_blocks(study, names_predictors=True),
        "The data": data_blocks(presenter),
        "The plan": (*plan_blocks(presenter), *brief_balance_blocks(presenter), *of_folds),
        "Notes": note_blocks(presenter),
        "What the folds cannot ensure": limit_blocks(presenter) if study.passed else (),
        _CLOSING: (*reproduction_blocks(presenter), Paragraph("Sign-off", "label"), Signatures(signers)),
    }


def _appendix_contents(presenter: Presenter, figures: Sequence[Figure], table_name: str | None) -> _Contents:
    study, (of_scores, of_folds) = presenter.study, _divided(figures)
    contents: _Contents = {"participants": participant_blocks(presenter), "searches": leak_blocks(presenter)}
    if not study.passed:
        return contents
    return contents | {
        "checks": check_blocks(presenter),
        "balance": (*balance_blocks(presenter), *of_folds),
        "scores": (*detail_blocks(presenter), *by_blocks(presenter, if_over=SEGMENTS_IN_BRIEF), *of_scores),
        "predictors": strength_blocks(study),
        "using the folds": snippet_blocks(presenter, table_name),
    }


def _divided(figures: Sequence[Figure]) -> tuple[list[Figure], list[Figure]]:
    """Divide charts into those of the scores and those of the folds."""
    of_scores = [one for one in figures if one.key.startswith("scores")]
    return of_scores, [one for one in figures if one not in of_scores]
