"""Declares web pages and Excel 2003 XML (SpreadsheetML) as formats, which are read but not written."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from foldstudio.files.file_format import Format, Signature

if TYPE_CHECKING:
    from foldstudio.files.cell_grid import CellGrid
    from foldstudio.table.read_settings import ReadSettings
    from foldstudio.table.source import Source

_PROLOGUE = r"\s*(<\?[^>]*>\s*|<!--.*?-->\s*)*+"
_HTML_TAGS = "!doctype html|html|head|body|table|meta|style|script|link|title|div|center|form|font|span|br|h[1-6]"


def _starts_with(pattern: str, signature: Signature) -> bool:
    start = signature.first_bytes
    text = start.decode("utf-16" if start.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", errors="ignore")
    return re.match(_PROLOGUE + pattern, text, re.IGNORECASE | re.DOTALL) is not None


def _read_html(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    from foldstudio.files.markup.html import read_html

    return read_html(path, settings)


def _read_xml(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    from foldstudio.files.markup.spreadsheet_ml import read_spreadsheet_ml

    return read_spreadsheet_ml(path, settings)


HTML = Format(
    name="html",
    title="HTML",
    suffixes=(".html", ".htm"),
    recognises=lambda signature: _starts_with(rf"<({_HTML_TAGS})[\s/>]", signature),
    own_settings=frozenset(("sheet", "encoding")),
    read_grid=_read_html,
)
SPREADSHEET_ML = Format(
    name="xml",
    title="Excel",
    suffixes=(".xml",),
    recognises=lambda signature: _starts_with(r"<(!DOCTYPE\s+)?(\w+:)?Workbook[\s>\[]", signature),
    cell_types="per cell",
    own_settings=frozenset(("sheet",)),
    read_grid=_read_xml,
)
