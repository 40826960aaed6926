"""Turns the HTML parser's events into sheets, placing cells and showing text as a browser does."""

import re
from collections import defaultdict
from collections.abc import Mapping

from foldstudio.files.markup.sheet import Sheet, check_depth
from foldstudio.files.markup.styles import hidden_by, names_of
from foldstudio.table.size_limits import check_shape

_BREAKS = frozenset(("br", "p", "div", "li"))
_ROW_GROUPS = frozenset(("thead", "tbody", "tfoot"))
_STRUCTURE = frozenset(("table", "tr", "td", "th", *_ROW_GROUPS))
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# A number as Excel shows it, with any thousands marks and signs around it. A date such as 01.02.2024 is none.
_SHOWN_NUMBER = re.compile(r"[-($€£¥ ]*(\d{1,3}([.,' ]\d{3})+|\d+)([.,]\d+)?(E[-+]\d+)?[)%€ ]*|#+")
_LONGEST_NUMBER = 100
_SPAN = re.compile(r"\s*\+?0*([0-9]{1,9})")
# As in the HTML standard.
_MOST_COLUMNS_SPANNED = 1_000
_OPEN_ENDED = -1


class Page:
    """A page receives the parser's events. A table within a cell is a sheet of its own."""

    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self.open_tables: list[_OpenTable] = []
        self.style: list[str] = []
        self.links_style = False
        # For the page and each open element, what hides its text.
        self._hidden_by = [""]
        self._is_raised = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        check_depth(len(self._hidden_by))
        # Hidden rows and columns are data, as in a workbook.
        self._hidden_by.append("" if tag in _STRUCTURE else hidden_by(tag, attributes, self._hidden_by[-1]))
        if tag in _STRUCTURE:
            self._is_raised = False
            self._start_structure(tag, attributes)
        elif tag == "link":
            self.links_style |= "stylesheet" in attributes.get("rel", "").lower()
        elif self.open_tables and not self._hidden_by[-1]:
            self._is_raised |= tag == "sup"
            self.open_tables[-1].start_element(tag, attributes, len(self._hidden_by))

    def end(self, tag: str) -> None:
        if self.open_tables:
            table = self.open_tables[-1]
            table.end_element(len(self._hidden_by))
            if tag in _STRUCTURE:
                table.end_cell()
            if tag in _ROW_GROUPS or tag == "table":
                table.end_row_group(tag)
            if tag == "table":
                self.open_tables.pop()
        if len(self._hidden_by) > 1:
            self._hidden_by.pop()
        self._is_raised &= tag != "sup"

    def data(self, text: str) -> None:
        if hider := self._hidden_by[-1]:
            if hider == "style":
                self.style.append(text)
        elif self.open_tables and (texts := self.open_tables[-1].texts) is not None and text:
            # A footnote's mark must not become a digit of the number before it.
            texts.append(text.translate(_RAISED) if self._is_raised else text)
            self.open_tables[-1].shown += not text.isspace()

    def close(self) -> None:
        pass

    def _start_structure(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "table":
            self.sheets.append(Sheet(f"Table {len(self.sheets) + 1}"))
            self.open_tables.append(_OpenTable(self.sheets[-1]))
        elif self.open_tables:
            table = self.open_tables[-1]
            table.end_cell()
            if tag == "tr":
                table.start_row()
            elif tag in _ROW_GROUPS:
                table.end_row_group(table.group)
                table.group = tag
            else:
                table.start_cell(attributes)


class _OpenTable:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.group = sheet, "tbody"
        self._row = self._column = self._width = 0
        # Which columns a cell from a row above covers. By their last row, such cells' first rows and their columns.
        self._covered = bytearray()
        self._spans: dict[int, list[tuple[int, range]]] = defaultdict(list)
        # The open cell's pieces of text, and how many are more than spaces.
        self.texts: list[str] | None = None
        self.shown = 0
        # The full number that Excel stores beside the one that it shows.
        self._number: str | None = None
        # The cell's open elements, each with its depth, its names and what was shown before it.
        self._elements: list[tuple[int, list[str], int]] = []
        self._has_class = False

    def start_row(self) -> None:
        self._end_spans(self._row)
        self._row, self._column = self._row + 1, 0

    def end_row_group(self, tag: str) -> None:
        """Ends every span, since none reaches out of its head, body or foot."""
        for last_row in list(self._spans):
            self._end_spans(last_row)
        if tag == self.group == "thead":
            self.sheet.take_index_names(self._row)
        self.group = "tbody"

    def start_cell(self, attributes: Mapping[str, str]) -> None:
        self._row = self._row or 1
        if self._column < len(self._covered):
            self._column = self._covered.find(0, self._column)
        check_shape(columns=self._column + 1)
        self.texts, self.shown, self._width, self._number, self._has_class = [], 0, 1, None, False
        if attributes:
            self._width = min(_span(attributes, "colspan") or 1, _MOST_COLUMNS_SPANNED)
            self._number = attributes.get("x:num")
            if (height := _span(attributes, "rowspan")) != 1:
                self._start_span(height)

    def end_cell(self) -> None:
        if self.texts is None:
            return
        text = " ".join("".join(self.texts).split())
        # Excel stores a date as a number too, so the stored one only stands in for a shown number.
        if self._number and len(text) < _LONGEST_NUMBER and _SHOWN_NUMBER.fullmatch(text):
            text = self._number
        if text:
            self.sheet.add(self._row, self._column, text)
        if self._has_class and self.shown > 1:
            self.sheet.partly_styled_row = self.sheet.partly_styled_row or self._row
        self._column, self.texts, self._elements = self._column + self._width, None, []

    def start_element(self, tag: str, attributes: Mapping[str, str], depth: int) -> None:
        if self.texts is not None:
            self._elements.append((depth, names_of(tag, attributes), self.shown))
            if tag in _BREAKS:
                self.texts.append(" ")

    def end_element(self, depth: int) -> None:
        if self._elements and self._elements[-1][0] == depth:
            _, names, shown_before = self._elements.pop()
            if self.shown > shown_before:
                self._has_class |= len(names) > 1
                for name in names:
                    self.sheet.styled_rows.setdefault(name, self._row)
            if names[0] in _BREAKS and self.texts is not None:
                self.texts.append(" ")

    def _start_span(self, height: int) -> None:
        """Covers the open cell's columns in the rows below. A height of 0 reaches to the end of the row group."""
        columns = range(self._column, self._column + self._width)
        # One free column is kept at the end, for the search to find.
        self._covered += bytes(max(0, columns.stop + 1 - len(self._covered)))
        self._covered[columns.start : columns.stop] = b"\1" * len(columns)
        self._spans[self._row + height - 1 if height else _OPEN_ENDED].append((self._row, columns))

    def _end_spans(self, last_row: int) -> None:
        for first_row, columns in self._spans.pop(last_row, ()):
            self._covered[columns.start : columns.stop] = bytes(len(columns))
            if first_row < self._row:
                self.sheet.merged[columns.start].append((first_row, self._row))


def _span(attributes: Mapping[str, str], name: str) -> int:
    given = _SPAN.match(attributes.get(name, ""))
    return int(given[1]) if given else 1
