"""How far these folds stray from even, beside how far random folds do."""

from foldstudio.audit.results import Balance
from foldstudio.base.words import percent, shortened
from foldstudio.charts.chart import Axis, Bar, Box, Chart, Labels, Mark, Tip
from foldstudio.charts.gaps import compared_gaps
from foldstudio.charts.palette import NEUTRAL, hue
from foldstudio.charts.scales import linear_axis
from foldstudio.report.terms import Terms

_MOST_GAPS = 5


def versus_random_chart(terms: Terms, random: Balance) -> Chart:
    gaps = list(compared_gaps(terms, random))[:_MOST_GAPS]
    widest = max(max(2.2 * gap.ours, 1.6 * gap.random) for gap in gaps) or 0.01
    marks: list[Mark] = []
    figures, tips = [], []
    for row, gap in enumerate(gaps):
        ours, theirs = f"{_share(gap.ours)} of {gap.unit}", f"{_share(gap.random)} at random"
        marks.append(Bar(Box(0, gap.ours, -row + 0.02, -row + 0.38), hue(0)))
        marks.append(Bar(Box(0, gap.random, -row - 0.38, -row - 0.02), NEUTRAL, 0.6))
        figures += [((gap.ours, -row + 0.2), ours), ((gap.random, -row - 0.2), theirs)]
        tips.append(Tip(Box(0, widest, -row - 0.5, -row + 0.5), f"{gap.meaning}\n{ours}\n{theirs}"))
    marks.append(Labels(tuple(figures), "right"))
    margin = 0.5 + max(0, 3 - len(gaps)) / 2
    ticks = tuple((-row, shortened(gap.name, 20)) for row, gap in enumerate(gaps))
    return Chart(
        "versus-random",
        f"Beside random {terms.part.many}",
        f"Blue: these {terms.part.many}. Grey: {terms.dealt} dealt at random. Shorter is better."
        + (" Mix: the rows that would have to change to match the whole." if len(gaps) > 1 else ""),
        linear_axis("Average distance from even", 0, widest, shares=True),
        Axis("Measure", 1 - len(gaps) - margin, margin, ticks),
        tuple(marks),
        tuple(tips),
    )


def _share(gap: float) -> str:
    return percent(gap) if gap < 0.99 else percent(gap, 0)
