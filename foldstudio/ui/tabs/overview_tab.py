"""The sizes and outcomes of the folds as pictures. The other charts and the figures are a click away."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import dropwhile

from PySide6.QtCore import Signal

from foldstudio.audit.sentences import balance_summary
from foldstudio.charts.chart import Chart
from foldstudio.charts.data import fold_charts
from foldstudio.report.document import Block, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.balance import balance_blocks
from foldstudio.study.study import Study
from foldstudio.ui.models.session import Session
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.theme import icon
from foldstudio.ui.widgets.basics import STRETCH, Scroller, button, column, paragraph, row
from foldstudio.ui.widgets.blocks_view import BlocksView
from foldstudio.ui.widgets.chart_grid import ChartGrid
from foldstudio.ui.worker import Worker

_CHART_HEIGHT = 290
# The first screen has one chart for each of these, by how its key starts: what is held out, the sizes, the outcome.
_MAIN = (("timeline", "map"), ("fold-sizes",), ("outcome",))
Contents = tuple[tuple[Chart, ...], str, tuple[Block, ...]]


class OverviewTab(Tab[Contents]):
    title = "Overview"
    group_clicked = Signal(int)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        scroller = Scroller()
        self._charts, self.figures = ChartGrid(_CHART_HEIGHT), BlocksView()
        self._charts.group_clicked.connect(self._open_group)
        self.views = self._charts.views
        self._contents: Contents = ((), "", ())
        self._shows_more = False
        self._balance = paragraph(role="muted")
        self._toggle = button("", lambda: self.show_more(not self._shows_more), "link")
        column(self._charts, self.figures, on=scroller.contents).setStretch(0, 1)
        foot = column(self._balance, row(self._toggle, STRETCH), spacing=2, margins=(12, 6))
        column(scroller, foot, on=self.body, spacing=0)

    def job(self) -> Callable[[], Contents]:
        return partial(_contents, self.study, self.session.repeat)

    def present(self, contents: Contents) -> None:
        self._contents = contents
        self.show_more(self._shows_more)

    def show_more(self, more: bool) -> None:
        self._shows_more = more
        charts, balance, blocks = self._contents
        main = _main_charts(charts)
        self._charts.show_charts(charts if more else main, across=2 if more else len(main))
        self.figures.show_blocks(blocks if more else ())
        self.figures.setVisible(more)
        self._balance.setText(balance)
        self._toggle.setText("Fewer charts" if more else "More charts and figures")
        self._toggle.setIcon(icon("down" if more else "right"))

    def _open_group(self, group: int) -> None:
        if self.is_current:
            self.group_clicked.emit(group)


def _contents(study: Study, repeat: int) -> Contents:
    presenter = Presenter(study, True, repeat)
    # What comes before the table is about the report, which shows only the first repeat.
    blocks = dropwhile(lambda block: not isinstance(block, TableBlock), balance_blocks(presenter))
    balance = balance_summary(presenter.balance, study.data, study.choices.size_by)
    return fold_charts(presenter), balance, tuple(blocks)


def _main_charts(charts: Sequence[Chart]) -> list[Chart]:
    firsts = (next((chart for chart in charts if chart.key.startswith(keys)), None) for keys in _MAIN)
    return [replace(chart, extra_height=0) for chart in firsts if chart]
