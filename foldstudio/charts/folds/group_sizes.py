"""How many small and large groups each fold holds."""

from foldstudio.audit.balance.distributions import GroupsInFolds, size_bands
from foldstudio.base.words import ROW
from foldstudio.charts.chart import Axis, Bar, Chart, Labels, Mark, Tip
from foldstudio.charts.folds.fold_axis import fold_slots
from foldstudio.report.presenter import Presenter

# The deepest shade still lets a figure be read on it.
_PALEST, _DEEPEST = 0.14, 0.66


def group_sizes_chart(presenter: Presenter, groups_in_folds: GroupsInFolds) -> Chart:
    bands = size_bands(groups_in_folds, len(presenter.balance.labels))
    columns, x_axis = fold_slots(presenter.part, presenter.labels, presenter.balance.rows, "size")
    shade = (_DEEPEST - _PALEST) / int(bands.counts.max())
    cells, figures, tips, ticks = [], [], [], []
    for band, (least, most) in enumerate(bands.limits):
        label = f"{least:,}" if least == most else f"{least:,}–{most:,}"
        ticks.append((band + 0.5, label))
        for column in columns:
            count = int(bands.counts[column.fold, band])
            text = f"{column.name}\n{presenter.group.counted(count)} with {label} {ROW.of(most)}"
            tips.append(Tip(column.box(band, band + 1, 1), text))
            if count:
                cells.append(Bar(column.box(band + 0.05, band + 0.95, 0.92), column.colour, _PALEST + shade * count))
                figures.append(((column.x, band + 0.5), f"{count:,}"))
    y_axis = Axis(f"Rows per {presenter.group.one}", 0, len(ticks), tuple(ticks))
    title = f"Group sizes in each {presenter.part.one}"
    caption = f"Each cell counts the {presenter.group.many} with that many rows. A stronger shade means more."
    marks: tuple[Mark, ...] = (*cells, Labels(tuple(figures), "on", room=0.95))
    return Chart("group-sizes", title, caption, x_axis, y_axis, marks, tuple(tips))
