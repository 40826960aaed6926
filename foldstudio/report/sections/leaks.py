"""This section lists every search for a hidden leak with its result, and the suspected pairs if IDs may be shown."""

from collections.abc import Iterator

from foldstudio.audit.sentences import search_result
from foldstudio.base.words import PAIR
from foldstudio.report.document import Block, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter

_MOST_PAIRS = 50


def leak_blocks(presenter: Presenter) -> Iterator[Block]:
    leaks = presenter.leaks
    yield Paragraph("A search can raise a suspicion, but cannot prove that there is no leak.")
    rows = tuple((one.search.title, search_result(one)) for one in leaks.outcomes)
    yield TableBlock(("Search", "Result"), rows, text_columns=2)
    pairs = leaks.pairs
    if len(pairs) and presenter.show_ids:
        shown = f", of which these are the first {_MOST_PAIRS}" if len(pairs) > _MOST_PAIRS else ""
        yield Paragraph(f"The search found {PAIR.counted(len(pairs))}{shown}.")
        cells = tuple(tuple(text or "" for text in pair.values()) for pair in pairs[:_MOST_PAIRS].to_pylist())
        yield TableBlock(("One ID", "The other", "What agrees"), cells, text_columns=3)
    elif len(pairs):
        yield Paragraph(f"The IDs of the {PAIR.counted(len(pairs))} are withheld.", "aside")
