"""Declares the five workbook formats. All can be read, XLSX and XLSM can be copied, and XLSX can be written anew."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from foldstudio.files.file_format import CopyJob, CopyResult, Format, Signature
from foldstudio.files.other_content import other_content
from foldstudio.table.source import Source

if TYPE_CHECKING:
    from foldstudio.files.cell_grid import CellGrid
    from foldstudio.files.writing.new_table import NewTable
    from foldstudio.table.read_settings import ReadSettings

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"


def _workbook_kind(signature: Signature) -> str | None:
    """Returns the name of the workbook format that a file has, or None if it is not a workbook."""
    if (names := signature.members) is None:
        return "xls" if signature.first_bytes.startswith(_OFFICE_CONTAINER) and not other_content(signature) else None
    if "xl/workbook.bin" in names:
        return "xlsb"
    if any(name.startswith("xl/") for name in names):
        return "xlsm" if "xl/vbaproject.bin" in names or signature.suffix == ".xlsm" else "xlsx"
    return "ods" if "content.xml" in names else None


def _read(name: str, path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    from foldstudio.files.workbook.read import read_workbook

    return read_workbook(path, name, settings.sheet)


def _write_new(stream: BinaryIO, _suffix: str, table: NewTable, _exact_text: bool) -> int:
    from foldstudio.files.workbook.xlsx.write_new import write_workbook

    write_workbook(stream, table)
    return 0


def _check_fits(rows: int, columns: int) -> None:
    from foldstudio.files.workbook.xlsx.write_new import check_sheet_size

    check_sheet_size(rows, columns)


def _add_columns(stream: BinaryIO, job: CopyJob) -> CopyResult:
    from foldstudio.files.workbook.xlsx.add_columns import add_workbook_columns

    return add_workbook_columns(stream, job)


def _read_only(name: str) -> Format:
    return Format(
        name=name,
        title="OpenDocument" if name == "ods" else "Excel",
        suffixes=(f".{name}",),
        recognises=lambda signature: _workbook_kind(signature) == name,
        cell_types="per cell",
        own_settings=frozenset(("sheet",)),
        read_grid=partial(_read, name),
    )


XLSX = replace(
    _read_only("xlsx"),
    write_new=_write_new,
    offered_suffixes=(".xlsx",),
    check_fits=_check_fits,
    add_columns=_add_columns,
)
XLSM = replace(_read_only("xlsm"), add_columns=_add_columns)
XLSB, XLS, ODS = map(_read_only, ("xlsb", "xls", "ods"))
