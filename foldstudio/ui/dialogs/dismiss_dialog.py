"""This dialog asks for the reason why a suspected leak is harmless."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from foldstudio.ui.models.offers import Dismiss
from foldstudio.ui.widgets.basics import STRETCH, button, column, named, paragraph, row

_WIDTH = 560


class DismissDialog(QDialog):
    def __init__(self, parent: QWidget, offer: Dismiss) -> None:
        super().__init__(parent)
        self.setWindowTitle("Dismiss a suspicion")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.reason = named(QLineEdit(offer.suggested_reason), "Reason")
        confirm = button("Dismiss", self.accept, "primary")
        confirm.setDefault(True)
        confirm.setEnabled(bool(offer.suggested_reason))
        self.reason.textChanged.connect(lambda text: confirm.setEnabled(bool(text.strip())))
        column(
            paragraph("Why is this not a leak?", scale=1.14, bold=True),
            paragraph(offer.finding.message),
            self.reason,
            paragraph(
                "The project keeps your reason and the report prints it, so name no ID. No fold changes.", "muted"
            ),
            STRETCH,
            row(STRETCH, button("Cancel", self.reject), confirm),
            on=self,
            margins=(18, 16),
        )
        self.resize(_WIDTH, self.heightForWidth(_WIDTH))
