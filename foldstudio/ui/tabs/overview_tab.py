"""The charts of the folds, two to a row, and their figures as a table."""

from collections.abc import Callable
from functools import partial
from itertools import dropwhile

from PySide6.QtCore import Signal

from foldstudio.charts.chart import Chart
from foldstudio.charts.data import fold_charts
from foldstudio.report.document import Block, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.balance import balance_blocks
from foldstudio.study.study import Study
from foldstudio.ui.models.session import Session
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.widgets.basics import Scroller, column
from foldstudio.ui.widgets.blocks_view import BlocksView
from foldstudio.ui.widgets.chart_grid import ChartGrid
from foldstudio.ui.worker import Worker

_CHART_HEIGHT = 290
Contents = tuple[tuple[Chart, ...], tuple[Block, ...]]


class OverviewTab(Tab[Contents]):
    title = "Overview"
    group_clicked = Signal(int)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        scroller = Scroller()
        self._charts, self.figures = ChartGrid(_CHART_HEIGHT), BlocksView()
        self._charts.group_clicked.connect(self._open_group)
        self.views = self._charts.views
        column(self._charts, self.figures, on=scroller.contents).setStretch(0, 1)
        column(scroller, on=self.body)

    def job(self) -> Callable[[], Contents]:
        return partial(_contents, self.study, self.session.repeat)

    def present(self, contents: Contents) -> None:
        charts, blocks = contents
        self._charts.show_charts(charts)
        self.figures.show_blocks(blocks)

    def _open_group(self, group: int) -> None:
        if self.is_current:
            self.group_clicked.emit(group)


def _contents(study: Study, repeat: int) -> Contents:
    presenter = Presenter(study, True, repeat)
    # What comes before the table is about the report, which shows only the first repeat.
    blocks = dropwhile(lambda block: not isinstance(block, TableBlock), balance_blocks(presenter))
    return fold_charts(presenter), tuple(blocks)
