"""Which model is best: a sentence, a ranked table and charts, with the details a click away."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from foldstudio.charts.chart import Chart
from foldstudio.charts.data import score_charts
from foldstudio.report.document import Block
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.models import model_blocks
from foldstudio.report.sections.ranking import segment_blocks
from foldstudio.report.sections.scores import answer_blocks, detail_blocks, leakage_blocks
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.study.settings.settings import Settings
from foldstudio.study.study import Study
from foldstudio.ui.dialogs.messages import ask_about_test_score
from foldstudio.ui.models.offers import Choose
from foldstudio.ui.models.session import Session
from foldstudio.ui.tabs.fit_bar import FitBar
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.widgets.basics import STRETCH, Scroller, button, column, row, tip
from foldstudio.ui.widgets.blocks_view import BlocksView
from foldstudio.ui.widgets.chart_grid import ChartGrid
from foldstudio.ui.worker import Worker

_CHART_HEIGHT = 260
_SHOW_DETAILS, _HIDE_DETAILS = "Other units and metrics", "Back to the charts"


@dataclass(frozen=True)
class Contents:
    answer: tuple[Block, ...]
    leakage: tuple[Block, ...]
    charts: tuple[Chart, ...]
    segments: tuple[Block, ...]
    details: tuple[Block, ...]
    has_test_part: bool


class ScoresTab(Tab[Contents]):
    title = "Scores"
    background_activity = "Scoring"
    taken = Signal(object)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        self.answer, self.leakage, self.segments, self.details = (BlocksView() for _ in range(4))
        self.fit_bar, self.charts = FitBar(session, worker), ChartGrid(_CHART_HEIGHT)
        self.fit_bar.taken.connect(self.taken)
        self._links = {
            "outcome": self._chooser("Choose the outcome…", "outcome"),
            "details": button(_SHOW_DETAILS, lambda: self._show_details(self.details.isHidden()), "link"),
            "predictor": button("Predictors…", self.fit_bar.choose_predictors, "link"),
            "prediction": self._chooser("Choose predictions…", "prediction"),
            "tariff": self._chooser("Score a tariff…", "tariff"),
            "by": self._chooser("Segments…", "by"),
            "score_test": button("Open the test score…", self._ask_about_test, "link"),
        }
        scroller, self._glance = Scroller(), QWidget()
        column(self.leakage, self.charts, self.segments, on=self._glance, spacing=0)
        links = row(*self._links.values(), STRETCH, spacing=10, margins=(8, 0))
        column(self.answer, self.fit_bar, links, self._glance, self.details, STRETCH, on=scroller.contents, spacing=0)
        column(scroller, on=self.body)
        self._show_details(False)

    def subject(self) -> object:
        return None if self.session.fitter.is_scoring else self.session.study

    def job(self) -> Callable[[], Contents]:
        return partial(_contents, self.study)

    def refresh(self, in_view: bool = True) -> None:
        super().refresh(in_view)
        self.fit_bar.refresh()

    def present(self, contents: Contents) -> None:
        self.answer.show_blocks(contents.answer)
        for view, blocks in ((self.leakage, contents.leakage), (self.segments, contents.segments)):
            view.show_blocks(blocks)
            view.setVisible(bool(blocks))
        self.charts.show_charts(contents.charts)
        self.details.show_blocks(contents.details)
        settings, scores = self.study.settings, self.study.scores
        has_models = bool(scores and scores.predictions)
        offered = {
            "outcome": scores is None,
            "by": has_models,
            "score_test": has_models and contents.has_test_part and not settings.score_test,
        }
        for name, link in self._links.items():
            link.setVisible(offered.get(name, scores is not None))

    def _chooser(self, text: str, setting: str) -> QWidget:
        link = button(text, partial(self.taken.emit, Choose(text, setting)), "link")
        link.setToolTip(tip(Settings.declarations()[setting].help))
        return link

    def _show_details(self, shown: bool) -> None:
        self.details.setVisible(shown)
        self._glance.setVisible(not shown)
        self._links["details"].setProperty("text", _HIDE_DETAILS if shown else _SHOW_DETAILS)

    def _ask_about_test(self) -> None:
        ask_about_test_score(self.window(), partial(self.session.change, {"score_test": True}))


def _contents(study: Study) -> Contents:
    presenter = Presenter(study, show_ids=True)
    segments = segment_blocks(presenter, study.scores) if study.scores else ()
    return Contents(
        tuple(answer_blocks(presenter)),
        tuple(leakage_blocks(presenter)),
        score_charts(presenter),
        tuple(segments),
        (*detail_blocks(presenter), *model_blocks(study)),
        plan_of_test_part(study.plan) is not None,
    )
