"""Paints a chart's marks. It works in pixels, so that symbols and text keep their shape at any size."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from foldstudio.charts.chart import INK, PAPER, Bar, Chart, Dots, FilledArea, Labels, Legend, Line, Polyline, Symbol

_CORNERS: dict[Symbol, tuple[tuple[float, float], ...]] = {
    "■": ((-0.8, -0.8), (0.8, -0.8), (0.8, 0.8), (-0.8, 0.8)),
    "▲": ((0, -1), (1, 0.8), (-1, 0.8)),
    "▼": ((0, 1), (1, -0.8), (-1, -0.8)),
    "◆": ((0, -1), (1, 0), (0, 1), (-1, 0)),
}
# How far a label's middle lies from its point, in its own widths and heights.
_SHIFTS = {"above": (0, -0.58), "below": (0, 0.58), "right": (0.5, 0), "on": (0, 0)}
_HATCH_STEP = 7
_THINNEST_BAR = 2
# A rim would wash out a crowd of smaller dots.
_LEAST_WITH_RIM = 5
_SYMBOL_ROOM, _LEGEND_GAP = 15, 10


class MarksItem(QGraphicsItem):
    """One item for all marks, since making a scene item for each would take longer than painting them."""

    def __init__(self) -> None:
        super().__init__()
        self._chart: Chart | None = None
        self._colours: dict[str, QColor] = {}
        self._font = QFont()

    def show_chart(self, chart: Chart, ink: QColor, paper: QColor, font: QFont) -> None:
        self.prepareGeometryChange()
        self._chart, self._colours, self._font = chart, {INK: ink, PAPER: paper}, font
        self.update()

    def boundingRect(self) -> QRectF:
        if self._chart is None:
            return QRectF()
        x, y = self._chart.x, self._chart.y
        return QRectF(x.low, y.low, x.high - x.low, y.high - y.low)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        if self._chart is None:
            return
        to_pixels = painter.worldTransform()
        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        self._paint_grid(painter, to_pixels, self._chart)
        for mark in self._chart.marks:
            match mark:
                case Bar():
                    self._paint_bar(painter, to_pixels, mark)
                case FilledArea():
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(self._colour(mark.colour, mark.opacity))
                    painter.drawPolygon(to_pixels.map(QPolygonF([QPointF(*p) for p in mark.outline])))
                case Line():
                    style = Qt.PenStyle.DashLine if mark.dashed else Qt.PenStyle.SolidLine
                    painter.setPen(QPen(self._colour(mark.colour), mark.width, style, Qt.PenCapStyle.FlatCap))
                    painter.drawLine(to_pixels.map(QLineF(*mark.start, *mark.end)))
                case Polyline():
                    painter.setPen(QPen(self._colour(mark.colour), mark.width))
                    painter.drawPolyline(to_pixels.map(QPolygonF([QPointF(*p) for p in mark.points])))
                case Legend():
                    self._paint_legend(painter, to_pixels.mapRect(self.boundingRect()), mark)
                case Dots():
                    self._paint_dots(painter, to_pixels, mark)
                case Labels():
                    self._paint_labels(painter, to_pixels, mark)

    def _colour(self, name: str, opacity: float = 1.0) -> QColor:
        colour = QColor(self._colours.get(name, name))
        colour.setAlphaF(opacity)
        return colour

    def _paint_grid(self, painter: QPainter, to_pixels: QTransform, chart: Chart) -> None:
        x, y = chart.x, chart.y
        lines = [QLineF(at, y.low, at, y.high) for at, _ in x.ticks if x.grid]
        lines += [QLineF(x.low, at, x.high, at) for at, _ in y.ticks if y.grid]
        painter.setPen(QPen(self._colour(INK, 0.1), 1))
        for line in lines:
            painter.drawLine(to_pixels.map(line))

    def _paint_bar(self, painter: QPainter, to_pixels: QTransform, bar: Bar) -> None:
        box = bar.box
        area = to_pixels.mapRect(QRectF(box.left, box.bottom, box.right - box.left, box.top - box.bottom))
        # One day among years must still show.
        area.setWidth(max(area.width(), _THINNEST_BAR if box.right > box.left else 0))
        painter.fillRect(area, self._colour(bar.colour, bar.opacity))
        if bar.hatched:
            # Qt's hatch brushes are drawn in device pixels, which are too fine to see at high resolution.
            painter.save()
            painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
            painter.setPen(QPen(self._colour(PAPER, 0.75), 1.5))
            for drop in range(0, round(area.height() + area.width()), _HATCH_STEP):
                y = area.top() + drop
                painter.drawLine(QLineF(area.left(), y, area.right(), y - area.width()))
            painter.restore()

    def _paint_dots(self, painter: QPainter, to_pixels: QTransform, dots: Dots) -> None:
        radius, colour = dots.size / 2, self._colour(dots.colour)
        painter.setBrush(QBrush(colour))
        painter.setPen(QPen(colour, radius / 3) if dots.symbol == "×" else QPen(self._colour(PAPER), radius / 5))
        if dots.size < _LEAST_WITH_RIM and dots.symbol != "×":
            painter.setPen(Qt.PenStyle.NoPen)
        corners = QPolygonF([QPointF(x, y) * radius for x, y in _CORNERS.get(dots.symbol, ())])
        for point in dots.points:
            middle = to_pixels.map(QPointF(*point))
            if dots.symbol == "×":
                for arm in (QPointF(radius, radius), QPointF(radius, -radius)):
                    painter.drawLine(middle - arm, middle + arm)
            elif dots.symbol == "●":
                painter.drawEllipse(middle, radius, radius)
            else:
                painter.drawPolygon(corners.translated(middle))

    def _paint_legend(self, painter: QPainter, frame: QRectF, legend: Legend) -> None:
        metrics, left = QFontMetricsF(self._font), frame.left() + 4
        for place, series in enumerate(legend.series):
            room = (frame.right() - left) / (len(legend.series) - place) - _SYMBOL_ROOM - _LEGEND_GAP
            name = metrics.elidedText(series.name, Qt.TextElideMode.ElideMiddle, room)
            plate = QRectF(left, frame.top(), _SYMBOL_ROOM + metrics.horizontalAdvance(name), metrics.height())
            painter.fillRect(plate.adjusted(0, 0, _LEGEND_GAP, 0), self._colour(PAPER))
            self._paint_dots(
                painter, QTransform(), Dots(((left + 6, plate.center().y()),), series.symbol, series.colour)
            )
            painter.setPen(self._colour(INK))
            painter.drawText(plate, Qt.AlignmentFlag.AlignRight | Qt.TextFlag.TextDontClip, name)
            left = plate.right() + _LEGEND_GAP

    def _paint_labels(self, painter: QPainter, to_pixels: QTransform, labels: Labels) -> None:
        metrics = QFontMetricsF(self._font)
        if labels.room is not None:
            room = labels.room * to_pixels.m11()
            if any(metrics.horizontalAdvance(text) > room for _, text in labels.texts):
                return
        frame = to_pixels.mapRect(self.boundingRect())
        across, down = _SHIFTS[labels.side]
        painter.setPen(self._colour(INK))
        taken: list[QRectF] = []
        for point, text in labels.texts:
            width, height = metrics.horizontalAdvance(text), metrics.height() * 0.85
            plate = QRectF(0, 0, width + (8 if labels.room is None else 0), height)
            plate.moveCenter(to_pixels.map(QPointF(*point)) + QPointF(across * plate.width(), down * height))
            plate.moveLeft(max(frame.left(), min(plate.left(), frame.right() - plate.width())))
            if labels.side == "on" and labels.room is None:
                while any(plate.intersects(other) for other in taken):
                    plate.translate(0, height + 2)
                taken.append(plate)
            if labels.plated:
                painter.fillRect(plate, self._colour(PAPER, 0.9))
            painter.drawText(plate, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
