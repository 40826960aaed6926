"""One of two classes' share of each fold, against its share of the whole."""

import numpy as np

from foldstudio.audit.results import Spread
from foldstudio.base.words import ROW, quoted, shortened
from foldstudio.charts.chart import INK, Bar, Chart, Dots, Labels, Line, Mark, Tip, by_column
from foldstudio.charts.folds.fold_axis import fold_slots
from foldstudio.charts.scales import linear_axis
from foldstudio.report.presenter import Presenter, share_text


def class_share_chart(presenter: Presenter, key: str, spread: Spread, labels: tuple[str, ...]) -> Chart:
    name, shown = presenter.name_of(spread.variable), presenter.headline_class(spread)
    rows, known = spread.counts[:, shown], spread.counts.sum(axis=1)
    values, overall = rows / np.maximum(known, 1), float(rows.sum() / known.sum())
    columns, x_axis = fold_slots(presenter.part, presenter.labels, values, "share")
    shares = [(column, float(values[column.fold])) for column in columns]
    top = 1.18 * max(share for _, share in shares)
    absent = tuple((column.x, 0.04 * top) for column, share in shares if not share)
    figures = tuple(((column.x, top), share_text(share)) for column, share in shares)
    marks: tuple[Mark, ...] = (
        *(Bar(column.box(0, share), column.colour) for column, share in shares),
        Line((x_axis.low, overall), (x_axis.high, overall), INK, 1.2, dashed=True),
        Dots(absent, "×", size=min(8, 300 / len(columns))),
        Labels(figures, "below", room=0.95, plated=True),
    )
    tips = tuple(
        Tip(c.box(0, top, 1), f"{c.name}\n{rows[c.fold]:,} of {ROW.counted(int(known[c.fold]))}") for c in columns
    )
    caption = f"Share of rows where {name} is {quoted(labels[shown])}. Dashed line: {share_text(overall)} overall."
    y_axis = linear_axis("Share of rows", 0, top, shares=True)
    numbers = by_column(("Part", "Value", "Share of rows"), ((one.name, labels[shown], share) for one, share in shares))
    title = f"Mix of {shortened(name, 60)} in each {presenter.part.one}"
    return Chart(key, title, caption + (" ×: none." if absent else ""), x_axis, y_axis, marks, tips, numbers=numbers)
