"""Each fold's rows in each range or class of a column, coloured where a fold has too many or too few."""

from collections.abc import Sequence

import numpy as np

from foldstudio.audit.balance.fold_outcomes import row_amounts
from foldstudio.audit.balance.value_ranges import value_ranges
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.variables import Numbers
from foldstudio.base.words import ROW, figure, shortened
from foldstudio.charts.chart import Axis, Bar, Chart, Figures, Labels, Mark, Tip
from foldstudio.charts.folds.fold_axis import fold_slots
from foldstudio.charts.palette import NEUTRAL, TOO_FEW, TOO_MANY
from foldstudio.engine.plan import Membership
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.balance import amount_name

# Gaps are shares of the rows due. Colour starts at the first, an arrow at the second, and is deepest at the third.
_TINTED, _MARKED, _DEEPEST = 0.05, 0.2, 0.6
# Where fewer rows than this are due, a row or two would otherwise make a large gap.
_FEWEST_DUE = 5
_MOST_CLASSES = 7


def number_chart(presenter: Presenter, key: str, variable: Numbers, membership: Membership) -> Chart:
    skewed = variable is presenter.study.data.outcome and presenter.balance.outcomes.amounts is not None
    name = amount_name(presenter) if skewed else presenter.name_of(variable)
    ranges = value_ranges(row_amounts(variable) if skewed else variable.values, membership, skewed=skewed)
    return _grid(presenter, key, name, ranges.labels, ranges.counts)


def classes_chart(presenter: Presenter, key: str, name: str, labels: Sequence[str], counts: Ints) -> Chart:
    """Of many classes, show those whose rows stray furthest from the folds' own sizes."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    ratios = np.divide(counts, expected, out=np.ones(counts.shape), where=expected > 0)
    shown = np.sort(np.argsort(-np.square(ratios - 1).sum(axis=0), kind="stable")[:_MOST_CLASSES])
    names, kept = [shortened(labels[place], 18) for place in shown], counts[:, shown]
    if rest := len(labels) - len(shown):
        names, kept = [*names, f"{rest:,} more"], np.column_stack([kept, counts.sum(axis=1) - kept.sum(axis=1)])
    return _grid(presenter, key, name, names, kept)


def _grid(presenter: Presenter, key: str, name: str, labels: Sequence[str], counts: Ints) -> Chart:
    due, reference = _rows_due(presenter, counts)
    # Rows are whole, so a count within one of what is due is as even as can be.
    gaps = np.maximum(np.abs(counts - due) - 1, 0) / np.maximum(due, _FEWEST_DUE)
    columns, x_axis = fold_slots(presenter.part, presenter.labels, presenter.balance.rows, "size")
    cells, figures, tips = [], [], []
    for place, label in enumerate(labels):
        for column in columns:
            count, fair, gap = (table[column.fold, place].item() for table in (counts, due, gaps))
            colour, arrow = (TOO_MANY, " ▲") if count > fair else (TOO_FEW, " ▼")
            box = column.box(place + 0.05, place + 0.95, 0.94)
            cells.append(Bar(box, NEUTRAL, 0.1) if gap < _TINTED else Bar(box, colour, 0.08 + min(gap, _DEEPEST)))
            figures.append(((column.x, place + 0.5), f"{count:,}{arrow if gap >= _MARKED else ''}"))
            tip = f"{column.name}\n{label}: {ROW.counted(count)}\nLike {reference}, it would have {figure(fair, 3)}"
            tips.append(Tip(column.box(place, place + 1, 1), tip))
    ticks = tuple((place + 0.5, label) for place, label in enumerate(labels))
    caption = f"Counts of rows. Grey: as in {reference}, allowing for size. Orange ▲: more. Blue ▼: fewer."
    caption += " Neither is a leak."
    marks: tuple[Mark, ...] = (*cells, Labels(tuple(figures), "on", room=0.98))
    title, y_axis = f"{shortened(name, 60)} in each {presenter.part.one}", Axis(name, 0, len(ticks), ticks)
    numbers: Figures = {name: labels, **{one.name: counts[one.fold].tolist() for one in columns}}
    return Chart(key, title, caption, x_axis, y_axis, marks, tuple(tips), numbers=numbers)


def _rows_due(presenter: Presenter, counts: Ints) -> tuple[Floats, str]:
    """The rows that each fold would have in each range if it were like a reference, and that reference's name."""
    rows = counts.sum(axis=1)
    if presenter.study.plan.is_holdout or np.count_nonzero(rows) < 3:
        return np.outer(rows, counts.sum(axis=0) / rows.sum()), "the whole"
    # One odd fold pulls the whole away from the others, which would then all be coloured although they are alike.
    shares = np.median(counts[rows > 0] / rows[rows > 0, None], axis=0)
    return np.outer(rows, shares), f"the median {presenter.part.one}"
