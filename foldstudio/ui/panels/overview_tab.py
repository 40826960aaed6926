"""The charts of the folds, two to a row, and their figures as a table."""

from collections.abc import Callable
from functools import partial
from itertools import dropwhile

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout

from foldstudio.charts.chart import Chart
from foldstudio.charts.data import chart_data
from foldstudio.charts.view import ChartView
from foldstudio.report.balance import balance_blocks
from foldstudio.report.document import Block, Grid
from foldstudio.report.terms import Terms
from foldstudio.study.study import Study
from foldstudio.ui.models.session import Session
from foldstudio.ui.panels.tab import Tab
from foldstudio.ui.widgets.basics import Scroller, column
from foldstudio.ui.widgets.blocks_view import BlocksView
from foldstudio.ui.worker import Worker

_CHART_HEIGHT = 290
Contents = tuple[tuple[Chart, ...], tuple[Block, ...]]


class OverviewTab(Tab[Contents]):
    title = "Overview"
    group_clicked = Signal(int)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        self.views: list[ChartView] = []
        scroller = Scroller()
        self._grid, self.figures = QGridLayout(), BlocksView()
        column(self._grid, self.figures, on=scroller.contents).setStretch(0, 1)
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, 1)
        column(scroller, on=self.body)

    def job(self) -> Callable[[], Contents]:
        return partial(_contents, self.study, self.session.repeat)

    def present(self, contents: Contents) -> None:
        charts, blocks = contents
        while len(self.views) < len(charts):
            self.views.append(ChartView())
            self.views[-1].setMinimumHeight(_CHART_HEIGHT)
            self.views[-1].group_clicked.connect(self.group_clicked)
        for place, view in enumerate(self.views):
            self._grid.removeWidget(view)
            if place < len(charts):
                alone = place == len(charts) - 1 and place % 2 == 0
                self._grid.addWidget(view, place // 2, place % 2, 1, 2 if alone else 1)
                view.show_chart(charts[place])
            view.setVisible(place < len(charts))
        self.figures.show_blocks(blocks)


def _contents(study: Study, repeat: int) -> Contents:
    charts = tuple(chart for chart in chart_data(study, repeat) if chart.key != "scores")
    # What comes before the table is about the report, which shows only the first repeat.
    blocks = dropwhile(lambda block: not isinstance(block, Grid), balance_blocks(Terms(study, True, repeat)))
    return charts, tuple(blocks)
