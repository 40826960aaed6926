"""Shows paragraphs and tables of the report as widgets, so that the window and the report say the same."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from foldstudio.report.document import Block, Facts, Paragraph, TableBlock
from foldstudio.ui.models.grids.pasting import words_as_pasted
from foldstudio.ui.models.terms import TERMS
from foldstudio.ui.widgets.basics import button, column, frame, label, named, paragraph
from foldstudio.ui.widgets.clipboard import copy_table
from foldstudio.ui.widgets.interval_bar import IntervalBarView


class BlocksView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._page = QWidget()
        self._layout = column(self._page, on=self)

    def show_blocks(self, blocks: Iterable[Block]) -> None:
        # Built out of sight: each label added to a visible widget would lay the whole tab out again.
        old, self._page = self._page, QWidget()
        column(*_layouts(blocks), on=self._page, spacing=9, margins=(12, 8))
        self._layout.replaceWidget(old, self._page)
        old.hide()
        old.deleteLater()
        self._page.show()


def _layouts(blocks: Iterable[Block]) -> Iterator[QLayout]:
    for block in blocks:
        match block:
            case Paragraph(text=text, style="answer"):
                yield column(paragraph(text, scale=1.1, bold=True))
            case Paragraph(text=text, style=style, lead=lead) if text:
                heading = [paragraph(lead.removesuffix("."), bold=True)] if lead else []
                yield column(*heading, paragraph(text, "muted" if style == "aside" else ""), spacing=2)
            case Facts():
                yield _facts(block)
            case TableBlock():
                yield _table(block)


def _facts(facts: Facts) -> QLayout:
    layout = QGridLayout()
    layout.setHorizontalSpacing(18)
    layout.setVerticalSpacing(4)
    layout.setColumnStretch(1, 1)
    for line, (name, text) in enumerate(facts.pairs):
        layout.addWidget(label(name, "muted"), line, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(paragraph(text), line, 1)
    return layout


def _table(table: TableBlock) -> QLayout:
    layout = QGridLayout()
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(4)
    for line, cells in enumerate((table.header, *table.rows)):
        is_total = table.totalled and line == len(table.rows)
        for place, text in enumerate(cells):
            cell = label(text, "" if line else "muted", bold=is_total)
            cell.setWordWrap(line == 0 or place < table.text_columns)
            cell.setToolTip("" if line else TERMS.get(text, ""))
            side = Qt.AlignmentFlag.AlignLeft if place < table.text_columns else Qt.AlignmentFlag.AlignRight
            cell.setAlignment(side | Qt.AlignmentFlag.AlignBottom)
            layout.addWidget(cell, 2 * line, place)
        layout.addWidget(frame("rule"), 2 * line + 1, 0, 1, len(cells) + bool(table.bars))
    if table.bars:
        last = len(table.header)
        layout.addWidget(label(table.bars_heading, "muted"), 0, last, Qt.AlignmentFlag.AlignHCenter)
        layout.setColumnStretch(last, 3)
        for line, bar in enumerate(table.bars, start=1):
            layout.addWidget(IntervalBarView(bar), 2 * line, last)
    for place in range(len(table.header)):
        layout.setColumnStretch(place, 3 if max(len(cells[place]) for cells in table.rows) > 20 else 1)
    copy = button("Copy", lambda: copy_table(words_as_pasted(table.header, table.rows, table.text_columns)), "link")
    copy.setToolTip("Copy this table, to paste it into a spreadsheet")
    layout.addWidget(named(copy, "Copy this table"), 0, layout.columnCount(), Qt.AlignmentFlag.AlignBottom)
    return layout
