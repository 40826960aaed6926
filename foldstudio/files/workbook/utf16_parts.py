"""Converts the XML parts of a workbook from UTF-16, which the standard allows and some reporting systems write."""

import codecs
import io
import re
from typing import BinaryIO
from zipfile import ZipFile

_STARTS = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}


def with_utf8_parts(workbook: BinaryIO) -> BinaryIO:
    """Returns the workbook itself, or a copy in UTF-8 if any of its XML parts is in UTF-16."""
    with ZipFile(workbook) as old:
        encodings = {name: _encoding(old, name) for name in old.namelist()}
        if any(encodings.values()):
            with ZipFile(workbook := io.BytesIO(), "w") as new:
                for name, encoding in encodings.items():
                    new.writestr(name, _as_utf8(old.read(name), encoding) if encoding else old.read(name))
    workbook.seek(0)
    return workbook


def _encoding(archive: ZipFile, name: str) -> str | None:
    # Custom XML is often UTF-16, and is only ever copied.
    if not name.lower().endswith((".xml", ".rels")) or name.lower().startswith("customxml"):
        return None
    with archive.open(name) as part:
        return _STARTS.get(part.read(2))


def _as_utf8(part: bytes, encoding: str) -> bytes:
    return re.sub(r"""\A(<\?xml[^>]*encoding=["'])[^"']*""", r"\1UTF-8", part.decode(encoding)).encode()
