"""Retakes screenshot.png and scores.png, the window on the sample: python docs/take_screenshot.py"""

import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtWidgets import QApplication

from foldstudio.ui.main_window import MainWindow
from foldstudio.ui.theme import LIGHT
from foldstudio.ui.worker import favour_gui_thread

SIZE = (1366, 768)
SETTLING_MS = 300


def settle(window: MainWindow) -> None:
    loop = QEventLoop()
    timer = QTimer(interval=SETTLING_MS)
    timer.timeout.connect(lambda: window.worker.busy or loop.quit())
    timer.start()
    loop.exec()


def take_screenshots(folder: Path) -> None:
    window = MainWindow()
    window.theme.choose(LIGHT)
    window.showNormal()
    window.resize(*SIZE)
    window.load_workspace()
    window.commands.open_sample()
    settle(window)
    drawn = window.preview.overview.is_current and window.grab().save(str(folder / "screenshot.png"))
    window.session.change({"fit": ("linear", "trees"), "tariff": "Premium"})
    window.preview.show_tab(window.preview.scores)
    settle(window)
    study = window.session.study
    drawn = drawn and study is not None and study.fits is not None and window.grab().save(str(folder / "scores.png"))
    window.session.close()
    window.close()
    if not drawn:
        raise SystemExit("The pictures were not written.")


if __name__ == "__main__":
    application = QApplication([])
    favour_gui_thread(application)
    with tempfile.TemporaryDirectory() as preferences:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        take_screenshots(Path(__file__).parent)
