"""Remembers earlier settings, for Undo and Redo."""

from foldstudio.settings.settings import Settings


class History:
    """Each method takes the settings that are being left."""

    def __init__(self) -> None:
        self._earlier: list[Settings] = []
        self._undone: list[Settings] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def record(self, present: Settings) -> None:
        self._earlier.append(present)
        self._undone.clear()

    def undo(self, present: Settings) -> Settings:
        self._undone.append(present)
        return self._earlier.pop()

    def redo(self, present: Settings) -> Settings:
        self._earlier.append(present)
        return self._undone.pop()
