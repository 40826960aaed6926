"""The system's file dialogs. They answer through a callback, so the event loop is never nested."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from foldstudio.export.request import PROJECT_SUFFIX
from foldstudio.files.formats import FORMAT_BY_SUFFIX
from foldstudio.ui.preferences import Preferences

_TABLE_PATTERNS = " ".join(f"*{suffix}" for suffix in FORMAT_BY_SUFFIX)
TABLES = f"Tables ({_TABLE_PATTERNS});;All files (*)"
TABLES_AND_PROJECTS = f"Tables and projects ({_TABLE_PATTERNS} *{PROJECT_SUFFIX});;All files (*)"
Chosen = Callable[[Path], object]


def choose_file(parent: QWidget, title: str, filters: str, chosen: Chosen) -> None:
    dialog = _dialog(parent, title, Preferences().folder("open_folder") or Path.home(), filters, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_files(parent: QWidget, title: str, filters: str, chosen: Callable[[list[Path]], object]) -> None:
    def take_all(_: Path) -> None:
        chosen([Path(name) for name in dialog.selectedFiles()])

    dialog = _dialog(parent, title, Preferences().folder("open_folder") or Path.home(), filters, take_all)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def choose_folder(parent: QWidget, start: Path, chosen: Chosen) -> None:
    dialog = _dialog(parent, "Choose a folder", start, "", chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_project_name(parent: QWidget, start: Path, chosen: Chosen) -> None:
    """The dialog asks before it gives the name of a file that exists."""
    dialog = _dialog(parent, "Save project", start.parent, f"Projects (*{PROJECT_SUFFIX})", chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(PROJECT_SUFFIX)
    dialog.selectFile(start.name)
    dialog.open()


def _dialog(parent: QWidget, title: str, folder: Path, filters: str, chosen: Chosen) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, str(folder), filters)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    return dialog
