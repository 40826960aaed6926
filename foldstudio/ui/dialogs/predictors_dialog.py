"""Lists the columns that the reference models learn from, with the reason for each one that is left out."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from foldstudio.study.settings.settings import Settings
from foldstudio.ui.widgets.basics import STRETCH, button, column, named, paragraph, row

_ADVICE = "Tick only columns that will be known when the prediction is made."


class PredictorsDialog(QDialog):
    """`chosen` gives the changes of settings that the ticks stand for."""

    chosen = Signal(object)

    def __init__(self, parent: QWidget, settings: Settings, names: Sequence[str], reasons: Mapping[str, str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Predictors")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._settings, self._reasons = settings, reasons
        self.list = named(QTreeWidget(), "Predictors")
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderLabels(["Column", "Why it is left out"])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.items = {name: QTreeWidgetItem(self.list, [name, reasons.get(name, "")]) for name in names}
        for name, item in self.items.items():
            item.setCheckState(0, Qt.CheckState.Unchecked if name in reasons else Qt.CheckState.Checked)
            item.setDisabled(name == settings.outcome)
        self._fit = button("Fit with these", lambda: self._choose(self._changes()), "primary")
        self._fit.setDefault(True)
        defaults = button("Fit with the defaults", lambda: self._choose({"predictor": None, "exclude": None}))
        defaults.setEnabled(bool(settings.predictor or settings.exclude))
        buttons = row(defaults, STRETCH, button("Cancel", self.reject), self._fit)
        column(paragraph(_ADVICE), self.list, buttons, on=self, spacing=12, margins=(18, 16))
        self.list.itemChanged.connect(lambda: self._fit.setEnabled(bool(self._ticked())))
        self.resize(560, 520)

    def _ticked(self) -> list[str]:
        return [name for name, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]

    def _changes(self) -> dict[str, object]:
        """Exclude the unticked columns where that says it all, since it makes the shorter command."""
        ticked = dict.fromkeys(self._ticked())
        if self._settings.predictor or ticked.keys() & self._reasons.keys():
            excluded = tuple(name for name in self._settings.exclude if name not in ticked)
            return {"predictor": tuple(ticked), "exclude": excluded}
        unticked = (name for name in self.items if name not in ticked and name not in self._reasons)
        return {"exclude": (*self._settings.exclude, *unticked)}

    def _choose(self, changes: Mapping[str, object]) -> None:
        self.accept()
        self.chosen.emit(changes)
