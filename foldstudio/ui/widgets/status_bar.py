"""The foot of the window: what is being done, with Cancel, once it has taken long enough to notice."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from foldstudio.ui.widgets.basics import button, label, named, row
from foldstudio.ui.worker import Lane, Worker

_TICK_MS = 100
_QUIET_TICKS = 3
_MESSAGE_MS = 8000
_STEPS = 100


class ProgressView(QWidget):
    """Shows itself while its lane has a job."""

    def __init__(self, lane: Lane, cancel: Callable[[], None] | None = None) -> None:
        super().__init__()
        self._lane, self._ticks = lane, 0
        self._activity, self._bar = label(role="muted"), named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedWidth(110)
        row(self._activity, self._bar, *([button("Cancel", cancel, "link")] if cancel else []), on=self)
        # The gap shows which job a Cancel belongs to when several are in view.
        self.setContentsMargins(0, 0, 20, 0)
        self.hide()
        timer = QTimer(self, interval=_TICK_MS)
        timer.timeout.connect(self._tick)
        timer.start()

    def _tick(self) -> None:
        self._ticks = self._ticks + 1 if self._lane.has_jobs else 0
        self.setVisible(self._ticks > _QUIET_TICKS)
        if self._ticks:
            progress = self._lane.progress
            self._activity.setText(progress.activity + "…")
            self._bar.setMaximum(0 if progress.done is None else _STEPS)
            self._bar.setValue(round(_STEPS * (progress.done or 0)))


class StatusBar(QStatusBar):
    def __init__(self, worker: Worker, cancel: Callable[[], None]) -> None:
        super().__init__(sizeGripEnabled=False)
        self.progress, self.identity = ProgressView(worker, cancel), label(role="muted", scale=0.92)
        self.addPermanentWidget(self.progress)
        self.addPermanentWidget(self.identity)
        self.setContentsMargins(8, 0, 10, 0)
        self.setFixedHeight(self.fontMetrics().height() + 12)
        # Several jobs at once must not push the window wider.
        self.setMinimumWidth(1)
        worker.lane_added.connect(self._add_lane)

    def show_fingerprint(self, fingerprint: str | None) -> None:
        self.identity.setText(f"Fingerprint (changes if the folds do): {fingerprint}" if fingerprint else "")

    def say(self, message: str) -> None:
        self.showMessage(message, _MESSAGE_MS)

    def _add_lane(self, lane: Lane) -> None:
        self.insertPermanentWidget(0, ProgressView(lane, lane.interrupt_all))
