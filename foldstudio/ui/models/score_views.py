"""Divides the report's tables and charts of scores into the views of the Scores tab."""

from collections.abc import Sequence
from dataclasses import dataclass

from foldstudio.charts.chart import Chart
from foldstudio.charts.data import score_charts
from foldstudio.charts.scores.decision import decision_chart
from foldstudio.report.document import Block
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.models import model_blocks
from foldstudio.report.sections.ranking import segment_blocks
from foldstudio.report.sections.scores import answer_blocks, detail_blocks
from foldstudio.report.sections.thresholds import threshold_blocks
from foldstudio.scoring.results import Scores
from foldstudio.study.study import Study

ANSWER, FAILURES, THRESHOLD = "Answer", "Where it fails", "Threshold"
# The views in order, each with the kinds of chart that it shows.
VIEWS = {
    ANSWER: ("ladder",),
    "Calibration and lift": ("calibration", "lift", "curve", "double-lift"),
    FAILURES: ("segments", "sites", "factor"),
    THRESHOLD: ("decision",),
    "What it uses": ("importance",),
    "Details": ("",),
}


@dataclass(frozen=True)
class View:
    above: tuple[Block, ...]
    charts: tuple[Chart, ...]
    below: tuple[Block, ...]


def threshold_view(scores: Scores, thresholds: Sequence[float]) -> View:
    """This is quick enough to follow a slider. It leaves out the test part, on which no threshold may be chosen."""
    chart = decision_chart(scores, thresholds)
    return View((), (chart,) if chart else (), tuple(threshold_blocks(scores, thresholds, with_test=False)))


def _kind(chart: Chart) -> str:
    """Return what follows "scores:" in a chart's key. The scores of the folds have nothing there."""
    return chart.key.partition(":")[2].partition(":")[0]


def score_views(study: Study) -> dict[str, View]:
    """Return the views that have something to show, by their titles."""
    presenter, scores = Presenter(study, show_ids=True), study.scores
    above = {ANSWER: answer_blocks(presenter), "Details": detail_blocks(presenter)}
    # There may be dozens of factors, so their tables come first.
    above[FAILURES] = segment_blocks(presenter, scores) if scores else iter(())
    below = {"What it uses": model_blocks(study)}
    charts, views = score_charts(presenter), {}
    for title, kinds in VIEWS.items():
        own = tuple(chart for kind in kinds for chart in charts if _kind(chart) == kind)
        view = View(tuple(above.get(title, ())), own, tuple(below.get(title, ())))
        # Segments are asked for from their view, so any model has it.
        if view.above or view.charts or view.below or (title == FAILURES and scores and scores.predictions):
            views[title] = view
    return views if scores else {ANSWER: views[ANSWER]}
