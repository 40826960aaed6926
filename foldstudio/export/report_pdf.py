"""Lays the report out on A4 sheets, with Qt's rich text."""

from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from foldstudio.base.progress import report_progress
from foldstudio.report.document import Document
from foldstudio.report.markup import PAGE_WIDTH, rich_text_pieces
from foldstudio.report.sections.background import PRODUCT

# In the pixels of the markup, 100 to the inch.
_RESOLUTION = 100
_LEFT, _TOP, _TEXT_HEIGHT, _FOOTER_TOP = 73, 54, 1052, 1118
_GAP, _GAP_BEFORE_HEADING = 8, 20


@dataclass(frozen=True)
class _Placed:
    text: QTextDocument
    # The stretch of it that is drawn, and where on the sheet that starts.
    area: QRectF
    top: float


def pdf_bytes(document: Document) -> bytes:
    # Writing to a file, QPdfWriter would fail in silence.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_RESOLUTION)
    writer.setTitle(document.title)
    writer.setAuthor(document.author)
    writer.setCreator(PRODUCT)
    sheets = list(_sheets(document))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, sheet in enumerate(sheets, start=1):
            if number > 1:
                writer.newPage()
            for placed in sheet:
                report_progress("Writing the report's pages", (number - 1) / len(sheets))
                _draw(painter, placed)
            _draw_footer(painter, document.footer, f"Page {number} of {len(sheets)}")
    return bytes(buffer.data().data())


def _sheets(document: Document) -> Iterator[list[_Placed]]:
    sheet: list[_Placed] = []
    bottom = 0.0
    for markup in rich_text_pieces(document):
        text = _laid_out(markup)
        gap = _GAP_BEFORE_HEADING if text.begin().blockFormat().headingLevel() else _GAP
        for area in _stretches(text):
            if sheet and bottom + gap + area.height() > _TEXT_HEIGHT:
                yield sheet
                sheet = []
            top = bottom + gap if sheet else 0
            sheet.append(_Placed(text, area, top))
            bottom = top + area.height()
    yield sheet


def _laid_out(markup: str) -> QTextDocument:
    text = QTextDocument()
    font = _without_ligatures(text.defaultFont())
    # Widths that are rounded to a screen's pixels give ragged spacing in print.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    text.setDefaultFont(font)
    text.setUseDesignMetrics(True)
    text.setDocumentMargin(0)
    text.setHtml(markup)
    text.setTextWidth(PAGE_WIDTH)
    return text


def _without_ligatures(font: QFont) -> QFont:
    """Keep "ff" and "fi" as two letters, so that a hash or a name can be copied and searched for."""
    font.setFeature(QFont.Tag("liga"), 0)
    return font


def _stretches(text: QTextDocument) -> list[QRectF]:
    """Returns the areas to draw: the whole text, or one page of it at a time if it is too long for a sheet."""
    if text.size().height() <= _TEXT_HEIGHT:
        return [QRectF(0, 0, PAGE_WIDTH, text.size().height())]
    text.setPageSize(QSizeF(PAGE_WIDTH, _TEXT_HEIGHT))
    return [QRectF(0, page * _TEXT_HEIGHT, PAGE_WIDTH, _TEXT_HEIGHT) for page in range(text.pageCount())]


def _draw(painter: QPainter, placed: _Placed) -> None:
    painter.save()
    painter.translate(_LEFT, _TOP + placed.top - placed.area.top())
    placed.text.drawContents(painter, placed.area.adjusted(-1, 0, 1, 1))
    painter.restore()


def _draw_footer(painter: QPainter, left: str, right: str) -> None:
    font = _without_ligatures(painter.font())
    font.setPixelSize(10)
    painter.setFont(font)
    painter.setPen(QColor("#5f6b7a"))
    line = QRectF(_LEFT, _FOOTER_TOP, PAGE_WIDTH, 20)
    painter.drawText(line, Qt.AlignmentFlag.AlignLeft, left)
    painter.drawText(line, Qt.AlignmentFlag.AlignRight, right)
