"""A number's density, box and mean in each fold, beside those of the whole."""

from dataclasses import dataclass, replace

import numpy as np

from foldstudio.audit.balance.distributions import density, ordered_values, quantiles
from foldstudio.audit.balance.fold_outcomes import MANY_ZEROS
from foldstudio.audit.results import Spread
from foldstudio.audit.sentences import rounded_means
from foldstudio.base.arrays import Floats
from foldstudio.base.variables import Numbers
from foldstudio.base.words import ROW, figure, percent, shortened
from foldstudio.charts.chart import INK, PAPER, Axis, Bar, Chart, Dots, FilledArea, Labels, Line, Mark, Tip
from foldstudio.charts.folds.fold_axis import FoldSlot, fold_slots
from foldstudio.charts.palette import MOST_COLOURED, NEUTRAL
from foldstudio.charts.scales import Scale
from foldstudio.engine.plan import Membership
from foldstudio.report.presenter import Presenter

_DENSITY_BINS = 48
_FEWEST_FOR_DENSITY = 10
_LANDMARKS = (0, 0.25, 0.5, 0.75, 1)


@dataclass(frozen=True, eq=False)
class _Sample:
    column: FoldSlot
    # Sorted, and without the zeros that are set aside.
    values: Floats
    zeros: int
    mean: float

    @property
    def rows(self) -> int:
        return len(self.values) + self.zeros


def number_spread_chart(
    presenter: Presenter, key: str, spread: Spread, variable: Numbers, membership: Membership
) -> Chart:
    name, means = presenter.name_of(variable), rounded_means(spread, spread.means)
    columns, x_axis = fold_slots(presenter.part, presenter.labels, means, "mean")
    few = len(columns) <= MOST_COLOURED
    everything = FoldSlot(-1, -1.2 if few else -len(columns) / 20, f"All {presenter.part.many}", NEUTRAL)
    held = np.sort(variable.values[membership.rows[variable.known[membership.rows]]])
    # Many zeros would flatten the rest of a density, so they are counted beside it.
    apart = MANY_ZEROS * len(held) <= int(np.count_nonzero(held == 0)) < len(held)
    whole = _sample(everything, held, float(rounded_means(spread, spread.overall_mean)), apart)
    in_folds = ordered_values(membership, variable.values, [column.fold for column in columns])
    folds = [_sample(c, values, means[c.fold], apart) for c, values in zip(columns, in_folds, strict=True)]
    samples = [sample for sample in (whole, *folds) if sample.rows]

    scale = Scale.suiting(whole.values)
    mean_places = scale.place(np.array([sample.mean for sample in samples]))
    ends = np.concatenate([scale.place(whole.values[[0, -1]]), mean_places])
    low, high = float(ends.min()), float(ends.max())
    margin = 0.04 * (high - low)
    y_axis = scale.axis(name, low - margin, high + margin)
    x_axis = replace(x_axis, low=everything.x * 1.5, ticks=((everything.x, "All"), *x_axis.ticks))

    marks: list[Mark] = [*_densities(samples, scale)] if few else []
    marks += [mark for sample in samples if len(sample.values) for mark in _box(sample, scale, few)]
    marks.append(Line((x_axis.low, mean_places[0]), (x_axis.high, mean_places[0]), INK, dashed=True))
    points = tuple((sample.column.x, place) for sample, place in zip(samples, mean_places, strict=True))
    marks.append(Dots(points, "◆", size=10 if few else 5))
    if apart and few:
        y_axis, zeros = _foot_of_zeros(y_axis, samples)
        marks.append(zeros)
    tips = tuple(Tip(s.column.box(y_axis.low, y_axis.high, 1), _tip(s)) for s in samples)
    caption = _caption(whole, few, weighted=variable.exposure is not None)
    return Chart(
        key,
        f"Spread of {shortened(name, 60)} in each {presenter.part.one}",
        caption,
        x_axis,
        y_axis,
        tuple(marks),
        tips,
    )


def _sample(column: FoldSlot, ordered: Floats, mean: float, zeros_apart: bool) -> _Sample:
    values = ordered[ordered != 0] if zeros_apart else ordered
    return _Sample(column, values, len(ordered) - len(values), mean)


def _foot_of_zeros(axis: Axis, samples: list[_Sample]) -> tuple[Axis, Labels]:
    """Extend the axis by a line below its values, and print each sample's share of zeros on that line."""
    line = 0.12 * (axis.high - axis.low)
    middle = axis.low - line / 2
    shares = tuple(((sample.column.x, middle), percent(sample.zeros / sample.rows)) for sample in samples)
    ticks = ((middle, "Zeros"), *(tick for tick in axis.ticks if tick[0] > axis.low + line / 3))
    return replace(axis, low=axis.low - line, ticks=ticks), Labels(shares, "on", room=1, plated=True)


def _densities(samples: list[_Sample], scale: Scale) -> list[FilledArea]:
    """Estimate every sample's density on the bins and scale of the first, the whole data, so that they compare."""
    low, high = scale.place(samples[0].values[[0, -1]])
    places = np.linspace(low, high, _DENSITY_BINS + 1)
    middles, edges = (places[1:] + places[:-1]) / 2, scale.value_at(places)
    shapes = [(s, density(s.values, edges)) for s in samples if len(s.values) >= _FEWEST_FOR_DENSITY]
    widest = max((shares.max() for _, shares in shapes), default=1)
    areas = []
    for sample, shares in shapes:
        least, most = scale.place(sample.values[[0, -1]])
        ys = np.concatenate([[least], middles[(middles > least) & (middles < most)], [most]])
        reach = 0.46 * np.interp(ys, middles, shares) / widest
        xs = sample.column.x + np.concatenate([reach, -reach[::-1]])
        outline = zip(xs.tolist(), np.concatenate([ys, ys[::-1]]).tolist(), strict=True)
        areas.append(FilledArea(tuple(outline), sample.column.colour, 0.4))
    return areas


def _box(sample: _Sample, scale: Scale, few: bool) -> list[Mark]:
    least, lower, median, upper, most = scale.place(quantiles(sample.values, _LANDMARKS)).tolist()
    column = sample.column
    box = column.box(lower, upper, 0.26 if few else 0.76)
    return [
        Line((column.x, least), (column.x, most), column.colour, 1 if few else 0.5),
        Bar(box, column.colour),
        Line((box.left, median), (box.right, median), PAPER if upper > lower else column.colour, 2),
    ]


def _tip(sample: _Sample) -> str:
    lines = [sample.column.name, f"Mean of {ROW.counted(sample.rows)}: {figure(sample.mean)}"]
    if sample.zeros:
        lines.append(f"Zero: {percent(sample.zeros / sample.rows)} of rows")
    if len(sample.values):
        least, lower, median, upper, most = map(figure, quantiles(sample.values, _LANDMARKS))
        lines.append(f"{'Median of the rest' if sample.zeros else 'Median'}: {median}")
        lines += [f"Middle half: {lower} to {upper}", f"Range: {least} to {most}"]
    return "\n".join(lines)


def _caption(whole: _Sample, few: bool, weighted: bool) -> str:
    shapes = "Shape: where values lie. Box: the middle half." if few else "Line: range. Box: the middle half."
    mean = f"◆ {'Weighted mean' if weighted else 'Mean'}; dashed: {figure(whole.mean)} overall."
    if not whole.zeros:
        return f"{shapes} {mean}"
    share = percent(whole.zeros / whole.rows)
    return f"{shapes} {mean} Zeros ({share} of rows) count only in the mean."
