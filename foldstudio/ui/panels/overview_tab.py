"""The charts of the folds, two to a row, and their figures as a table."""

from collections.abc import Callable
from functools import partial
from itertools import dropwhile

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from foldstudio.charts.chart import Chart
from foldstudio.charts.data import chart_data
from foldstudio.charts.drawing.view import ChartView
from foldstudio.report.document import Block, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.balance import balance_blocks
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
        self._charts, self.figures = QWidget(), BlocksView()
        self._grid = QGridLayout(self._charts)
        self._grid.setContentsMargins(0, 0, 0, 0)
        column(self._charts, self.figures, on=scroller.contents).setStretch(0, 1)
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, 1)
        column(scroller, on=self.body)

    def job(self) -> Callable[[], Contents]:
        return partial(_contents, self.study, self.session.repeat)

    def present(self, contents: Contents) -> None:
        charts, blocks = contents
        if len(charts) != self._grid.count():
            self._arrange(len(charts))
        for view, chart in zip(self.views, charts, strict=False):
            view.show_chart(chart)
        self.figures.show_blocks(blocks)

    def _open_group(self, group: int) -> None:
        if self.is_current:
            self.group_clicked.emit(group)

    def _arrange(self, count: int) -> None:
        self._charts.hide()
        while len(self.views) < count:
            self.views.append(ChartView())
            self.views[-1].setMinimumHeight(_CHART_HEIGHT)
            self.views[-1].group_clicked.connect(self._open_group)
        for place, view in enumerate(self.views):
            self._grid.removeWidget(view)
            if place < count:
                alone = place == count - 1 and place % 2 == 0
                self._grid.addWidget(view, place // 2, place % 2, 1, 2 if alone else 1)
            view.setVisible(place < count)
        self._charts.show()


def _contents(study: Study, repeat: int) -> Contents:
    charts = tuple(chart for chart in chart_data(study, repeat) if chart.key != "scores")
    # What comes before the table is about the report, which shows only the first repeat.
    blocks = dropwhile(lambda block: not isinstance(block, TableBlock), balance_blocks(Presenter(study, True, repeat)))
    return charts, tuple(blocks)
