"""Each class's share of each fold, against its share of the whole."""

import numpy as np

from foldstudio.audit.results import Spread
from foldstudio.base.arrays import Ints
from foldstudio.base.words import ROW, quoted, shortened
from foldstudio.charts.chart import INK, Bar, Chart, Dots, Labels, Line, Mark, Tip
from foldstudio.charts.folds.fold_axis import fold_slots
from foldstudio.charts.folds.strips import Strip, draw_strips
from foldstudio.charts.palette import MOST_COLOURED
from foldstudio.charts.scales import linear_axis
from foldstudio.report.presenter import Presenter, share_text

MOST_CLASSES_SHOWN = 7


def class_shares_chart(presenter: Presenter, key: str, spread: Spread, labels: tuple[str, ...]) -> Chart:
    """`labels` name the columns of the spread's counts: classes, or the few values that a number takes."""
    name = presenter.name_of(spread.variable)
    title = f"Mix of {shortened(name, 60)} in each {presenter.part.one}"
    if len(labels) <= 2:
        shown = presenter.headline_class(spread)
        return _one_class_chart(presenter, key, title, name, _strip(spread.counts, shown, labels[shown]))
    classes = _least_even(spread.counts)
    strips = [_strip(spread.counts, place, labels[place]) for place in np.sort(classes)]
    ranked_by = _strip(spread.counts, classes[0], "").values
    columns, x_axis = fold_slots(presenter.part, presenter.labels, ranked_by, f"share of {labels[classes[0]]}")
    y_axis, marks, tips = draw_strips(name, strips, columns, flag_zeros=len(columns) <= MOST_COLOURED)
    caption = f"Share of the {presenter.part.one}'s rows, each row of bars to its own scale. Dashed line: overall."
    if any(isinstance(mark, Dots) and mark.points for mark in marks):
        caption += " ×: none."
    if len(classes) < len(labels):
        caption += f" Shown: the {len(classes)} least even of {len(labels)} values."
    return Chart(key, title, caption, x_axis, y_axis, marks, tips)


def _one_class_chart(presenter: Presenter, key: str, title: str, name: str, strip: Strip) -> Chart:
    columns, x_axis = fold_slots(presenter.part, presenter.labels, strip.values, "share")
    shares = [(column, float(strip.values[column.fold])) for column in columns]
    overall = strip.reference
    top = 1.18 * max(share for _, share in shares)
    absent = tuple((column.x, 0.04 * top) for column, share in shares if not share)
    figures = tuple(((column.x, top), strip.written(share)) for column, share in shares)
    marks: tuple[Mark, ...] = (
        *(Bar(column.box(0, share), column.colour) for column, share in shares),
        Line((x_axis.low, overall), (x_axis.high, overall), INK, 1.2, dashed=True),
        Dots(absent, "×", size=min(8, 300 / len(columns))),
        Labels(figures, "below", room=0.95, plated=True),
    )
    tips = tuple(Tip(c.box(0, top, 1), f"{c.name}\n{strip.explained(c.fold)}") for c in columns)
    caption = f"Share of rows where {name} is {quoted(strip.label)}. Dashed line: {share_text(overall)} overall."
    y_axis = linear_axis("Share of rows", 0, top, shares=True)
    return Chart(key, title, caption + (" ×: none." if absent else ""), x_axis, y_axis, marks, tips)


def _least_even(counts: Ints) -> Ints:
    """The classes whose rows stray furthest from the folds' own sizes, worst first."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    ratios = np.divide(counts, expected, out=np.ones(counts.shape), where=expected > 0)
    return np.argsort(-np.square(ratios - 1).sum(axis=0), kind="stable")[:MOST_CLASSES_SHOWN]


def _strip(counts: Ints, place: int, label: str) -> Strip:
    rows, known = counts[:, place], counts.sum(axis=1)
    shares, overall = rows / np.maximum(known, 1), float(rows.sum() / known.sum())

    def explained(fold: int) -> str:
        held = f"{rows[fold]:,} of {ROW.counted(int(known[fold]))}"
        return f"{label}: {held}, {share_text(shares[fold])}\nOverall: {share_text(overall)}"

    return Strip(shortened(label, 18), shares, share_text, explained, overall)
