"""How many small and large groups each fold holds."""

from foldstudio.audit.distributions import Holdings, size_bands
from foldstudio.base.arrays import Ints
from foldstudio.base.words import ROW, figure
from foldstudio.charts.chart import Chart
from foldstudio.charts.columns import fold_columns
from foldstudio.charts.strips import Strip, draw_strips
from foldstudio.report.terms import Terms


def group_sizes_chart(terms: Terms, holdings: Holdings) -> Chart:
    bands = size_bands(holdings, len(terms.balance.labels))
    columns, x_axis = fold_columns(terms.part, terms.labels, terms.balance.rows, "size")
    strips = [_strip(terms, *limits, bands.counts[:, band]) for band, limits in enumerate(bands.limits)]
    y_axis, marks, tips = draw_strips(f"Rows per {terms.group.one}", strips[::-1], columns, flag_zeros=False)
    title = f"Group sizes in each {terms.part.one}"
    caption = f"Bars count {terms.group.many} by how many rows they have."
    if len(strips) > 1:
        caption += " Each row of bars has its own scale."
    return Chart("group-sizes", title, caption, x_axis, y_axis, marks, tips)


def _strip(terms: Terms, least: int, most: int, counts: Ints) -> Strip:
    label = f"{least:,}" if least == most else f"{least:,}–{most:,}"
    return Strip(
        label,
        counts.astype(float),
        figure,
        lambda fold: f"{terms.group.counted(int(counts[fold]))} with {label} {ROW.of(most)}",
    )
