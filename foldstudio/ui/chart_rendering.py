"""Lets a report that is being built on the worker have its charts drawn where widgets may live."""

from collections.abc import Callable

from PySide6.QtGui import QImage

from foldstudio.charts.chart import Chart
from foldstudio.charts.drawing.images import render_chart
from foldstudio.ui.worker import Worker


def renderer(worker: Worker) -> Callable[[Chart], QImage]:
    return lambda chart: worker.on_gui_thread(lambda: render_chart(chart))
