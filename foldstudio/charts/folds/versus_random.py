"""This chart compares the plan's imbalance with that of random folds."""

from foldstudio.audit.findings.group_sizes import dominant_groups
from foldstudio.audit.results import Balance
from foldstudio.base.words import shortened
from foldstudio.charts.chart import Axis, Bar, Box, Chart, Labels, Mark, Tip
from foldstudio.charts.folds.gaps import compared_gaps
from foldstudio.charts.palette import NEUTRAL, TOO_MANY, hue
from foldstudio.report.presenter import Presenter

_MOST_GAPS = 6
# The axis runs on past the longest bar, to leave room for its label.
_WIDTH = 2.1
# A gap this many times that of random folds is marked as worse.
_WORSE = 1.25


def versus_random_chart(presenter: Presenter, random: Balance) -> Chart:
    all_gaps = list(compared_gaps(presenter, random))
    gaps = all_gaps[:_MOST_GAPS]
    marks: list[Mark] = []
    figures, tips = [], []
    any_worse = False
    for row, gap in enumerate(gaps):
        longest = max(gap.ours, gap.random, gap.slight)
        here, at_random = gap.ours / longest, gap.random / longest
        worse = gap.ours > max(_WORSE * gap.random, gap.slight)
        any_worse |= worse
        ours, theirs = gap.wording.format(gap.written(gap.ours)), f"{gap.written(gap.random)} at random"
        marks.append(Bar(Box(0, here, -row + 0.02, -row + 0.4), TOO_MANY if worse else hue(0)))
        marks.append(Bar(Box(0, at_random, -row - 0.4, -row - 0.02), NEUTRAL, 0.6))
        figures += [((here, -row + 0.21), ours), ((at_random, -row - 0.21), theirs)]
        tips.append(Tip(Box(0, _WIDTH, -row - 0.5, -row + 0.5), f"{gap.meaning}\n{ours}\n{theirs}"))
    marks.append(Labels(tuple(figures), "right"))
    margin = 0.5 + max(0, 3 - len(gaps)) / 2
    ticks = tuple((-row, shortened(gap.name, 24)) for row, gap in enumerate(gaps))
    colours = "Blue, or orange where worse" if any_worse else "Blue"
    return Chart(
        "versus-random",
        f"Beside random {presenter.part.many}",
        f"{colours}: these {presenter.part.many}. Grey: {presenter.assigned_items} dealt at random."
        + (" Distance 0: the same distribution as the whole." if len(gaps) > 1 else "")
        + (
            f" One {presenter.group.one} fills a {presenter.part.one}, which sets it apart."
            if _is_dominated(presenter)
            else ""
        )
        + (f" Shown: the first {len(gaps)} of {len(all_gaps)} measures." if gaps != all_gaps else ""),
        Axis("Shorter is better; each pair has its own scale", 0, _WIDTH, ()),
        Axis("Measure", 1 - len(gaps) - margin, margin, ticks),
        tuple(marks),
        tuple(tips),
    )


def _is_dominated(presenter: Presenter) -> bool:
    """Whether a group is too large for a fold. Random folds dilute it with others, at the cost of their sizes."""
    return bool(dominant_groups(presenter.study.plan_context).any())
