"""How far these folds stray from even, beside how far random folds do."""

from foldstudio.audit.results import Balance
from foldstudio.base.words import shortened
from foldstudio.charts.chart import Axis, Bar, Box, Chart, Labels, Mark, Tip
from foldstudio.charts.gaps import compared_gaps, gap_text
from foldstudio.charts.palette import NEUTRAL, hue
from foldstudio.charts.scales import linear_axis
from foldstudio.report.terms import Terms

_MOST_GAPS = 5


def versus_random_chart(terms: Terms, random: Balance) -> Chart:
    gaps = compared_gaps(terms, random)[:_MOST_GAPS]
    widest = 1.5 * max(max(gap.ours, gap.random) for gap in gaps) or 0.01
    marks: list[Mark] = []
    figures, tips = [], []
    for row, gap in enumerate(gaps):
        ours, theirs = f"{gap_text(gap.ours)} here", f"{gap_text(gap.random)} random"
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
        f"How far a typical {terms.part.one} is from even, here and with {terms.dealt} dealt at random. "
        "Shorter is better.",
        linear_axis("Gap from even", 0, widest, shares=True),
        Axis("What is compared", 1 - len(gaps) - margin, margin, ticks),
        tuple(marks),
        tuple(tips),
    )
