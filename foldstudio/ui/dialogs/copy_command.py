"""Copies a command to the clipboard, first asking for the shell if that matters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from foldstudio.base.system.shells import ANY_SHELL, COMMAND_PROMPT, shell_lines


def copy_command(parent: QWidget, words: list[str], copied: Callable[[], object]) -> None:
    """Copy the command that these words make, and then call `copied`."""
    lines = shell_lines(words)

    def copy(shell: str) -> None:
        QGuiApplication.clipboard().setText(lines[shell])
        copied()

    if ANY_SHELL in lines:
        copy(ANY_SHELL)
        return
    question = (
        "A name in this command is written differently for each shell. Where will you paste it?"
        if COMMAND_PROMPT in lines
        else "A name in this command holds a line break or a tab, so it cannot be pasted into Command Prompt."
    )
    box = QMessageBox(QMessageBox.Icon.Question, "Copy as command", question, QMessageBox.StandardButton.Cancel, parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for shell in lines:
        box.addButton(f"Copy for {shell}", QMessageBox.ButtonRole.AcceptRole).clicked.connect(partial(copy, shell))
    box.open()
