"""Puts the report's sections in order."""

from collections.abc import Iterable, Sequence

from foldstudio.base.progress import report_progress
from foldstudio.report.document import Block, Document, Figure, Section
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
from foldstudio.report.sections.scores import score_blocks
from foldstudio.report.snippets.blocks import snippet_blocks
from foldstudio.report.terms import Terms
from foldstudio.study.study import Study


def build_document(
    study: Study, show_ids: bool, figures: Sequence[Figure] = (), table_name: str | None = None
) -> Document:
    terms = Terms(study, show_ids)
    timeline, scores = ([figure for figure in figures if figure.key == key] for key in ("timeline", "scores"))
    balance = [figure for figure in figures if figure not in (*timeline, *scores)]
    contents: dict[str, Iterable[Block]] = {
        "Findings": finding_blocks(terms),
        "What the model will predict": target_blocks(terms),
        "The data": data_blocks(terms),
        "How the rows were assigned": (*assignment_blocks(terms), *timeline),
        "Checks": check_blocks(terms),
        "Balance": (*balance_blocks(terms), *balance),
        "Scores": (*score_blocks(terms), *scores),
        "What the folds cannot ensure": limit_blocks(terms),
        "How to reproduce this": reproduction_blocks(terms),
        "Using the folds": snippet_blocks(terms, table_name) if study.passed else (),
    }
    sections = []
    for title, blocks in contents.items():
        report_progress("Writing the report")
        sections.append(Section(title, tuple(blocks)))
    source = study.table.source
    privacy = "" if show_ids or not terms.grouped else " · IDs are withheld"
    return Document(
        title="Audit of validation folds" if study.settings.fold_column else "Validation plan",
        subtitle=source.path.name if source else "",
        opening=tuple(opening_blocks(terms)),
        sections=tuple(section for section in sections if section.blocks),
        footer=f"{PRODUCT} · Fingerprint {study.fingerprint}{privacy}",
    )
