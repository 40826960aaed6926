"""Draws a figure and its interval as a bar, in a row of a table."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from foldstudio.charts.palette import hue
from foldstudio.report.document import IntervalBar

_MARGIN, _RANGE_HEIGHT, _POINT_WIDTH, _POINT_HEIGHT = 18, 9, 3, 15


class IntervalBarView(QWidget):
    def __init__(self, bar: IntervalBar | None) -> None:
        super().__init__()
        self.bar = bar
        self.setMinimumSize(4 * _MARGIN, _POINT_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.bar is None:
            return
        room, middle = self.width() - 2 * _MARGIN, self.height() / 2
        low, value, high = (_MARGIN + room * share for share in (self.bar.low, self.bar.value, self.bar.high))
        colour = QColor(hue(0))
        colour.setAlphaF(0.5)
        painter = QPainter(self)
        painter.fillRect(QRectF(low, middle - _RANGE_HEIGHT / 2, high - low, _RANGE_HEIGHT), colour)
        point = QRectF(value - _POINT_WIDTH / 2, middle - _POINT_HEIGHT / 2, _POINT_WIDTH, _POINT_HEIGHT)
        painter.fillRect(point, self.palette().text())
