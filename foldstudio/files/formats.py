"""Lists the file formats, and recognises a file's format from its content, whatever its name.

To add a format, declare a `Format` in a file of its own, as parquet.py does, and put it in FORMATS. The readers, the
file dialogs and the export suffixes all follow from that list.
"""

import zipfile
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.words import listing, quoted
from foldstudio.files.file_format import ROW_SETTINGS, ZIP_FAULTS, Format, Signature, damaged, protected
from foldstudio.files.markup.format import HTML, SPREADSHEET_ML
from foldstudio.files.other_content import other_content
from foldstudio.files.packed import BZ2, GZ, XZ, ZIP
from foldstudio.files.parquet import PARQUET
from foldstudio.files.statistical.format import DTA, SAS7BDAT, SAV, XPT
from foldstudio.files.text.format import REPORT, TEXT
from foldstudio.files.workbook.format import ODS, XLS, XLSB, XLSM, XLSX
from foldstudio.table.size_limits import check_size

# Where several recognise a file, the last one reads it. Text has no mark of its own, and a workbook is a ZIP too.
FORMATS = (
    *(TEXT, REPORT, ZIP, GZ, BZ2, XZ, XLSX, XLSM, XLSB, XLS, ODS),
    *(PARQUET, SAV, DTA, XPT, SAS7BDAT, HTML, SPREADSHEET_ML),
)

FORMAT_BY_NAME = {format.name: format for format in FORMATS}
FORMAT_BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}
# The read settings that only a file has a use for.
FILE_SETTINGS = ROW_SETTINGS.union(*(format.own_settings for format in FORMATS))
# What the export dialog offers, with the two most used first, and all that a new file or a labelled copy may end in.
OFFERED_SUFFIXES = tuple(
    dict.fromkeys([".csv", ".xlsx", *(one for format in FORMATS for one in format.offered_suffixes)])
)
NEW_FILE_SUFFIXES = tuple(
    dict.fromkeys([*OFFERED_SUFFIXES, *(one for one, format in FORMAT_BY_SUFFIX.items() if format.write_new)])
)
COPY_SUFFIXES = tuple(dict.fromkeys(suffix for format in FORMATS for suffix in format.copy_suffixes))
# The formats in words: those that are read, and those that are written.
READ_TITLES = ", ".join(dict.fromkeys(format.title for format in FORMATS if not format.open_member))
WRITTEN_NAMES = listing([one[1:].upper() for one in OFFERED_SUFFIXES], most=len(OFFERED_SUFFIXES), last="or")
# Enough for the first lines of a wide report.
_SIGNATURE_BYTES = 2**16


def detect_format(path: Path) -> Format:
    """Returns the format of a file's content. Raises InputError if the file is not a table or is too large."""
    signature = _signature(path)
    format = next((format for format in reversed(FORMATS) if format.recognises(signature)), None)
    if format is None:
        raise _refusal(path, signature)
    # UTF-16 text has zero bytes too, but never three in a row.
    is_binary = bytes(3) in signature.first_bytes
    if format is TEXT and is_binary and FORMAT_BY_SUFFIX.get(signature.suffix, TEXT) not in (TEXT, REPORT):
        raise damaged(path)
    return format


def misnamed_findings(path: Path, found: Format) -> list[Finding]:
    """Returns a note if the file's suffix names another format than the one that was found in it."""
    named = FORMAT_BY_SUFFIX.get(path.suffix.lower(), found)
    if named is found or {named, found} == {TEXT, REPORT}:
        return []
    content = {TEXT: "delimited text", REPORT: "a printed report"}.get(found, found.name.upper())
    message = f"The file's name ends in {path.suffix}, but it holds {content} and was read as that."
    return [Finding("misnamed-file", "info", message)]


def _signature(path: Path) -> Signature:
    if path.is_dir():
        raise InputError(f"{quoted(str(path), 200)} is a folder. Choose a file in it.")
    size = path.stat().st_size
    if not path.is_file():
        raise InputError(f"{quoted(str(path), 200)} is not an ordinary file. Save the data to a file first.")
    if size == 0:
        raise InputError(f"{quoted(path.name)} is empty.")
    check_size(size, "on disk")
    with path.open("rb") as file:
        start = file.read(_SIGNATURE_BYTES)
    return Signature(path.suffix.lower(), start, _zip_members(path) if start.startswith(b"PK\x03\x04") else None)


def _zip_members(path: Path) -> frozenset[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
    except ZIP_FAULTS:
        raise damaged(path) from None
    check_size(sum(part.file_size for part in parts), "unpacked")
    if any(part.flag_bits & 1 for part in parts):
        raise protected(path)
    return frozenset(part.filename.replace("\\", "/").lower() for part in parts)


def _refusal(path: Path, signature: Signature) -> InputError:
    if "encrypted-package" in (signature.members or ()):
        return protected(path)
    what = other_content(signature)
    return InputError(f"{quoted(path.name)} is {what}, not a table that can be read. Save its data as XLSX or CSV.")
