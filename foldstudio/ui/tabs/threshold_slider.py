"""The slider of the Scores tab, which moves the last of the thresholds."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QSlider, QWidget

from foldstudio.base.words import figure
from foldstudio.ui.models.session import Session
from foldstudio.ui.widgets.basics import button, label, named, row

_STEPS = 100
# The setting follows once the slider rests, so that a drag is one step to undo.
_REST_MS = 400


class ThresholdSlider(QWidget):
    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._end = session, 1.0
        self.thresholds: tuple[float, ...] = ()
        self._kept: tuple[float, ...] = ()
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Threshold")
        self.slider.setRange(0, _STEPS - 1)
        self._reading, self._rest = label(bold=True), QTimer(self, singleShot=True, interval=_REST_MS)
        self._reading.setMinimumWidth(self.fontMetrics().horizontalAdvance("not chosen") + 12)
        self._keep = button("Keep it and add another", self._add, "link")
        row(label("Flag a risk from"), self._reading, self.slider, self._keep, on=self, margins=(12, 8))
        self.slider.valueChanged.connect(self._move)
        self.slider.sliderReleased.connect(self._rest.start)
        self._rest.timeout.connect(self._commit)

    def follow(self, end: float) -> None:
        """Show the session's thresholds on a scale up to `end`, unless the user is moving one."""
        given = self._session.settings.threshold
        if self.slider.isSliderDown() or self._rest.isActive():
            return
        if given != self.thresholds:
            self.thresholds, self._kept = given, given[:-1]
        self._end = 1.0 if max(given, default=0) >= end else end
        self._show()

    def _show(self) -> None:
        moving = self.thresholds[len(self._kept) :]
        self._reading.setText(f"{figure(100 * moving[0], 6)}%" if moving else "not chosen")
        self._keep.setEnabled(bool(moving))
        self.slider.blockSignals(True)
        self.slider.setValue(round(_STEPS * sum(moving) / self._end))
        self.slider.blockSignals(False)

    def _move(self, step: int) -> None:
        self.thresholds = (*self._kept, round(self._end * step / _STEPS, 12)) if step else self._kept
        self._show()
        self._rest.start()
        self.moved.emit()

    def _add(self) -> None:
        self._kept = self.thresholds = tuple(dict.fromkeys(self.thresholds))
        self._show()

    def _commit(self) -> None:
        if not self.slider.isSliderDown():
            self._session.change({"threshold": self.thresholds})
