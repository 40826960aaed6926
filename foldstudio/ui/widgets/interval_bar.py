"""Draws a figure and its interval as a bar, in a row of a table."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from foldstudio.charts.palette import TOO_MANY, hue
from foldstudio.report.document import IntervalBar

_MARGIN, _RANGE_HEIGHT, _POINT_WIDTH, _POINT_HEIGHT, _ARROW = 18, 9, 3, 15, 9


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
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for is_open, end, reach in ((self.bar.low == 0, low, -_ARROW), (self.bar.high == 1, high, _ARROW)):
            if is_open:
                corners = ((end, middle - _POINT_HEIGHT / 2), (end + reach, middle), (end, middle + _POINT_HEIGHT / 2))
                painter.drawPolygon([QPointF(*corner) for corner in corners])
        point = QRectF(value - _POINT_WIDTH / 2, middle - _POINT_HEIGHT / 2, _POINT_WIDTH, _POINT_HEIGHT)
        painter.fillRect(point, self.palette().text())
        if self.bar.line is not None:
            painter.fillRect(QRectF(_MARGIN + room * self.bar.line - 1.5, 0, 3, self.height()), QColor(TOO_MANY))
