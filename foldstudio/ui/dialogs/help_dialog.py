"""The short help, which can stay open beside the window."""

from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from foldstudio.base.resources import resource_path
from foldstudio.ui.widgets.basics import column, named


class HelpDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle("Fold Studio help")
        self.page = named(QTextBrowser(), "Help")
        self.page.document().setDocumentMargin(24)
        self.page.setHtml(resource_path("help.html").read_text(encoding="utf-8"))
        column(self.page, on=self)
        self.resize(640, 620)

    @classmethod
    def of(cls, window: QWidget) -> "HelpDialog":
        return window.findChild(cls) or cls(window)
