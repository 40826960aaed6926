"""Which model is best: a sentence, a ranked table and the ladder, with the other views a click away."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from foldstudio.charts.scores.decision import threshold_range
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.scoring.results import Scores
from foldstudio.settings.settings import Settings
from foldstudio.study.study import Study
from foldstudio.ui.dialogs.messages import ask_about_test_score
from foldstudio.ui.models.offers import Choose
from foldstudio.ui.models.score_views import ANSWER, FAILURES, THRESHOLD, VIEWS, View, score_views, threshold_view
from foldstudio.ui.models.session import Session
from foldstudio.ui.models.terms import TERMS
from foldstudio.ui.tabs.fit_bar import FitBar
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.tabs.threshold_slider import ThresholdSlider
from foldstudio.ui.widgets.basics import STRETCH, Scroller, button, column, row, tip
from foldstudio.ui.widgets.blocks_view import BlocksView
from foldstudio.ui.widgets.chart_grid import ChartGrid
from foldstudio.ui.worker import Worker

_CHART_HEIGHT = 250


class ScoresTab(Tab[tuple[dict[str, View], bool]]):
    title = "Scores"
    background_activity = "Scoring"
    taken = Signal(object)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        self._views: dict[str, View] = {}
        self._offered: dict[str, bool] = {}
        self._chosen = ANSWER
        self._scores: Scores | None = None
        self.above, self.below, self.charts = BlocksView(), BlocksView(), ChartGrid(_CHART_HEIGHT)
        self.fit_bar = FitBar(session, worker)
        self.fit_bar.taken.connect(self.taken)
        self.slider = ThresholdSlider(session)
        self.slider.moved.connect(self._draw)
        self.slider.hide()
        self._buttons = {title: button(title, partial(self.show_view, title), "view") for title in VIEWS}
        for title, one in self._buttons.items():
            one.setToolTip(TERMS.get(title, ""))
            one.setCheckable(True)
            one.hide()
        self._links = {
            "outcome": self._chooser("Choose the outcome…", "outcome"),
            "predictor": button("Predictors…", session.ask_about_predictors, "link"),
            "prediction": self._chooser("Choose predictions…", "prediction"),
            "tariff": self._chooser("Score a tariff…", "tariff"),
            "by": self._chooser("Segments…", "by"),
            "score_test": button("Open the test score…", self._ask_about_test, "link"),
        }
        self._scroller = Scroller()
        links = row(*self._links.values(), STRETCH, spacing=10, margins=(8, 0))
        page = (self.slider, self.above, self.fit_bar, links, self.charts, self.below)
        column(*page, STRETCH, on=self._scroller.contents, spacing=0)
        views = row(*self._buttons.values(), STRETCH, spacing=4, margins=(8, 2))
        column(views, self._scroller, on=self.body, spacing=0)

    def subject(self) -> object:
        return None if self.session.fitter.is_scoring else self.session.study

    def job(self) -> Callable[[], tuple[dict[str, View], bool]]:
        return partial(_contents, self.study)

    def refresh(self, in_view: bool = True) -> None:
        super().refresh(in_view)
        self.fit_bar.refresh()

    def present(self, contents: tuple[dict[str, View], bool]) -> None:
        self._views, has_test_part = contents
        settings, scores = self.study.settings, self.study.scores
        self._scores = scores
        has_models = bool(scores and scores.predictions)
        self._offered = dict.fromkeys(self._links, scores is not None) | {
            "outcome": scores is None,
            "score_test": has_models and has_test_part and not settings.score_test,
        }
        asks = self.study.fits is not None and not settings.confirms_predictors
        self._links["predictor"].setProperty("text", "Confirm the predictors…" if asks else "Predictors…")
        self._draw()

    def show_view(self, title: str) -> None:
        self._chosen = title
        self._scroller.verticalScrollBar().setValue(0)
        self._draw()

    def _draw(self) -> None:
        shown = self._chosen if self._chosen in self._views else ANSWER
        view = self._views[shown]
        self.slider.setVisible(shown == THRESHOLD)
        if shown == THRESHOLD and self._scores:
            self.slider.follow(threshold_range(self._scores))
            view = threshold_view(self._scores, self.slider.thresholds)
        for title, one in self._buttons.items():
            one.setVisible(title in self._views and len(self._views) > 1)
            one.setChecked(title == shown)
        for widget, blocks in ((self.above, view.above), (self.below, view.below)):
            widget.show_blocks(blocks)
            widget.setVisible(bool(blocks))
        self.charts.show_charts(view.charts)
        # A lone chart gets only the height that it needs. Rows of charts would overlap if they were squeezed so.
        self.charts.setMaximumHeight(self.charts.minimumSizeHint().height() * (1 if len(view.charts) == 1 else 2))
        for name, link in self._links.items():
            link.setVisible(self._offered[name] and shown == (FAILURES if name == "by" else ANSWER))

    def _chooser(self, text: str, setting: str) -> QWidget:
        link = button(text, partial(self.taken.emit, Choose(text, setting)), "link")
        link.setToolTip(tip(Settings.declarations()[setting].help))
        return link

    def _ask_about_test(self) -> None:
        ask_about_test_score(self.window(), partial(self.session.change, {"score_test": True}))


def _contents(study: Study) -> tuple[dict[str, View], bool]:
    return score_views(study), plan_of_test_part(study.plan) is not None
