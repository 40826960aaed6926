"""Reads a table of a web page into a cell grid, as text. Each table of the page counts as a sheet."""

import codecs
import re
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path

import webencodings
from lxml import etree

from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.file_format import damaged
from foldstudio.files.markup.page import Page
from foldstudio.files.markup.sheet import Sheet, chosen_sheet
from foldstudio.files.markup.styles import style_findings
from foldstudio.files.text.decoding import TextFile
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source

_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE)
# These are found from the bytes, which is surer than what a page says of itself. The last two hold no text.
_FOUND_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252", "x-user-defined", "replacement")
_PIECE_BYTES = 2**16


def read_html(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    file, page = TextFile(path, settings.encoding or _declared_encoding(path)), Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
    for piece in file.pieces():
        for start in range(0, len(piece), _PIECE_BYTES):
            parser.feed(piece[start : start + _PIECE_BYTES])
    # The parser would close an open table without a word, and so hide that rows are lost.
    if page.open_tables:
        raise damaged(path)
    parser.close()
    sheet, names = chosen_sheet(path, [*page.sheets, *_continued_tables(page.sheets)], settings.sheet)
    source = Source(path, "html", file.sha256, sheet=sheet.name, sheets=names, encoding=file.encoding)
    findings = style_findings(sheet, "".join(page.style), page.links_style)
    return replace(sheet.grid(), findings=findings), source


def _continued_tables(sheets: list[Sheet]) -> list[Sheet]:
    """Joins the tables that start with the same row of names, since a report starts a new table on each page."""
    by_header: dict[tuple[object, ...], dict[Sheet, int]] = {}
    for sheet in sheets:
        if header := _first_full_row(sheet):
            pages = by_header.setdefault((*sheet.columns[header], *sheet.values[header]), {})
            pages[sheet] = header.start if pages else 0  # Only the first page keeps its titles.
    return [
        Sheet.joined(f"{next(iter(pages)).name} and {len(pages) - 1} more", list(pages), list(pages.values()))
        for pages in by_header.values()
        if len(pages) > 1
    ]


def _first_full_row(sheet: Sheet) -> slice | None:
    """Returns the positions of the cells in the first row that has several, which passes over titles."""
    start = 0
    while start < len(sheet.rows):
        end = bisect_right(sheet.rows, sheet.rows[start])
        if end - start > 1:
            return slice(start, end)
        start = end
    return None


def _declared_encoding(path: Path) -> str | None:
    """Returns the codec that a browser would use for the encoding that the page names, such as cp932 for shift_jis."""
    with path.open("rb") as file:
        start = file.read(_PIECE_BYTES)
    if start.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return None
    root = etree.fromstring(start, etree.HTMLParser(encoding="latin1", no_network=True))
    metas = () if root is None else root.iter("meta")
    statements = [f"charset={meta.get('charset', '')};{meta.get('content', '')}" for meta in metas]
    if start.startswith(b"<?xml"):
        statements.append(start.partition(b">")[0].decode("latin1"))
    label = next((found[1] for found in map(_CHARSET.search, statements) if found), "utf-8")
    if (encoding := webencodings.lookup(label)) is None:
        # Programs also write names such as cp932, which browsers lack.
        return label if re.fullmatch(r"cp\d+", label, re.IGNORECASE) else None
    return None if encoding.name in _FOUND_ENCODINGS else str(encoding.codec_info.name)
