"""The ladder: one bar for each way of holding rows out, with the plan's own marked."""

from foldstudio.base.words import shortened
from foldstudio.charts.chart import Axis, Bar, Box, Chart, Labels, Line, Mark, Tip, by_column
from foldstudio.charts.palette import NEUTRAL, TOO_MANY, hue
from foldstudio.charts.scales import linear_axis
from foldstudio.report.sections.ladder import LADDER_KEY, LADDER_TITLE, gain_heading, ladder_caption, rung_text
from foldstudio.scoring.results import Scores

_HALF_BAR = 0.33
# In pixels: a rung's height, and how much of a chart's usual height is for its marks.
_RUNG_HEIGHT, _USUAL_HEIGHT = 22, 135


def ladder_chart(scores: Scores) -> Chart | None:
    if (ladder := scores.ladder) is None:
        return None
    shares, texts = [(one.gain.value or 0) / 100 for one in ladder.rungs], map(rung_text, ladder.rungs)
    # A model can be many times worse than the baseline, and that bar must not squash the others.
    high = max(*shares, 0.05)
    low = max(min(*shares, 0), -max(high, 0.25))
    x = linear_axis(gain_heading(scores, ladder), 1.05 * low, high + 0.4 * (high - low), shares=True)
    bars, labels, tips = [], [], []
    for place, (rung, share, text) in enumerate(zip(ladder.rungs, shares, texts, strict=True)):
        colour = hue(0) if rung.is_plan else TOO_MANY if rung in ladder.halving else NEUTRAL
        box = Box(max(min(share, 0), x.low), max(share, 0), -place - _HALF_BAR, -place + _HALF_BAR)
        bars.append(Bar(box, colour, hatched=share < x.low))
        labels.append(((box.right, -float(place)), text))
        tips.append(Tip(Box(x.low, x.high, -place - 0.5, 0.5 - place), f"New {rung.label}: {text}"))
    ticks = tuple((-float(place), shortened(one.label, 44)) for place, one in enumerate(ladder.rungs))
    y = Axis("", 0.4 - len(ticks), 0.6, ticks[::-1])
    marks: tuple[Mark, ...] = (*bars, Line((0, y.low), (0, y.high)), Labels(tuple(labels), "right"))
    extra_height = _RUNG_HEIGHT * len(ticks) - _USUAL_HEIGHT
    numbers = by_column(("New", "Gain in %"), ((one.label, one.gain.value) for one in ladder.rungs))
    return Chart(
        LADDER_KEY,
        LADDER_TITLE,
        ladder_caption(scores, ladder),
        x,
        y,
        marks,
        tuple(tips),
        extra_height,
        numbers=numbers,
    )
