"""Shows charts two to a row."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from foldstudio.charts.chart import Chart
from foldstudio.charts.drawing.view import ChartView


class ChartGrid(QWidget):
    group_clicked = Signal(int)

    def __init__(self, chart_height: int) -> None:
        super().__init__()
        self.views: list[ChartView] = []
        self._chart_height = chart_height
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, 1)

    def show_charts(self, charts: Sequence[Chart]) -> None:
        if len(charts) != self._grid.count():
            self._arrange(len(charts))
        for view, chart in zip(self.views, charts, strict=False):
            view.setMinimumHeight(self._chart_height + chart.extra_height)
            view.show_chart(chart)

    def _arrange(self, count: int) -> None:
        self.hide()
        while len(self.views) < count:
            self.views.append(ChartView())
            self.views[-1].group_clicked.connect(self.group_clicked)
        for place, view in enumerate(self.views):
            self._grid.removeWidget(view)
            if place < count:
                alone = place == count - 1 and place % 2 == 0
                self._grid.addWidget(view, place // 2, place % 2, 1, 2 if alone else 1)
            view.setVisible(place < count)
        self.show()
