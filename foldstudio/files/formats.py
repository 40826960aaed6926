"""Tells a file's format from its content, whatever its name."""

import zipfile
import zlib
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import quoted
from foldstudio.table.size_limits import check_size

CHOOSE_SHEET = Remedy("Choose the sheet", "sheet")
# What zipfile raises for a damaged archive.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, UnicodeDecodeError, NotImplementedError)
FORMAT_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), "csv"),
    **{f".{name}": name for name in ("xlsx", "xlsm", "xlsb", "xls", "ods", "parquet")},
}
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_NOT_TABLES = {
    (b"%pdf-",): "a PDF document",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"\xfd7zxz", b"(\xb5/\xfd", b"rar!\x1a"): "a compressed archive",
    (b"\x89png", b"\xff\xd8\xff"): "an image",
    (b"<!doctype html", b"<html", b"<table", b"<meta ", b"<style", b"mime-version:"): "a web page",
    (b"<?xml",): "an XML document",
    (b'{"', b'[{"', b"{\n", b"[\n", b"{\r", b"[\r"): "a JSON document",
}


def file_format(path: Path) -> str:
    """One of the formats of a Source. Refuses what is no table, and what is too large."""
    if path.is_dir():
        raise InputError(f"{quoted(str(path), 200)} is a folder. Choose a file in it.")
    size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{quoted(str(path), 200)} is not an ordinary file. Save the data to a file first.")
    if size == 0:
        raise InputError(f"{quoted(path.name)} is empty.")
    check_size(size, "on disk")
    with path.open("rb") as file:
        start = file.read(512)
    if start.startswith(b"PK\x03\x04"):
        return _zipped_format(path)
    if start.startswith(_OFFICE_CONTAINER):
        return "xls"
    if start.startswith(b"PAR1\x15") or (start.startswith(b"PAR1") and path.suffix.lower() == ".parquet"):
        return "parquet"
    for marks, what in _NOT_TABLES.items():
        if start.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith(marks):
            raise _not_a_table(path, what)
    if b"\0" in start and FORMAT_BY_SUFFIX.get(path.suffix.lower(), "csv") != "csv":
        raise damaged(path)
    return "csv"


def misnamed_findings(path: Path, found: str) -> list[Finding]:
    if FORMAT_BY_SUFFIX.get(path.suffix.lower(), found) == found:
        return []
    content = "delimited text" if found == "csv" else found.upper()
    message = f"The file's name ends in {path.suffix}, but it holds {content} and was read as that."
    return [Finding("misnamed-file", "info", message)]


def damaged(path: Path) -> InputError:
    return InputError(f"{quoted(path.name)} is damaged or was cut off. Copy, download or save it again.")


def protected(path: Path) -> InputError:
    return InputError(f"{quoted(path.name)} is protected by a password. Save a copy without one, and open that.")


def _not_a_table(path: Path, what: str) -> InputError:
    return InputError(f"{quoted(path.name)} is {what}, not a table. Save its data as XLSX or CSV, and open that.")


def _zipped_format(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
    except ZIP_FAULTS:
        raise damaged(path) from None
    check_size(sum(part.file_size for part in parts), "unpacked")
    if any(part.flag_bits & 1 for part in parts):
        raise protected(path)
    names = {part.filename.replace("\\", "/").lower() for part in parts}
    if "xl/workbook.bin" in names:
        return "xlsb"
    if any(name.startswith("xl/") for name in names):
        return "xlsm" if "xl/vbaproject.bin" in names or path.suffix.lower() == ".xlsm" else "xlsx"
    if "content.xml" in names:
        return "ods"
    if "encrypted-package" in names:
        raise protected(path)
    raise _not_a_table(path, "a Word document" if "word/document.xml" in names else "a ZIP archive")
