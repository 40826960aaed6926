"""The score to beat, what row-wise folds would do, and the scores of any predictions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from foldstudio.charts.chart import Chart
from foldstudio.charts.data import scores_chart
from foldstudio.charts.drawing.view import ChartView
from foldstudio.report.document import Block
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.scores import score_blocks
from foldstudio.study.study import Study
from foldstudio.ui.models.notices import scoring_prompt
from foldstudio.ui.models.session import Session
from foldstudio.ui.panels.tab import Tab
from foldstudio.ui.widgets.basics import STRETCH, Scroller, column
from foldstudio.ui.widgets.blocks_view import BlocksView
from foldstudio.ui.widgets.notice_view import NoticeView
from foldstudio.ui.worker import Worker

Contents = tuple[tuple[Block, ...], Chart | None]


class ScoresTab(Tab[Contents]):
    title = "Scores"
    background_activity = "Scoring"
    taken = Signal(object)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        self.blocks, self.prompt = BlocksView(), NoticeView()
        self.prompt.taken.connect(self.taken)
        self.chart: ChartView | None = None
        scroller, self._chart_place = Scroller(), column()
        column(
            self.blocks,
            column(self.prompt, margins=(12, 4)),
            self._chart_place,
            STRETCH,
            on=scroller.contents,
            spacing=0,
        )
        column(scroller, on=self.body)

    def subject(self) -> object:
        return self.session.study

    def job(self) -> Callable[[], Contents]:
        return partial(_contents, self.study)

    def present(self, contents: Contents) -> None:
        blocks, chart = contents
        self.blocks.show_blocks(blocks)
        self.prompt.show_notice(scoring_prompt(self.study.settings))
        if chart is not None:
            self.chart = self.chart or ChartView()
            self.chart.setMinimumHeight(280)
            self._chart_place.addWidget(self.chart)
            self.chart.show_chart(chart)
        if self.chart is not None:
            self.chart.setVisible(chart is not None)


def _contents(study: Study) -> Contents:
    presenter = Presenter(study, show_ids=True)
    return tuple(score_blocks(presenter)), scores_chart(presenter)
