"""Asks which columns are known when the prediction is made. It lists the strongest first, since leaks are strong."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from foldstudio.base.words import quoted, upper_first
from foldstudio.ui.models.columns.candidates import Candidates
from foldstudio.ui.widgets.basics import STRETCH, button, column, named, paragraph, row, tip
from foldstudio.ui.widgets.cell_painters import VALUE, ShareBar

_QUESTION = "Which of these are known when you predict?"


class PredictorsDialog(QDialog):
    """`chosen` gives the changes of settings that the ticks stand for."""

    chosen = Signal(object)

    def __init__(self, parent: QWidget, candidates: Candidates, ticking: str | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Predictors")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._candidates = candidates
        self.list = named(QTreeWidget(), "Predictors")
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderLabels(["Column", "Error it removes by itself", "Reason to leave it out"])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.list.setItemDelegateForColumn(1, ShareBar(self.list))
        ticked = {*candidates.ticked, ticking}
        self.items = {name: self._item(name, name in ticked) for name in candidates.strengths}
        self._fit = button("Fit with these", self._confirm, "primary")
        self._fit.setDefault(True)
        advice = (
            f"Untick any column that is filled in, or changed, once {quoted(candidates.outcome)} is known. "
            "It would flatter the scores, and no search can tell."
        )
        buttons = row(STRETCH, button("Cancel", self.reject), self._fit)
        heading = paragraph(_QUESTION, scale=1.14, bold=True)
        column(heading, paragraph(advice, "muted"), self.list, buttons, on=self, spacing=10, margins=(18, 16))
        self.list.itemChanged.connect(self._allow_fit)
        self._allow_fit()
        self.resize(700, 520)

    def _item(self, name: str, is_ticked: bool) -> QTreeWidgetItem:
        strength, reason = self._candidates.strengths[name], self._candidates.reasons.get(name, "")
        item = QTreeWidgetItem(self.list, [" ".join(name.split()), f"{strength:.1%}", reason and upper_first(reason)])
        item.setSizeHint(0, QSize(0, self.fontMetrics().height() + 11))
        item.setToolTip(0, tip(name))
        item.setData(1, VALUE, strength)
        item.setCheckState(0, Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)
        return item

    def _allow_fit(self) -> None:
        self._fit.setEnabled(bool(self._ticked()))

    def _ticked(self) -> list[str]:
        return [name for name, item in self.items.items() if item.checkState(0) == Qt.CheckState.Checked]

    def _confirm(self) -> None:
        self.accept()
        self.chosen.emit(self._candidates.confirming(self._ticked()))
