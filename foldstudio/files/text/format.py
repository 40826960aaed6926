"""Declares delimited text, such as CSV and TSV, as a format."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from foldstudio.files.file_format import CopyJob, CopyResult, Format
from foldstudio.files.other_content import other_content
from foldstudio.table.source import Source

if TYPE_CHECKING:
    from foldstudio.files.cell_grid import CellGrid
    from foldstudio.files.writing.new_table import NewTable
    from foldstudio.table.read_settings import ReadSettings

DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}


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
    title="CSV",
    suffixes=tuple(DELIMITERS),
    recognises=lambda signature: signature.members is None and other_content(signature) is None,
    cell_types="text",
    own_settings=frozenset(("delimiter", "quoting", "encoding")),
    read_grid=_read,
    read_grid_start=_read_start,
    write_new=_write_new,
    offered_suffixes=(".csv", ".tsv"),
    add_columns=_add_columns,
)
