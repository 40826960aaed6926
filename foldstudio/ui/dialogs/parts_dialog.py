"""Asks which part each of several files holds."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from foldstudio.base.errors import InputError
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.existing_folds.parts.names import check_names
from foldstudio.existing_folds.parts.read import titles_of
from foldstudio.ui.widgets.basics import STRETCH, button, column, named, paragraph, row


class PartsDialog(QDialog):
    def __init__(
        self, parent: QWidget, paths: Sequence[Path], names: Sequence[str], chosen: Callable[[list[str]], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Parts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._chosen, self._fault = chosen, paragraph()
        titles = titles_of(paths)
        self.boxes = [named(QComboBox(), f"Part of {title}") for title in titles]
        offered = dict.fromkeys((TRAIN, VALIDATE, TEST, *(f"fold {at + 1}" for at in range(len(paths))), *names))
        for place, box in enumerate(self.boxes):
            box.addItems(list(offered))
            box.setPlaceholderText("Choose a part")
            box.setCurrentIndex(box.findText(names[place]) if names else -1)
        column(
            paragraph("Which part does each file hold?", scale=1.14, bold=True),
            paragraph("The audit looks for IDs that are in more than one part.", role="muted"),
            *(row(paragraph(title), box) for title, box in zip(titles, self.boxes, strict=True)),
            self._fault,
            row(STRETCH, button("Cancel", self.reject), button("Audit", self._finish, "primary")),
            on=self,
            margins=(18, 16),
        )
        self.setMinimumWidth(460)

    def _finish(self) -> None:
        names = [box.currentText() for box in self.boxes]
        try:
            check_names(names, len(names))
        except InputError as error:
            self._fault.setText(error.message if all(names) else "Choose a part for every file.")
            return
        self.accept()
        self._chosen(names)
