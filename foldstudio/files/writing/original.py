"""The source file, opened again to be copied."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.files.read import explained_faults
from foldstudio.table.source import Source


class SourceChanged(InputError):
    """The data file is still there but is no longer what was read, so reading it again would help."""


@contextmanager
def open_unchanged(source: Source) -> Iterator[BufferedReader]:
    """Labels are placed by row number, so in a file that has changed they could land on the wrong rows."""
    report_progress("Checking that the source is unchanged")
    if not source.path.is_file():
        raise InputError(_refusal(source, "been moved or deleted"))
    with explained_faults(source.path):
        original = source.path.open("rb")
    with original:
        before = _state(original)
        if hashlib.file_digest(original, "sha256").hexdigest() != source.sha256:
            raise SourceChanged(_refusal(source, "changed"))
        original.seek(0)
        yield original
        if _state(original) != before:
            raise SourceChanged(_refusal(source, "changed"))


def is_unchanged(source: Source) -> bool:
    try:
        with open_unchanged(source):
            return True
    except InputError:
        return False


def _state(file: BufferedReader) -> tuple[int, int]:
    status = os.fstat(file.fileno())
    return status.st_size, status.st_mtime_ns


def _refusal(source: Source, what: str) -> str:
    return f"{quoted(source.path.name)} has {what} since it was read, so its copy cannot be labelled. Open it again."
