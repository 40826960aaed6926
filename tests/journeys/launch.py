"""Runs the `foldstudio` command, prints the verdict once the window has drawn it, and closes the window."""

import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from foldstudio.cli.main import main
from foldstudio.ui.main_window import MainWindow


def close_when_drawn():
    for window in QApplication.topLevelWidgets():
        if isinstance(window, MainWindow) and window.workspace and window.isVisible() and not window.worker.busy:
            drawn = window.preview.overview.is_current and window.windowHandle().isExposed()
            print(f"{QApplication.platformName()}: {window.preview.headline.notice.heading if drawn else 'not drawn'}")
            window.close()


if __name__ == "__main__":
    application = QApplication([])
    timer = QTimer(interval=100, timeout=close_when_drawn)
    timer.start()
    sys.exit(main())
