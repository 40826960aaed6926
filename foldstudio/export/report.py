"""Renders the report with its charts, as HTML, PDF or a Word document."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from PySide6.QtGui import QImage

from foldstudio.base.progress import report_progress
from foldstudio.charts.chart import Chart
from foldstudio.charts.data import chart_data
from foldstudio.charts.drawing.images import png_bytes, render_chart, start_qt
from foldstudio.export.report_pdf import pdf_bytes
from foldstudio.report.build import build_document
from foldstudio.report.document import Document, Figure
from foldstudio.report.markup import browser_page, rich_text_page
from foldstudio.study.study import Study

# A window passes one that draws on its own thread.
Render: TypeAlias = Callable[[Chart], QImage]
_MOST_FURTHER_COLUMNS = 3


def report_bytes(
    study: Study, suffix: str, show_ids: bool, render: Render | None = None, table_name: str | None = None
) -> bytes:
    document = _document(study, show_ids, render, table_name)
    if suffix == ".docx":
        from foldstudio.export.report_docx import docx_bytes  # Slow to load.

        return docx_bytes(document)
    return pdf_bytes(document) if suffix == ".pdf" else browser_page(document).encode()


def report_preview(study: Study, show_ids: bool, render: Render | None = None) -> str:
    """Returns the report as rich text for a QTextBrowser on white."""
    return rich_text_page(_document(study, show_ids, render))


def _document(study: Study, show_ids: bool, render: Render | None, table_name: str | None = None) -> Document:
    start_qt()
    return build_document(study, show_ids, tuple(_figures(study, show_ids, render or render_chart)), table_name)


def _figures(study: Study, show_ids: bool, render: Render) -> Iterator[Figure]:
    charts = chart_data(study, show_ids=show_ids)
    surplus = [chart.key for chart in charts if chart.key.startswith("balance:")][_MOST_FURTHER_COLUMNS:]
    for chart in charts:
        if chart.key not in surplus:
            report_progress("Drawing the report's charts")
            yield Figure(chart.key, chart.title, chart.caption, png_bytes(render(chart)))
