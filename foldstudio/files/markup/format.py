"""Declares web pages and Excel 2003 XML (SpreadsheetML) as formats, which are read but not written."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from foldstudio.files.file_format import Format, Signature
from foldstudio.files.text.format import opening_text

if TYPE_CHECKING:
    from foldstudio.files.cell_grid import CellGrid
    from foldstudio.table.read_settings import ReadSettings
    from foldstudio.table.source import Source

_PROLOGUE = r"\s*(<\?[^>]*>\s*|<!--.*?-->\s*)*+"
_HTML_TAGS = "!doctype html|html|head|body|table|meta|style|script|link|title|div|center|form|font|span|br|h[1-6]"
_TABLE = re.compile(r"<table[\s>]", re.IGNORECASE)


def _starts_with(pattern: str, signature: Signature) -> bool:
    return re.match(_PROLOGUE + pattern, opening_text(signature), re.IGNORECASE | re.DOTALL) is not None


def _is_html(signature: Signature) -> bool:
    """Returns whether a file starts as a page does, or has a table after any other start.

    Delimited text may hold pages in its cells, so a start that is no tag counts only under a name that pages have.
    """
    if _starts_with(rf"<({_HTML_TAGS})[\s/>]", signature):
        return True
    text = opening_text(signature)
    is_named = signature.suffix in (".html", ".htm", ".xls")
    return (is_named or _starts_with("<[a-z!]", signature)) and "\0" not in text and _TABLE.search(text) is not None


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
    recognises=_is_html,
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
