"""Puts the report's sections in order."""

from collections.abc import Iterable, Sequence
from datetime import date

from foldstudio.base.progress import report_progress
from foldstudio.report.document import Block, Document, Figure, Section, Signatures, with_printable_text
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.background import (
    PRODUCT,
    assignment_blocks,
    data_blocks,
    reproduction_blocks,
    target_blocks,
)
from foldstudio.report.sections.balance import balance_blocks
from foldstudio.report.sections.caveats import limit_blocks
from foldstudio.report.sections.checks import check_blocks
from foldstudio.report.sections.first_page import finding_blocks, opening_blocks
from foldstudio.report.sections.leaks import leak_blocks
from foldstudio.report.sections.models import model_blocks
from foldstudio.report.sections.scores import score_blocks
from foldstudio.report.snippets.blocks import snippet_blocks
from foldstudio.study.study import Study


def build_document(
    study: Study, show_ids: bool, figures: Sequence[Figure] = (), table_name: str | None = None
) -> Document:
    presenter, author = Presenter(study, show_ids), study.settings.author or ""
    timeline, scores = ([one for one in figures if one.key.startswith(key)] for key in ("timeline", "scores"))
    balance = [figure for figure in figures if figure not in (*timeline, *scores)]
    contents: dict[str, Iterable[Block]] = {
        "Findings": finding_blocks(presenter),
        "The data": data_blocks(presenter),
        "The plan": (*target_blocks(presenter), *assignment_blocks(presenter), *timeline),
        "Checks": check_blocks(presenter),
        "Search for hidden leaks": leak_blocks(presenter),
        "Balance": (*balance_blocks(presenter), *(balance if study.passed else ())),
        "Scores": score_blocks(presenter, scores),
        "Reference models": model_blocks(study),
        "What the folds cannot ensure": limit_blocks(presenter) if study.passed else (),
        "How to reproduce this": reproduction_blocks(presenter),
        "Sign-off": [Signatures((("Prepared by", author, "", ""), ("Reviewed by", "", "", "")))],
        "Using the folds": snippet_blocks(presenter, table_name) if study.passed else (),
    }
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
            opening=tuple(opening_blocks(presenter)),
            sections=tuple(section for section in sections if section.blocks),
            footer=f"{PRODUCT} · Fingerprint {study.fingerprint}{privacy}",
            author=author,
        )
    )
    return document
