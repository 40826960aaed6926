"""What the window remembers between launches."""

from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSettings

_RECENT_FILES = 6


class Preferences:
    def __init__(self) -> None:
        self._store = QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "Fold Studio", "window")

    def keep(self, key: str, value: str | QByteArray | list[str]) -> None:
        self._store.setValue(key, value)

    def text(self, key: str, default: str = "") -> str:
        return str(self._store.value(key, default))

    def layout(self, key: str) -> QByteArray:
        return cast(QByteArray, self._store.value(key, QByteArray(), QByteArray))

    def folder(self, key: str) -> Path | None:
        """A remembered folder, if it is still there."""
        name = self.text(key)
        return Path(name) if name and Path(name).is_dir() else None

    def recent_files(self) -> list[Path]:
        return [Path(name) for name in cast(list[str], self._store.value("recent", [], list))]

    def add_recent_file(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent_files()])
        self.keep("recent", [str(one) for one in paths][:_RECENT_FILES])
