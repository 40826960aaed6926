"""The table of the participants: each column's typical values and its missing ones, with any test part beside them."""

from collections.abc import Iterator

import numpy as np

from foldstudio.base.arrays import Bools, count_codes
from foldstudio.base.words import figure, percent, shortened, upper_first
from foldstudio.report.document import Block, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.fold_table import like_figures
from foldstudio.study.scores.segments import read_segments
from foldstudio.table.columns.kinds import may_name_people
from foldstudio.table.columns.roles import Columns, Role
from foldstudio.table.columns.view import ColumnView

_MOST_COLUMNS, _MOST_CLASSES = 60, 6
_KEY = "Figures are of rows: the median (quartiles) of a number, or the count (share of those known) of a class."


def participant_blocks(presenter: Presenter) -> Iterator[Block]:
    study, groups = presenter.study, presenter.study.data.groups
    columns, test = Columns.of(study.data), study.plan.labellings[0].test_rows
    parts = {"Development": groups.included & ~test, "Test part": test} if test.any() else {"All": groups.included}
    unused = {*study.settings.exclude, *study.settings.scored_columns, *study.column_names}
    others = [name for name in columns.named(Role.PREDICTOR) if name not in unused]
    in_use = columns.named(Role.OUTCOME, Role.FOLLOW_UP, Role.EXPOSURE)
    names = list(dict.fromkeys((*in_use, *(study.fits.predictors if study.fits else others))))
    counts = {"Rows": [int(part.sum()) for part in parts.values()]}
    if presenter.grouped:
        counts[upper_first(presenter.group.many)] = [len(np.unique(groups.codes[part])) for part in parts.values()]
    rows = [(title, *(cell for count in own for cell in (f"{count:,}", ""))) for title, own in counts.items()]
    is_sealed = study.plan.has_test_part and not (study.settings.score_test or study.settings.test_opened)
    for name in names[:_MOST_COLUMNS]:
        # The outcomes of a test part that is still closed must not guide the choice of a model.
        closed = test if is_sealed and columns.roles.get(name) in (Role.OUTCOME, Role.FOLLOW_UP) else None
        rows += _rows(presenter, columns[name], list(parts.values()), closed)
    headings = (heading for title in parts for heading in (title, f"{title}: missing" if test.any() else "Missing"))
    yield TableBlock(("Column", *headings), tuple(rows))
    more = f" These are the first {_MOST_COLUMNS} of {len(names):,} columns." if names[_MOST_COLUMNS:] else ""
    yield Paragraph(_KEY + more, "aside")


def _rows(presenter: Presenter, column: ColumnView, parts: list[Bools], closed: Bools | None) -> list[tuple[str, ...]]:
    """Give a column's own row, and then one for each of its commonest classes."""
    places = presenter.study.data.places
    is_private = may_name_people(column.table, column.name) or (places and column.name in places.columns.values())
    is_open = presenter.show_ids or not is_private
    is_number = is_open and column.kind == "number" and column.count > 2
    classes: list[int] = []
    if is_open and not is_number and column.kind not in ("date", "id", "text"):
        commonest = np.argsort(-column.sizes, kind="stable")[:_MOST_CLASSES].tolist()
        segments = read_segments(presenter.study.data, column.name)
        withheld = column.codes[segments.is_id[segments.codes]]
        classes = [code for code in sorted(commonest) if presenter.show_ids or code not in withheld]
    name = shortened(column.name, 40)
    rows = [[name], *([f"{name}: {shortened(column.texts[code].as_py(), 24)}"] for code in classes)]
    for part in parts:
        known = part & column.filled
        counts = count_codes(column.codes[known], column.count)
        if part is closed or not known.any():
            cells = ["not shown" if part is closed else "", *[""] * len(classes)]
        else:
            summary = _quartiles(column, known) if is_number else f"{np.count_nonzero(counts):,} distinct"
            cells = [summary, *(_share(counts[code], known) for code in classes)]
        missing = [_share(np.count_nonzero(part & ~known), part), *[""] * len(classes)]
        for row, *pair in zip(rows, cells, missing, strict=True):
            row += pair
    return [tuple(row) for row in rows]


def _quartiles(column: ColumnView, rows: Bools) -> str:
    quartiles = np.quantile(column.values[rows], (0.25, 0.5, 0.75))
    low, median, high = map(like_figures(quartiles) if column.has_fractions else figure, quartiles)
    # The quartiles of an amount that is mostly 0 say nothing of its size.
    return f"{median} ({low} to {high})" + (f"; mean {figure(column.values[rows].mean())}" if low == high else "")


def _share(count: int | np.integer, of: Bools) -> str:
    return f"{count:,} ({percent(count / np.count_nonzero(of), 1)})" if count else "0"
