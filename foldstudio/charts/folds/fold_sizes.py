"""Each fold's size, stacked by group, against its fair share."""

import numpy as np

from foldstudio.audit.findings.group_sizes import oversized_groups
from foldstudio.audit.findings.naming import largest_first
from foldstudio.base.arrays import count_codes, sum_by_code
from foldstudio.base.words import ROW, figure, percent, shortened, upper_first
from foldstudio.charts.chart import INK, PAPER, Bar, Chart, Labels, Line, Mark, Point, Tip, by_column
from foldstudio.charts.folds.fold_axis import FoldSlot, fold_slots
from foldstudio.charts.palette import MOST_COLOURED
from foldstudio.charts.scales import linear_axis
from foldstudio.engine.plan import Membership
from foldstudio.report.presenter import Presenter
from foldstudio.study.study import Study

# A block under this share of the tallest bar is too thin to see or to point at.
_THINNEST, _THINNEST_AMONG_MANY = 0.02, 0.2
_MOST_NAMED = 3
_FAINT = 0.5


def fold_sizes_chart(presenter: Presenter, membership: Membership) -> Chart:
    """Chart each fold's size as a bar, which is stacked by group where whole groups make up that size."""
    balance = presenter.balance
    columns, x_axis = fold_slots(presenter.part, presenter.labels, balance.sizes, "size")
    top = 1.16 * float(max(balance.sizes.max(), balance.fair_sizes.max()))
    dominant = _dominant(presenter.study)
    marks: list[Mark] = []
    tips = [Tip(column.box(0, top, 1), _fold_tip(presenter, column)) for column in columns]
    named: dict[int, tuple[Point, str]] = {}
    least = top * (_THINNEST if len(columns) <= MOST_COLOURED else _THINNEST_AMONG_MANY)
    blocks = {one: _blocks(presenter, membership, one.fold, least) for one in columns}
    stacked = any(blocks.values())
    has_rest = any(len(blocks[column]) < balance.groups[column.fold] for column in columns)
    for column in columns:
        base = 0.0
        for group, rows, size in blocks[column]:
            box = column.box(base, base + size)
            marks.append(Bar(box, column.colour, hatched=group in dominant))
            if base:
                marks.append(Line((box.left, base), (box.right, base), PAPER))
            tips.append(Tip(box, _group_tip(presenter, column, group, rows, size), group))
            if group in dominant[:_MOST_NAMED] and presenter.show_ids:
                name = shortened(upper_first(presenter.group_name(group)), 28)
                named[group] = ((column.x, base + 0.8 * size), name)
            base += size
        rest = column.box(base, float(balance.sizes[column.fold]))
        marks.append(Bar(rest, column.colour, _FAINT if stacked else 1))
    has_shares = presenter.study.plan.is_partition
    if has_shares:
        marks.extend(_fair_share_lines(columns, balance.fair_sizes.tolist()))
    totals = tuple(((column.x, top), figure(balance.sizes[column.fold])) for column in columns)
    marks += [Labels(totals, "below", room=0.95, plated=True), Labels(tuple(named.values()), "on", plated=True)]
    unit = _size_unit(presenter)
    title = f"{unit} in each {presenter.part.one}"
    y_axis = linear_axis(unit, 0, top, whole=presenter.study.choices.size_by != "weight")
    hatched = any(isinstance(mark, Bar) and mark.hatched for mark in marks)
    caption = _caption(presenter, stacked, has_rest, hatched, has_shares)
    sizes = (
        (one.name, balance.sizes[one.fold], balance.fair_sizes[one.fold] if has_shares else None) for one in columns
    )
    numbers = by_column(("Part", unit, "Fair share"), sizes)
    return Chart("fold-sizes", title, caption, x_axis, y_axis, tuple(marks), tuple(tips), numbers=numbers)


def _dominant(study: Study) -> list[int]:
    """Find the dominant groups by running only their finder, since all the findings take far longer than a chart."""
    findings = oversized_groups(study.plan_context)
    return [group for one in findings if one.code == "dominant-group" for group in one.groups]


def _blocks(presenter: Presenter, membership: Membership, fold: int, least_size: float) -> list[tuple[int, int, float]]:
    """List a fold's only group, or those of at least that size, largest first, each with its rows and its size."""
    data, choices = presenter.study.data, presenter.study.choices
    # Where a group may lie on both sides, its size explains nothing about the folds.
    if not (presenter.grouped and choices.target.whole_groups) or choices.size_by == "groups":
        return []
    rows = membership.rows[membership.folds == fold]
    codes = data.groups.codes[rows]
    counts = count_codes(codes)
    exposure = data.exposure if choices.size_by == "weight" else None
    sizes = counts if exposure is None else sum_by_code(codes, exposure[rows], len(counts))
    shown = np.flatnonzero(sizes >= least_size if presenter.balance.groups[fold] > 1 else counts)
    return [(int(group), int(counts[group]), float(sizes[group])) for group in largest_first(shown, sizes)]


def _fair_share_lines(columns: tuple[FoldSlot, ...], fair_sizes: list[float]) -> list[Line]:
    heights = [fair_sizes[column.fold] for column in columns]
    if np.allclose(heights, heights[0]):
        return [Line((-0.6, heights[0]), (len(columns) - 0.4, heights[0]), INK, 1.2, dashed=True)]
    return [
        Line((column.x - 0.5, height), (column.x + 0.5, height), INK, 1.2, dashed=True)
        for column, height in zip(columns, heights, strict=True)
    ]


def _size_unit(presenter: Presenter) -> str:
    counted = {"rows": "Rows", "groups": upper_first(presenter.group.many)}
    return counted.get(presenter.study.choices.size_by) or str(presenter.study.data.exposure_name)


def _caption(presenter: Presenter, stacked: bool, has_rest: bool, hatched: bool, has_shares: bool) -> str:
    sentences = [
        (
            stacked,
            f"Each slice is one {presenter.group.one}{'; the faint top holds the smaller ones' if has_rest else ''}.",
        ),
        (hatched, f"Hatched: too large for one {presenter.part.one}."),
        (has_shares, "Dashed line: a fair share."),
        (not has_shares, "Rows used for training are not counted."),
    ]
    return " ".join(sentence for applies, sentence in sentences if applies)


def _fold_tip(presenter: Presenter, column: FoldSlot) -> str:
    balance, fold = presenter.balance, column.fold
    lines = [column.name, ROW.counted(int(balance.rows[fold]))]
    if presenter.grouped:
        lines.append(presenter.group.counted(int(balance.groups[fold])))
    if presenter.study.choices.size_by == "weight":
        lines.append(f"{_size_unit(presenter)}: {figure(balance.sizes[fold])}")
    if presenter.study.plan.is_partition and balance.fair_sizes[fold]:
        lines.append(f"{percent(balance.sizes[fold] / balance.fair_sizes[fold], 1)} of a fair share")
    return "\n".join(lines)


def _group_tip(presenter: Presenter, column: FoldSlot, group: int, rows: int, size: float) -> str:
    share = percent(size / (presenter.balance.sizes[column.fold] or 1))
    return f"{upper_first(presenter.group_name(group))}\n{ROW.counted(rows)}\n{column.name}: {share} of its size"
