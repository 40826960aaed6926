"""Keeps a shortcut from the text editors, which on Linux take Ctrl+E to mean the end of the line."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QTextEdit, QWidget


class KeyBeforeEditors(QObject):
    def __init__(self, key: str, within: QWidget) -> None:
        super().__init__(within)
        self._key = QKeySequence(key)
        for kind in (QLineEdit, QAbstractSpinBox, QTextEdit):
            for editor in within.findChildren(kind):
                editor.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_claim = event.type() == QEvent.Type.ShortcutOverride
        return is_claim and isinstance(event, QKeyEvent) and QKeySequence(event.keyCombination()) == self._key
