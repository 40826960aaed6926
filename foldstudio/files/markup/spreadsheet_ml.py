"""Reads one sheet of an Excel 2003 XML file (SpreadsheetML) into a cell grid, with each cell's own type."""

import datetime as dt
import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from lxml import etree

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.files.cell_grid import CellGrid
from foldstudio.files.file_format import damaged
from foldstudio.files.markup.sheet import Sheet, check_depth, chosen_sheet
from foldstudio.table.cells.as_text import SURE_DIGITS
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.size_limits import MOST_ROWS, check_shape
from foldstudio.table.source import Source

_NAMESPACE = "{urn:schemas-microsoft-com:office:spreadsheet}"
_PIECE_BYTES = 2**18
# A time of day is stored as a moment of this day.
_NO_DAY = dt.date(1899, 12, 31)
# The XML parser gives up a little deeper.
_DEEPEST = 250
# The height of an Excel sheet.
_MOST_ROWS_SKIPPED = 2**20


def read_spreadsheet_ml(path: Path, settings: ReadSettings) -> tuple[CellGrid, Source]:
    book, digest, size = _Workbook(), hashlib.sha256(), path.stat().st_size
    parser = etree.XMLParser(target=book, resolve_entities=False, no_network=True, load_dtd=False)
    try:
        with path.open("rb") as file:
            for place, piece in enumerate(iter(partial(file.read, _PIECE_BYTES), b"")):
                report_progress("Reading the sheet", file.tell() / size)
                digest.update(piece)
                if not place and b"<!DOCTYPE" in piece.replace(b"\0", b"").partition(b"Workbook")[0]:
                    raise InputError("The file has a DOCTYPE, whose entities are not expanded. Save it as XLSX or CSV.")
                # Reporting systems often put an empty line before the declaration, which XML forbids.
                parser.feed(piece if place else piece.lstrip())
        parser.close()
    except InputError:
        raise
    except (etree.XMLSyntaxError, ValueError):
        raise damaged(path) from None
    sheet, names = chosen_sheet(path, book.sheets, settings.sheet)
    return sheet.grid(), Source(path, "xml", digest.hexdigest(), sheet=sheet.name, sheets=names)


class _Workbook:
    """A workbook receives the parser's events."""

    def __init__(self) -> None:
        self.sheets = [Sheet("")]
        self._row = self._column = self._next_row = self._next_column = self._depth = self._rows_skipped = 0
        self._texts: list[str] = []
        # The open cell's type, and whether it has a formula whose value has not come yet.
        self._type: str | None = None
        self._awaits_value = self._is_in_comment = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        check_depth(self._depth, _DEEPEST)
        match tag.rpartition("}")[2]:
            case "Cell":
                self._column = self._next_column
                self._next_column += 1
                if attributes:
                    self._place_cell(attributes)
            case "Data" if not self._is_in_comment:
                self._type, self._texts = _given(attributes, "Type") or "String", []
            case "Row":
                self._place_row(attributes)
            case "Comment":
                self._is_in_comment = True
            case "Worksheet":
                self.sheets.append(Sheet(_given(attributes, "Name") or f"Sheet{len(self.sheets)}"))
                self._next_row, self._rows_skipped = 1, 0

    def end(self, tag: str) -> None:
        self._depth -= 1
        match tag.rpartition("}")[2]:
            case "Data" if self._type:
                if (text := "".join(self._texts)) and self._type != "Error":
                    self.sheets[-1].add(self._row, self._column, _typed(text, self._type))
                self._type, self._awaits_value = None, False
            case "Cell" if self._awaits_value:
                self.sheets[-1].uncalculated[self._column].append(self._row)
                self._awaits_value = False
            case "Comment":
                self._is_in_comment = False

    def data(self, text: str) -> None:
        if self._type:
            self._texts.append(text)
        elif text in ("SheetHidden", "SheetVeryHidden") and not self._is_in_comment:
            self.sheets[-1].is_visible = False

    def close(self) -> None:
        pass

    def _place_row(self, attributes: Mapping[str, str]) -> None:
        self._row = _count(attributes, "Index", least=self._next_row)
        end = self._row + 1 + _count(attributes, "Span")
        self._rows_skipped += end - self._next_row - 1
        self._next_row, self._next_column = end, 0
        if self._rows_skipped > _MOST_ROWS_SKIPPED:
            raise InputError(f"A sheet skips more than the limit of {_MOST_ROWS_SKIPPED:,} rows. Save its data as CSV.")

    def _place_cell(self, attributes: Mapping[str, str]) -> None:
        self._column = _count(attributes, "Index", least=self._column + 1) - 1
        self._next_column = self._column + 1 + _count(attributes, "MergeAcross")
        check_shape(columns=self._column + 1)
        self._awaits_value = bool(_given(attributes, "Formula"))
        if down := _count(attributes, "MergeDown"):
            self.sheets[-1].merged[self._column].append((self._row, self._row + min(down, MOST_ROWS)))


def _given(attributes: Mapping[str, str], name: str) -> str | None:
    return attributes.get(_NAMESPACE + name) or attributes.get(name)


def _count(attributes: Mapping[str, str], name: str, least: int = 0) -> int:
    """Returns a whole-number attribute, or `least` without it. A smaller one would put two cells in one place."""
    if (count := int(_given(attributes, name) or least)) < least:
        raise ValueError(name)
    return count


def _typed(text: str, kind: str) -> object:
    """Returns a cell's value. One that is not what its type says, or that a float would round, stays text."""
    try:
        if kind == "Number" and not (len(text) > SURE_DIGITS and text.strip().lstrip("-").isdecimal()):
            return float(text)
        if kind == "DateTime":
            moment = dt.datetime.fromisoformat(text.strip()).replace(tzinfo=None)
            return moment.time() if moment.date() == _NO_DAY else moment
    except ValueError:
        return text
    return text.strip().lower() in ("1", "true") if kind == "Boolean" else text
