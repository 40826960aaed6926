"""Draws the icon in the formats that each system asks for."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

_SIZES = {"icon.png": 256, "icon.ico": 256, "icon.icns": 512}


def write_icons(drawing: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, size in _SIZES.items():
        reader = QImageReader(str(drawing))
        reader.setScaledSize(QSize(size, size))
        if not reader.read().save(str(folder / name)):
            raise SystemExit(f"Qt could not make {name} from {drawing}.")
