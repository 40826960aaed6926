"""Copies tables to the clipboard."""

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from foldstudio.ui.models.grids.pasting import Pasted


def copy_table(pasted: Pasted) -> None:
    data = QMimeData()
    data.setText(pasted.text)
    data.setHtml(pasted.html)
    QGuiApplication.clipboard().setMimeData(data)
