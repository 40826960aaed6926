"""Copies the source file with the fold labels added, after checking that it has not changed since it was read."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.words import quoted
from foldstudio.files.file_format import CopyJob, CopyResult
from foldstudio.files.formats import FORMAT_BY_NAME
from foldstudio.files.packed import unpack
from foldstudio.files.read import explained_faults
from foldstudio.files.text.format import DELIMITERS, TEXT
from foldstudio.files.writing.new_table import LabelColumn
from foldstudio.table.source import Source
from foldstudio.table.table import Table


class SourceChanged(InputError):
    """This error says that the data file has changed since it was read, so that reading it again would help."""


def is_own_format(source: Source, suffix: str) -> bool:
    """Returns whether a file with this suffix is written as a copy of the source, and not as a new file.

    A CSV file with semicolons is copied as .csv, but tab-separated text that is asked for as .csv is written anew.
    """
    format = FORMAT_BY_NAME[source.format]
    if suffix not in format.copy_suffixes:
        return False
    own = source.unpacked_name.suffix.lower()
    return format is not TEXT or suffix in (".txt", own) or DELIMITERS[suffix] == source.delimiter


def copy_suffix(source: Source) -> str | None:
    """Returns the suffix under which the source is copied with its labels, or None if its format cannot be copied."""
    suffixes, own = FORMAT_BY_NAME[source.format].copy_suffixes, source.unpacked_name.suffix.lower()
    return own if own in suffixes else next(iter(suffixes), None)


def write_labelled_copy(
    stream: BinaryIO, table: Table, source: Source, labels: Sequence[LabelColumn], exact_text: bool, suffix: str = ""
) -> CopyResult:
    """Writes a copy of the source file with the labels added. Check first that `is_own_format` allows it."""
    add_columns = FORMAT_BY_NAME[source.format].add_columns
    assert add_columns is not None
    with open_unchanged(source) as file, _unpacked(file, source) as original:
        return add_columns(stream, CopyJob(original, source, table, labels, exact_text, suffix))


@contextmanager
def _unpacked(file: BinaryIO, source: Source) -> Iterator[BinaryIO]:
    if source.packing is None:
        yield file
        return
    format, member = FORMAT_BY_NAME[source.packing.format], source.packing.member
    with TemporaryDirectory() as folder, unpack(format, file, source.path, member, Path(folder)).open("rb") as unpacked:
        yield unpacked


@contextmanager
def open_unchanged(source: Source) -> Iterator[BufferedReader]:
    """Opens the source file, and raises InputError if it has changed, since labels are placed by row number."""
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
