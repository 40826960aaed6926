"""When each split trains, and when it validates."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.words import ROW, SPLIT, upper_first
from foldstudio.charts.chart import Axis, Bar, Box, Chart, Mark, Tip, by_column
from foldstudio.charts.folds.fold_axis import fold_slots
from foldstudio.charts.palette import NEUTRAL
from foldstudio.report.presenter import Presenter, period
from foldstudio.table.dataset import Times

_MOST_TICKS = 12


def timeline_chart(presenter: Presenter, times: Times, train_times: Ints, validate_times: Ints) -> Chart:
    """Chart each split's training and validation periods. The axis counts distinct times, each one unit wide."""
    sizes = presenter.study.split_sizes
    splits, across = fold_slots(SPLIT, presenter.split_labels, validate_times[:, 0], "start")
    marks: list[Mark] = []
    tips, spans = [], []
    for split in splits:
        y, lines = -split.x, [split.name]
        for verb, (first, last), rows, height, colour, opacity in (
            ("Trains", train_times[split.fold], sizes.train_rows, 0.2, NEUTRAL, 0.6),
            ("Validates", validate_times[split.fold], sizes.validate_rows, 0.36, split.colour, 0.9),
        ):
            if first >= 0:
                marks.append(Bar(Box(first - 0.5, last + 0.5, y - height, y + height), colour, opacity))
                spans.append((split.name, verb, times.label(first), times.label(last), int(rows[split.fold])))
                lines.append(f"{verb} on {ROW.counted(int(rows[split.fold]))}: {period(times, first, last)}")
        tips.append(Tip(Box(-0.5, times.count - 0.5, y - 0.5, y + 0.5), "\n".join(lines)))
    caption = "Thin grey bar: the times trained on. Thick bar: the times validated. Times are evenly spaced."
    plan = presenter.study.plan
    if plan.has_test_part and len(tested := times.ranks[plan.labellings[0].test_rows & (times.ranks >= 0)]):
        first, last = int(tested.min()), int(tested.max())
        band = Box(first - 0.5, last + 0.5, 0.5 - len(splits), 0.5)
        marks.append(Bar(band, NEUTRAL, 0.25))
        tips.insert(0, Tip(band, f"Test part\n{ROW.counted(len(tested))}: {period(times, first, last)}"))
        caption = f"Pale band: the test part. {caption}"
    starts = np.unique(validate_times[validate_times[:, 0] >= 0, 0])
    # Where there are too many times to label each, the ones that matter are those at which a split starts.
    is_cut = times.count > _MOST_TICKS and 1 < len(starts) <= _MOST_TICKS and not plan.is_partition
    ranks = (starts if is_cut else np.arange(0, times.count, -(-times.count // _MOST_TICKS))).tolist()
    days = [times.label(rank).partition(" ")[0] for rank in ranks]
    labels = days if len(set(days)) == len(days) else map(times.label, ranks)
    x_axis = Axis(times.name, -0.5, times.count - 0.5, tuple(zip(ranks, labels, strict=True)), grid=True)
    ticks = tuple((-x, presenter.split_labels[int(x)] if plan.periods else text) for x, text in across.ticks)
    y_axis = Axis(upper_first(SPLIT.one) if ticks else across.title, -across.high, -across.low, ticks)
    numbers = by_column(("Split", "Side", "First", "Last", "Rows"), spans)
    return Chart(
        "timeline",
        "Training and validation in time",
        caption,
        x_axis,
        y_axis,
        tuple(marks),
        tuple(tips),
        numbers=numbers,
    )
