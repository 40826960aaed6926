"""Prints the scores as the report gives them: the answer, one ranked table, and each caution once."""

from collections.abc import Iterable, Iterator

from foldstudio.cli.terminal import aligned, wrapped
from foldstudio.report.document import Block, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.ranking import segment_blocks
from foldstudio.report.sections.scores import answer_blocks, leakage_blocks
from foldstudio.scoring.wording import scoring_sentence
from foldstudio.study.study import Study


def scores_text(study: Study) -> Iterator[str]:
    """Yield the paragraphs and tables about the scores."""
    presenter, scores, choices = Presenter(study, show_ids=True), study.scores, study.choices
    if scores is None:
        yield scoring_sentence(choices.metric, choices.unit, presenter.group)
        return
    yield from _texts(answer_blocks(presenter, stands_alone=True))
    yield from _texts(segment_blocks(presenter, scores))
    yield from _texts(leakage_blocks(presenter))


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, TableBlock):
            yield aligned([block.header, *block.rows], block.text_columns)
        else:
            assert isinstance(block, Paragraph)
            yield wrapped(f"{block.lead} {block.text}".strip())
