"""Writes files beside their targets and renames them, so that all of them appear or none does."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from foldstudio.base.errors import InputError

_DISK_FULL = "the disk is full. Free some space or choose another drive"
_CAUSES = {
    errno.ENOSPC: _DISK_FULL,
    errno.EDQUOT: _DISK_FULL,
    errno.EFBIG: "the file is larger than this drive allows. Choose another drive",
    errno.EROFS: "the drive is read-only. Choose another drive",
    errno.ENAMETOOLONG: "its name is too long. Choose a shorter one",
}
_WINDOWS_NAME_ERRORS = (123, 206)
_NO_WINDOWS_NAME = "its name is too long, or has a character that Windows forbids, such as ? or *. Choose another"
_LOCKED = "it is locked, perhaps by a program that has it open. Close it there or choose another name"
_FOLDER_CLOSED = "you have no permission to write in its folder. Choose another folder"


class Staging:
    """A staging area holds finished files under hidden names until `commit`. Leaving the block removes what is left."""

    def __init__(self) -> None:
        self._drafts: dict[Path, Path] = {}
        self._hidden: list[Path] = []
        self._new_folders: list[Path] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for path in self._hidden:
            with suppress(OSError):
                path.unlink()
        for folder in self._new_folders:
            with suppress(OSError):  # It stays if files were committed to it.
                folder.rmdir()

    def make_folder(self, folder: Path) -> None:
        """Creates a folder for files to come, if it is not there. It is removed again if none of them arrives."""
        with explaining_failure(folder):
            if not folder.is_dir():
                folder.mkdir()
                self._new_folders.append(folder)

    @contextmanager
    def open(self, target: Path) -> Iterator[BinaryIO]:
        with explaining_failure(target):
            # Through a symbolic link, so that the link stays one.
            real = target.resolve()
            draft = self._drafts[real] = self._hidden_beside(real, "part")
            with draft.open("xb") as stream:
                if real.exists():
                    with suppress(OSError):  # Some drives have no permissions to set.
                        shutil.copymode(real, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())

    def commit(self) -> None:
        """Gives every file its name. If one cannot take it, this puts back what was there before."""
        with ExitStack() as undo:
            for target, draft in self._drafts.items():
                with explaining_failure(target, denied=_LOCKED):
                    if target.exists():
                        undo.callback(self._put_back, self._set_aside(target), target)
                        draft.replace(target)
                    else:
                        draft.replace(target)
                        undo.callback(target.unlink, missing_ok=True)
            undo.pop_all()

    def _set_aside(self, target: Path) -> Path:
        earlier = self._hidden_beside(target, "old")
        # A second name leaves no moment at which a killed process would leave the target missing. But Windows
        # gives one even to a file that Excel holds open, and then refuses to delete it.
        if os.name != "nt":
            with suppress(OSError):
                os.link(target, earlier)
                return earlier
        target.rename(earlier)
        return earlier

    def _put_back(self, earlier: Path, target: Path) -> None:
        if not (target.exists() and target.samefile(earlier)):
            # Should this fail, the hidden file is the only copy, so it must outlive the clean-up.
            self._hidden.remove(earlier)
            with explaining_failure(target, denied=_LOCKED):
                earlier.replace(target)

    def _hidden_beside(self, target: Path, ending: str) -> Path:
        self._hidden.append(target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.{ending}"))
        return self._hidden[-1]


@contextmanager
def explaining_failure(target: Path, denied: str = _FOLDER_CLOSED) -> Iterator[None]:
    """Turns the system's refusal into a message that names the cause."""
    try:
        yield
    except OSError as error:
        if getattr(error, "winerror", None) in _WINDOWS_NAME_ERRORS:
            raise InputError(f"{target} could not be written: {_NO_WINDOWS_NAME}.") from error
        cause = denied if isinstance(error, PermissionError) else _CAUSES.get(error.errno or 0)
        raise InputError(f"{target} could not be written: {cause or error.strerror or error}.") from error
