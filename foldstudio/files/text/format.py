"""Declares delimited text, such as CSV and TSV, as a format."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from foldstudio.files.file_format import CopyJob, CopyResult, Format, Signature
from foldstudio.files.other_content import other_content
from foldstudio.files.text.ruler import find_ruler
from foldstudio.table.source import Source

if TYPE_CHECKING:
    from foldstudio.files.cell_grid import CellGrid
    from foldstudio.files.writing.new_table import NewTable
    from foldstudio.table.read_settings import ReadSettings

DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


def opening_text(signature: Signature) -> str:
    """Returns a file's start as text that is good enough to look for marks in."""
    start = signature.first_bytes
    return start.decode("utf-16" if start.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", errors="replace")


def _read(path: Path, settings: ReadSettings, is_whole: bool = True) -> tuple[CellGrid, Source]:
    from foldstudio.files.text.read import read_delimited

    return read_delimited(path, settings, is_whole)


def _read_report(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    from foldstudio.files.text.report import read_report

    return _read(path, settings) if settings.delimiter else read_report(path, settings)


def _write_new(stream: BinaryIO, suffix: str, table: NewTable, exact_text: bool) -> int:
    from foldstudio.files.text.write_new import write_text

    return write_text(stream, table, DELIMITERS[suffix], exact_text)


def _add_columns(stream: BinaryIO, job: CopyJob) -> CopyResult:
    from foldstudio.files.text.add_columns import add_text_columns

    return add_text_columns(stream, job)


TEXT = Format(
    name="csv",
    title="CSV",
    suffixes=tuple(DELIMITERS),
    recognises=lambda signature: signature.members is None and other_content(signature) is None,
    cell_types="text",
    own_settings=frozenset(("delimiter", "quoting", "encoding")),
    read_grid=_read,
    read_grid_start=partial(_read, is_whole=False),
    write_new=_write_new,
    offered_suffixes=(".csv", ".tsv"),
    add_columns=_add_columns,
)
# A separator that is given makes it delimited text after all.
REPORT = Format(
    name="report",
    title="CSV",
    suffixes=(".rpt",),
    recognises=lambda signature: TEXT.recognises(signature) and find_ruler(opening_text(signature)) is not None,
    own_settings=TEXT.own_settings,
    read_grid=_read_report,
)
