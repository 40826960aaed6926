"""Declares delimited text, such as CSV and TSV, as a format."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from foldstudio.files.file_format import CopyJob, CopyResult, Format, Signature
from foldstudio.table.source import Source

if TYPE_CHECKING:
    from foldstudio.files.cell_grid import CellGrid
    from foldstudio.files.writing.new_table import NewTable
    from foldstudio.table.read_settings import ReadSettings

DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_NOT_TABLES = {
    (b"%pdf-",): "a PDF document",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"\xfd7zxz", b"(\xb5/\xfd", b"rar!\x1a"): "a compressed archive",
    (b"\x89png", b"\xff\xd8\xff"): "an image",
    (b"<!doctype html", b"<html", b"<table", b"<meta ", b"<style", b"mime-version:"): "a web page",
    (b"<?xml",): "an XML document",
    (b'{"', b'[{"', b"{\n", b"[\n", b"{\r", b"[\r"): "a JSON document",
}


def other_content(signature: Signature) -> str | None:
    """Returns what a file is, such as "a PDF document", if its first bytes show that it is not delimited text."""
    if signature.members is not None:
        return "a Word document" if "word/document.xml" in signature.members else "a ZIP archive"
    start = signature.first_bytes.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    return next((what for marks, what in _NOT_TABLES.items() if start.startswith(marks)), None)


def _read(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    from foldstudio.files.text.read import read_delimited

    return read_delimited(path, settings)


def _read_start(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    from foldstudio.files.text.read import read_delimited_start

    return read_delimited_start(path, settings)


def _write_new(stream: BinaryIO, suffix: str, table: NewTable, exact_text: bool) -> int:
    from foldstudio.files.text.write_new import write_text

    return write_text(stream, table, DELIMITERS[suffix], exact_text)


def _add_columns(stream: BinaryIO, job: CopyJob) -> CopyResult:
    from foldstudio.files.text.add_columns import add_text_columns

    return add_text_columns(stream, job)


TEXT = Format(
    name="csv",
    suffixes=tuple(DELIMITERS),
    recognises=lambda signature: other_content(signature) is None,
    cell_types="text",
    own_settings=frozenset(("delimiter", "quoting", "encoding")),
    read_grid=_read,
    read_grid_start=_read_start,
    write_new=_write_new,
    offered_suffixes=(".csv", ".tsv"),
    add_columns=_add_columns,
)
