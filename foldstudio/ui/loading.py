"""Loads the core and the charts once the window shows, without stalling it.

Whatever touches Qt is imported on the window's thread, in short steps. PySide sets a class up when it is first
named, and doing that on the worker can crash the window's thread.
"""

import gc
from collections.abc import Callable
from importlib import import_module

from PySide6 import QtCore, QtGui, QtWidgets

from foldstudio.ui.worker import Worker

_CORE = ("ui.models.work", "charts.data", "report.build", "export.export")


def load_in_steps(worker: Worker, then: Callable[[], None]) -> None:
    """Import the heavy modules in short steps, and call `then` before any later job's result arrives."""
    worker.start("load core", _import_core, lambda _: _set_up_qt_classes())
    worker.start("load charts", lambda: None, lambda _: _import_charts())
    worker.start("load panels", lambda: None, lambda _: _import_panels())
    worker.start("load workspace", lambda: None, lambda _: then())


def _import_core() -> None:
    for name in _CORE:
        import_module(f"foldstudio.{name}")


def _set_up_qt_classes() -> None:
    """pyqtgraph names them all as it loads, which in one step would be a stall."""
    for module in (QtCore, QtGui, QtWidgets):
        for name in dir(module):
            getattr(module, name)


def _import_charts() -> None:
    import_module("foldstudio.charts.drawing.view")


def _import_panels() -> None:
    import_module("foldstudio.ui.panels.workspace")
    # Modules live for good, and walking them would make each full collection a stall.
    gc.freeze()
