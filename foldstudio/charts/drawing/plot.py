"""A chart's marks between titled axes, in the colours of the widget's palette."""

import html
import math
from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPalette, QResizeEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from foldstudio.charts.chart import Axis, Chart, Tip
from foldstudio.charts.drawing.marks_item import MarksItem

_TICK_LENGTH = 4


class Plot(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.chart: Chart | None = None
        self._canvas = pg.GraphicsView(self)
        # Events go to the widget around the plot: it neither pans nor zooms.
        self._canvas.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._canvas.setAcceptDrops(False)
        self._area = pg.ViewBox(enableMouse=False, enableMenu=False)
        self._left = pg.AxisItem("left", linkView=self._area, maxTickLength=0)
        self._bottom = pg.AxisItem("bottom", linkView=self._area, maxTickLength=_TICK_LENGTH)
        self._marks = MarksItem()
        self._area.addItem(self._marks, ignoreBounds=True)
        self._grid = pg.GraphicsLayout()
        self._grid.setContentsMargins(4, 8, 10, 4)
        self._grid.setSpacing(0)
        for item, row, column in ((self._left, 0, 0), (self._area, 0, 1), (self._bottom, 1, 1)):
            self._grid.addItem(item, row, column)
        self._canvas.setCentralItem(self._grid)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetNoConstraint)
        layout.addWidget(self._canvas)
        self.setMouseTracking(True)

    def show_chart(self, chart: Chart) -> None:
        self.chart = chart
        self._redraw()

    def tip_at(self, position: QPoint) -> Tip | None:
        point = self._area.mapSceneToView(self._canvas.mapToScene(position))
        return self.chart.tip_at(point.x(), point.y()) if self.chart else None

    def sizeHint(self) -> QSize:
        return QSize(400, 240)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._redraw()
        super().changeEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()
        super().resizeEvent(event)

    def _redraw(self) -> None:
        ink, paper = (self.palette().color(role) for role in (QPalette.ColorRole.Text, QPalette.ColorRole.Base))
        self._canvas.setBackground(paper)
        if self.chart is None:
            return
        x, y, font = self.chart.x, self.chart.y, self._small_font()
        metrics = QFontMetricsF(font)
        line = metrics.height()
        left = min(_widest(y, metrics), self.width() / 2) + line + 16
        bottom = (2 if x.ticks else 1) * line + 12
        self._left.setWidth(0 if self.chart.is_map else left)
        self._bottom.setHeight(0 if self.chart.is_map else bottom)
        for item in (self._left, self._bottom):
            item.setVisible(not self.chart.is_map)
        self._dress(self._left, y, self.height() - bottom, 0.8 * line, ink, font)
        self._dress(self._bottom, x, self.width() - left - 14, 1.3 * _widest(x, metrics) + 4, ink, font)
        self._grid.layout.activate()
        if self.chart.is_map:
            width, height = max(self._area.width(), 1), max(self._area.height(), 1)
            per_pixel = max((x.high - x.low) / width, (y.high - y.low) / height)
            x, y = _widened(x, width * per_pixel), _widened(y, height * per_pixel)
        self._area.setRange(xRange=(x.low, x.high), yRange=(y.low, y.high), padding=0)
        self._area.updateMatrix()
        self._marks.show_chart(replace(self.chart, x=x, y=y), ink, paper, font)

    def _small_font(self) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(max(11, round(0.88 * self.fontInfo().pixelSize())))
        return font

    @staticmethod
    def _dress(item: pg.AxisItem, axis: Axis, length: float, pitch: float, ink: QColor, font: QFont) -> None:
        """Title an axis of `length` pixels, and keep only the ticks that are at least `pitch` pixels apart."""
        places = sorted(place for place, _ in axis.ticks)
        usual_step = places[-1] - places[-2] if len(places) > 1 else axis.high - axis.low
        every = math.ceil(pitch * (axis.high - axis.low) / (usual_step * max(length, 1)))
        item.setTicks([list(axis.ticks[::every])])
        faint = QColor(ink)
        faint.setAlphaF(0.35)
        item.setPen(faint)
        item.setTextPen(ink)
        item.setStyle(tickFont=font, hideOverlappingLabels=False)
        item.label.setFont(font)
        title = QFontMetricsF(font).elidedText(axis.title, Qt.TextElideMode.ElideMiddle, length)
        item.setLabel(html.escape(title), siPrefixEnableRanges=(), color=ink.name())


def _widened(axis: Axis, length: float) -> Axis:
    return replace(axis, low=(axis.low + axis.high - length) / 2, high=(axis.low + axis.high + length) / 2)


def _widest(axis: Axis, metrics: QFontMetricsF) -> float:
    return max((metrics.horizontalAdvance(text) for _, text in axis.ticks), default=0)
