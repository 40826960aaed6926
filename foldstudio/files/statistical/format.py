"""Declares the formats of SPSS, Stata and SAS."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from foldstudio.files.file_format import CopyJob, CopyResult, Format

if TYPE_CHECKING:
    from foldstudio.files.writing.new_table import NewTable
    from foldstudio.table.read_settings import ReadSettings
    from foldstudio.table.table import Table


def _read(name: str, path: Path, settings: ReadSettings) -> Table:
    from foldstudio.files.statistical.read import read_data_file

    return read_data_file(name, path, settings)


def _write_new(stream: BinaryIO, suffix: str, table: NewTable, _exact_text: bool) -> int:
    from foldstudio.files.statistical.write import new_file

    stream.write(new_file(suffix, table))
    return 0


def _add_columns(stream: BinaryIO, job: CopyJob) -> CopyResult:
    from foldstudio.files.statistical.write import labelled_copy

    content, renamed = labelled_copy(job)
    stream.write(content)
    return CopyResult(renamed=tuple(renamed.items()))


def _declared(name: str, program: str, start: bytes, *other_suffixes: str) -> Format:
    return Format(
        name=name,
        title=program,
        suffixes=(f".{name}", *other_suffixes),
        recognises=lambda signature: re.match(start, signature.first_bytes, re.DOTALL) is not None,
        cell_types="per column",
        has_value_labels=name in ("sav", "dta"),
        own_settings=frozenset(("encoding",)),
        read_table=partial(_read, name),
        write_new=_write_new,
        offered_suffixes=(f".{name}",),
        add_columns=_add_columns,
    )


SAV = _declared("sav", "SPSS", rb"\$FL[23].{60}[\0\2\3]\0\0", ".zsav")
# Before Stata 13, a file began with its release number, its byte order and the number 1.
DTA = _declared("dta", "Stata", rb"<stata_dta>|[\x68-\x73][\1\2]\x01\0")
XPT = _declared("xpt", "SAS", rb"HEADER RECORD\*{7}LIB(RARY|V8)")
# SAS cannot open the .sas7bdat files that other programs write, so the copy is a transport file.
SAS7BDAT = replace(
    _declared("sas7bdat", "SAS", rb"\x00{12}\xc2\xea\x81\x60"), write_new=None, offered_suffixes=(), copied_as=(".xpt",)
)
