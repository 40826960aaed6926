"""Each fold's size, stacked by group, against its fair share."""

from collections.abc import Iterator

import numpy as np

from foldstudio.audit.balance.distributions import Holdings
from foldstudio.audit.findings.group_sizes import oversized_groups
from foldstudio.base.words import ROW, figure, percent, shortened, upper_first
from foldstudio.charts.chart import INK, PAPER, Bar, Chart, Labels, Line, Mark, Point, Tip
from foldstudio.charts.folds.fold_axis import FoldColumn, fold_columns
from foldstudio.charts.palette import MOST_COLOURED
from foldstudio.charts.scales import linear_axis
from foldstudio.report.terms import Terms
from foldstudio.study.study import Study

# A block under this share of the tallest bar is too thin to see or to point at.
_THINNEST, _THINNEST_AMONG_MANY = 0.02, 0.2
_MOST_NAMED = 3
_FAINT = 0.5


def fold_sizes_chart(terms: Terms, holdings: Holdings | None) -> Chart:
    """Without `holdings` the bars are plain."""
    balance = terms.balance
    columns, x_axis = fold_columns(terms.part, terms.labels, balance.sizes, "size")
    top = 1.16 * float(max(balance.sizes.max(), balance.fair_sizes.max()))
    dominant = _dominant(terms.study)
    marks: list[Mark] = []
    tips = [Tip(column.box(0, top, 1), _fold_tip(terms, column)) for column in columns]
    named: dict[int, tuple[Point, str]] = {}
    least = top * (_THINNEST if len(columns) <= MOST_COLOURED else _THINNEST_AMONG_MANY)
    blocks = {one: list(_blocks(holdings, one, least if balance.groups[one.fold] > 1 else 0)) for one in columns}
    stacked = any(blocks.values())
    for column in columns:
        base = 0.0
        for group, rows, size in blocks[column]:
            box = column.box(base, base + size)
            marks.append(Bar(box, column.colour, hatched=group in dominant))
            if base:
                marks.append(Line((box.left, base), (box.right, base), PAPER))
            tips.append(Tip(box, _group_tip(terms, column, group, rows, size), group))
            if group in dominant[:_MOST_NAMED] and terms.show_ids:
                name = shortened(upper_first(terms.group_name(group)), 28)
                named[group] = ((column.x, base + 0.8 * size), name)
            base += size
        rest = column.box(base, float(balance.sizes[column.fold]))
        marks.append(Bar(rest, column.colour, _FAINT if stacked else 1))
    has_shares = terms.study.plan.shape != "splits"
    if has_shares:
        marks.extend(_fair_share_lines(columns, balance.fair_sizes.tolist()))
    totals = tuple(((column.x, top), figure(balance.sizes[column.fold])) for column in columns)
    marks += [Labels(totals, "below", room=0.95, plated=True), Labels(tuple(named.values()), "on", plated=True)]
    unit = _size_unit(terms)
    title = f"{unit} in each {terms.part.one}"
    y_axis = linear_axis(unit, 0, top, whole=terms.study.choices.size_by != "weight")
    hatched = any(isinstance(mark, Bar) and mark.hatched for mark in marks)
    caption = _caption(terms, stacked, hatched, has_shares)
    return Chart("fold-sizes", title, caption, x_axis, y_axis, tuple(marks), tuple(tips))


def _dominant(study: Study) -> list[int]:
    """From this one finding alone, since the rest take far longer than the charts."""
    findings = oversized_groups(study.situation)
    return [group for one in findings if one.code == "dominant-group" for group in one.groups]


def _blocks(holdings: Holdings | None, column: FoldColumn, least_size: float) -> Iterator[tuple[int, int, float]]:
    if holdings is not None:
        for entry in holdings.largest(column.fold, least_size):
            yield int(holdings.groups[entry]), int(holdings.rows[entry]), float(holdings.sizes[entry])


def _fair_share_lines(columns: tuple[FoldColumn, ...], fair_sizes: list[float]) -> list[Line]:
    heights = [fair_sizes[column.fold] for column in columns]
    if np.allclose(heights, heights[0]):
        return [Line((-0.6, heights[0]), (len(columns) - 0.4, heights[0]), INK, 1.2, dashed=True)]
    return [
        Line((column.x - 0.5, height), (column.x + 0.5, height), INK, 1.2, dashed=True)
        for column, height in zip(columns, heights, strict=True)
    ]


def _size_unit(terms: Terms) -> str:
    counted = {"rows": "Rows", "groups": upper_first(terms.group.many)}
    return counted.get(terms.study.choices.size_by) or str(terms.study.data.exposure_name)


def _caption(terms: Terms, stacked: bool, hatched: bool, has_shares: bool) -> str:
    mixed = terms.balance.groups.max() > 1
    sentences = [
        (stacked, f"Each block is one {terms.group.one}{'; the faint top holds the smaller ones' if mixed else ''}."),
        (hatched, f"Hatched: too large for one {terms.part.one}."),
        (has_shares, "Dashed line: a fair share."),
        (not has_shares, "Rows used for training are not counted."),
    ]
    return " ".join(sentence for applies, sentence in sentences if applies)


def _fold_tip(terms: Terms, column: FoldColumn) -> str:
    balance, fold = terms.balance, column.fold
    lines = [column.name, ROW.counted(int(balance.rows[fold]))]
    if terms.grouped:
        lines.append(terms.group.counted(int(balance.groups[fold])))
    if terms.study.choices.size_by == "weight":
        lines.append(f"{_size_unit(terms)}: {figure(balance.sizes[fold])}")
    if terms.study.plan.shape != "splits" and balance.fair_sizes[fold]:
        lines.append(f"{percent(balance.sizes[fold] / balance.fair_sizes[fold], 1)} of a fair share")
    return "\n".join(lines)


def _group_tip(terms: Terms, column: FoldColumn, group: int, rows: int, size: float) -> str:
    share = percent(size / (terms.balance.sizes[column.fold] or 1))
    return f"{upper_first(terms.group_name(group))}\n{ROW.counted(rows)}\n{column.name}: {share} of its size"
