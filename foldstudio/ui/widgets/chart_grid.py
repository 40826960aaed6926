"""Shows charts in rows."""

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
        self._across = 0

    def show_charts(self, charts: Sequence[Chart], across: int = 2) -> None:
        if (len(charts), across) != (self._grid.count(), self._across):
            self._arrange(len(charts), across)
        for view, chart in zip(self.views, charts, strict=False):
            view.setMinimumHeight(self._chart_height + chart.extra_height)
            view.show_chart(chart)

    def _arrange(self, count: int, across: int) -> None:
        self.hide()
        self._across = across
        for place in range(max(across, self._grid.columnCount())):
            self._grid.setColumnStretch(place, int(place < across))
        while len(self.views) < count:
            self.views.append(ChartView())
            self.views[-1].group_clicked.connect(self.group_clicked)
        for place, view in enumerate(self.views):
            self._grid.removeWidget(view)
            if place < count:
                alone = place == count - 1 and place % across == 0
                self._grid.addWidget(view, place // across, place % across, 1, across if alone else 1)
            view.setVisible(place < count)
        self.show()
