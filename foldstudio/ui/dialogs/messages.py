"""These small dialogs ask about unsaved work, and show a refusal, an unexpected error, About and Help."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt, qVersion
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

from foldstudio.base.resources import resource_path
from foldstudio.base.version import __version__
from foldstudio.ui.theme import application_icon
from foldstudio.ui.widgets.basics import column, named

_BUTTON = QMessageBox.StandardButton


def ask_about_unsaved(
    parent: QWidget, folds_are_kept: bool, save: Callable[[], None] | None, discard: Callable[[], object]
) -> None:
    state = (
        "These folds are already in a file, but your latest changes are not."
        if folds_are_kept
        else "These folds have not been exported or saved."
    )
    box = _box(parent, f"{state}\n\nA project keeps the settings and the folds.")
    box.setStandardButtons(_BUTTON.Discard | _BUTTON.Cancel | (_BUTTON.Save if save else _BUTTON.NoButton))
    box.button(_BUTTON.Discard).setText("Don't save")
    if save:
        box.button(_BUTTON.Save).setText("Save project…")
    box.setDefaultButton(_BUTTON.Save if save else _BUTTON.Cancel)

    def answered() -> None:
        answer = box.standardButton(box.clickedButton())
        if answer == _BUTTON.Discard:
            discard()
        elif answer == _BUTTON.Save and save:
            save()

    box.finished.connect(answered)
    box.open()


def ask_about_test_score(parent: QWidget, then: Callable[[], object]) -> None:
    """Call `then` if the user agrees to open the test score. Enter and Escape both cancel."""
    box = _box(
        parent,
        "The test part gives one fair, final score. Open it only once the model is chosen.\n\n"
        "The project and the report will record that it was opened.",
    )
    box.addButton("Open the test score", QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: then())
    box.setDefaultButton(box.addButton(_BUTTON.Cancel))
    box.open()


def tell(parent: QWidget, message: str) -> None:
    _box(parent, message).open()


def show_about(parent: QWidget) -> None:
    box = _box(
        parent,
        f"Fold Studio {__version__}\n\nCross-validation folds that keep each policyholder, patient or clinic whole. "
        f"It works offline and sends nothing anywhere.\n\nBuilt with Qt {qVersion()}, under the GNU LGPL version 3.",
    )
    box.setIconPixmap(application_icon().pixmap(QSize(64, 64), parent.devicePixelRatioF()))
    box.open()


def _box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Fold Studio", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell_of_fault(parent: QWidget, details: str, log: Path | None) -> QMessageBox:
    advice = "You can carry on working. If you report this, include the details"
    advice += f", which are also in {log}." if log else "."
    box = _box(parent, f"Fold Studio ran into an error of its own.\n\n{advice}")
    box.setDetailedText(details)
    box.setStandardButtons(_BUTTON.Close)
    box.open()
    return box


class HelpDialog(QDialog):
    """This shows the short help, and can stay open beside the window."""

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
