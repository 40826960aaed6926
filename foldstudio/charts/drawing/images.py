"""Charts as images, for the report and the clipboard."""

import sys

import shiboken6
from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QColor, QImage, QImageWriter, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from foldstudio.charts.chart import Chart
from foldstudio.charts.drawing.plot import Plot
from foldstudio.report.markup import PAGE_WIDTH

REPORT_SIZE = QSize(PAGE_WIDTH, 210)
_SHARPNESS = 2


def start_qt() -> None:
    """Make sure that there is an application, without which Qt has no fonts. It needs no display."""
    if QApplication.instance() is None:
        # Windows and macOS always have a window system, and keep their fonts behind it.
        QApplication(["foldstudio", *([] if sys.platform in ("win32", "darwin") else ["-platform", "offscreen"])])


def render_chart(chart: Chart) -> QImage:
    """A chart's plot, dark on white whatever the desktop's colours. Call it on the GUI thread."""
    start_qt()
    plot = Plot()
    palette, font = plot.palette(), plot.font()
    palette.setColor(QPalette.ColorRole.Base, QColor("white"))
    palette.setColor(QPalette.ColorRole.Text, QColor("#1f2933"))
    font.setPixelSize(13)
    plot.setPalette(palette)
    plot.setFont(font)
    plot.resize(REPORT_SIZE + QSize(0, chart.extra_height))
    plot.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    plot.show()
    plot.show_chart(chart)
    image = sharp_image(plot)
    # At once, since a command has no event loop to do it later.
    shiboken6.delete(plot)
    return image


def sharp_image(widget: QWidget) -> QImage:
    """A widget as it looks, at a resolution fit for print."""
    image = QImage(widget.size() * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    image.fill(widget.palette().color(QPalette.ColorRole.Base))
    widget.render(image)
    return image


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())
