"""Opens the window."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from foldstudio.base.version import __version__
from foldstudio.settings.settings import Settings
from foldstudio.ui.faults import FaultReporter, default_log
from foldstudio.ui.main_window import MainWindow
from foldstudio.ui.worker import favour_gui_thread


class Application(QApplication):
    def event(self, event: QEvent) -> bool:
        """On macOS a file that is double-clicked comes as an event, not as an argument."""
        if isinstance(event, QFileOpenEvent) and event.file():
            for window in self.topLevelWidgets():
                if isinstance(window, MainWindow):
                    window.commands.open(Path(event.file()))
        return super().event(event)


def run(paths: list[Path], settings: Settings) -> int:
    application = QApplication.instance() or Application(sys.argv[:1])
    application.setApplicationName("Fold Studio")
    application.setApplicationVersion(__version__)
    QApplication.setDesktopFileName("foldstudio")
    favour_gui_thread(application)
    window = MainWindow()
    sys.excepthook = FaultReporter(window, default_log()).report
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _: application.exit(128 + number))
    window.show()
    application.processEvents()
    window.load_workspace()
    if paths:
        window.commands.open_files(paths, settings)
    try:
        return application.exec()
    finally:
        window.worker.close()
