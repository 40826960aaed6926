"""Reads a table of a web page into a cell grid, as text. Each table of the page counts as a sheet."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from pathlib import Path

from lxml import etree

from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.file_format import damaged
from foldstudio.files.markup.sheet import Sheet, chosen_sheet
from foldstudio.files.text.decoding import TextFile
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.source import Source

_CHARSET = re.compile(rb"""<meta[^>]*charset=["']?([\w-]+)""", re.IGNORECASE)
# These are found from the bytes, which is surer than what a page says of itself.
_FOUND_ENCODINGS = re.compile(r"utf.*|unicode|(us-)?ascii|iso-8859-1|latin-?1|windows-1252", re.IGNORECASE)
_BREAKS = frozenset(("br", "p", "div", "li"))
_STRUCTURE = frozenset(("table", "tr", "td", "th"))
_UNSEEN = frozenset(("script", "style"))
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# A number as Excel shows it, with any thousands marks and signs around it. A date such as 01.02.2024 is none.
_SHOWN_NUMBER = re.compile(r"[-($€£¥ ]*(\d{1,3}([.,' ]\d{3})+|\d+)([.,]\d+)?(E[-+]\d+)?[)%€ ]*|#+")
_MOST_COLUMNS_SPANNED = 1_000
_PIECE_BYTES = 2**18


def read_html(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    file, page = TextFile(path, settings.encoding or _declared_encoding(path)), _Page()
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
    return sheet.grid(), source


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
    with path.open("rb") as file:
        declared = _CHARSET.search(file.read(4096))
    return declared[1].decode() if declared and not _FOUND_ENCODINGS.fullmatch(declared[1].decode()) else None


class _OpenTable:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.row, self.column, self.width = sheet, 0, 0, 1
        # By column, the last row that a cell from a row above covers.
        self.covered: dict[int, int] = {}
        # The open cell's pieces of text, and the full number that Excel stores beside the one that it shows.
        self.texts: list[str] | None = None
        self.number: str | None = None

    def start_cell(self, attributes: Mapping[str, str]) -> None:
        self.row = self.row or 1
        while self.covered and self.covered.get(self.column, 0) >= self.row:
            self.column += 1
        self.texts, self.width, self.number = [], 1, None
        if attributes:
            self.width, self.number = min(_span(attributes, "colspan"), _MOST_COLUMNS_SPANNED), attributes.get("x:num")
            if (last := self.row + _span(attributes, "rowspan") - 1) > self.row:
                self.covered |= dict.fromkeys(range(self.column, self.column + self.width), last)
                self.sheet.merged[self.column].append((self.row, last))

    def end_cell(self) -> None:
        text = " ".join("".join(self.texts or ()).split())
        # Excel stores a date as a number too, so the stored one only stands in for a shown number.
        if self.number and _SHOWN_NUMBER.fullmatch(text):
            text = self.number
        if text:
            self.sheet.add(self.row, self.column, text)
        self.column, self.texts = self.column + self.width, None


class _Page:
    """A page receives the parser's events. A table within a cell is a sheet of its own."""

    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self.open_tables: list[_OpenTable] = []
        # How many elements are open, counting from the outermost one whose text is not shown.
        self._unseen = 0
        self._is_raised = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _STRUCTURE:
            self._unseen, self._is_raised = 0, False  # Hidden rows and columns are data, as in a workbook.
        elif self._unseen or tag in _UNSEEN or _HIDDEN.search(attributes.get("style", "")):
            self._unseen += 1
        elif tag == "sup":
            self._is_raised = True
        if tag == "table":
            self.sheets.append(Sheet(f"Table {len(self.sheets) + 1}"))
            self.open_tables.append(_OpenTable(self.sheets[-1]))
        elif self.open_tables:
            table = self.open_tables[-1]
            if tag in ("td", "th", "tr") and table.texts is not None:
                table.end_cell()
            if tag in ("td", "th"):
                table.start_cell(attributes)
            elif tag == "tr":
                table.row, table.column = table.row + 1, 0
            elif tag in _BREAKS:
                self.data(" ")

    def end(self, tag: str) -> None:
        self._unseen = self._unseen and self._unseen - 1
        self._is_raised = self._is_raised and tag != "sup"
        if self.open_tables and tag in ("td", "th", "table"):
            table = self.open_tables.pop() if tag == "table" else self.open_tables[-1]
            if table.texts is not None:
                table.end_cell()

    def data(self, text: str) -> None:
        if self.open_tables and not self._unseen and (texts := self.open_tables[-1].texts) is not None:
            # A footnote's mark must not become a digit of the number before it.
            texts.append(text.translate(_RAISED) if self._is_raised else text)

    def close(self) -> None:
        pass


def _span(attributes: Mapping[str, str], name: str) -> int:
    given = attributes.get(name, "").strip()
    return max(1, int(given[:8])) if given.isdecimal() else 1
