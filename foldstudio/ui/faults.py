"""An unexpected error goes to a log and a dialog, and the window lives on."""

import platform
import traceback
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QWidget

from foldstudio.base.version import __version__
from foldstudio.ui.dialogs.messages import tell_of_fault

_LARGEST_LOG = 1_000_000


def default_log() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)) / "errors.log"


class FaultReporter(QObject):
    """This logs an unexpected error and shows it in a dialog. Install its `report` as `sys.excepthook`."""

    _reported = Signal(str)

    def __init__(self, window: QWidget, log: Path) -> None:
        super().__init__(window)
        self._window, self._log = window, log
        self._last, self._is_telling = "", False
        # The error may have come in the middle of a repaint, which is no time to open a dialog.
        self._reported.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        self._reported.emit("".join(traceback.format_exception(kind, error, trace)))

    def _show(self, trace: str) -> None:
        if self._is_telling and trace == self._last:
            return
        self._last = trace
        entry = f"{datetime.now():%Y-%m-%d %H:%M:%S}, Fold Studio {__version__}, {platform.platform()}\n{trace}\n"
        logged = self._append(entry)
        # Further errors only go to the log, lest their boxes pile up.
        if not self._is_telling:
            self._is_telling = True
            tell_of_fault(self._window, entry, self._log if logged else None).finished.connect(self._told)

    def _told(self) -> None:
        self._is_telling = False

    def _append(self, entry: str) -> bool:
        try:
            self._log.parent.mkdir(parents=True, exist_ok=True)
            full = self._log.exists() and self._log.stat().st_size > _LARGEST_LOG
            with self._log.open("w" if full else "a", encoding="utf-8", errors="backslashreplace") as log:
                log.write(entry)
        except OSError:
            return False
        return True
