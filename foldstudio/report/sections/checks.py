"""Each check with what it counted, and each search for a hidden leak with its result."""

from collections.abc import Callable, Iterator

import numpy as np

from foldstudio.audit.results import Check
from foldstudio.audit.sentences import search_result
from foldstudio.base.words import PAIR, SPLIT, figure, upper_first
from foldstudio.report.document import Block, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter, span
from foldstudio.report.sections.fold_table import FoldFigures, fold_table
from foldstudio.table.dataset import Times

_MOST_PAIRS = 50


def check_blocks(presenter: Presenter) -> Iterator[Block]:
    study = presenter.study
    yield Paragraph("The checks read only the finished labels, and share no logic with whatever made them.")
    rows = tuple(
        (presenter.without_ids(one.claim), _counted(one), "Passed" if one.passed else "FAILED") for one in study.checks
    )
    failed = tuple(place for place, check in enumerate(study.checks) if not check.passed)
    yield TableBlock(("Requirement", "Found", "Result"), rows, text_columns=3, failed=failed)
    # For folds that pass, the balance table gives the same sizes, and every count is the 0 shown above.
    if study.plan.has_column_per_split or not study.passed:
        # Splits made in time order are named by their dates, which have columns of their own here.
        is_dated = study.choices.method == "time"
        labels = [str(number + 1) for number in range(study.plan.split_count)] if is_dated else presenter.split_labels
        yield fold_table(SPLIT, labels, list(_split_figures(presenter)))


def _counted(check: Check) -> str:
    where = "" if len(check.faults) == 1 or not check.faults.any() else " per split"
    return f"{upper_first(check.counted)}: {span(check.faults)}{where}"


def _split_figures(presenter: Presenter) -> Iterator[FoldFigures]:
    study, sizes = presenter.study, presenter.study.split_sizes
    yield FoldFigures("Rows trained on", sizes.train_rows, figure)
    yield FoldFigures("Rows validated", sizes.validate_rows, figure)
    if presenter.times and sizes.train_times is not None and sizes.validate_times is not None:
        for title, ranks in (
            *([("Trained from", sizes.train_times[:, 0])] if study.choices.window else []),
            ("Trained up to", sizes.train_times[:, 1]),
            ("Validated from", sizes.validate_times[:, 0]),
            ("Validated to", sizes.validate_times[:, 1]),
        ):
            yield FoldFigures(title, np.where(ranks < 0, np.nan, ranks), _time_of(presenter.times))
    for check in study.checks:
        if check.faults.any():
            yield FoldFigures(upper_first(check.counted), check.faults, figure)


def _time_of(times: Times) -> Callable[[float], str]:
    return lambda rank: times.label(int(rank))


def leak_blocks(presenter: Presenter) -> Iterator[Block]:
    leaks = presenter.study.leaks
    yield Paragraph("A search can raise a suspicion, but cannot prove that there is no leak.")
    rows = tuple((one.search.title, search_result(one)) for one in leaks.applicable)
    yield TableBlock(("Search", "Result"), rows, text_columns=2)
    pairs = leaks.pairs
    if len(pairs) and presenter.show_ids:
        shown = f", of which these are the first {_MOST_PAIRS}" if len(pairs) > _MOST_PAIRS else ""
        yield Paragraph(f"The search found {PAIR.counted(len(pairs))}{shown}.")
        cells = tuple(tuple(text or "" for text in pair.values()) for pair in pairs[:_MOST_PAIRS].to_pylist())
        yield TableBlock(("One ID", "The other", "What agrees"), cells, text_columns=3)
    elif len(pairs):
        yield Paragraph(f"The IDs of the {PAIR.counted(len(pairs))} are withheld.", "aside")
