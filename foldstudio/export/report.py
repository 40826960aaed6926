"""Renders the report with its charts, as HTML, PDF or a Word document, or its figures as a workbook."""

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtGui import QImage

from foldstudio.base.progress import report_progress
from foldstudio.charts.chart import Chart
from foldstudio.charts.data import chart_data
from foldstudio.charts.drawing.images import png_bytes, render_chart, start_qt
from foldstudio.charts.scores.factors import FACTOR_KEY
from foldstudio.export.report_pdf import pdf_bytes
from foldstudio.export.report_xlsx import xlsx_bytes
from foldstudio.report.build import build_document, main_charts
from foldstudio.report.document import Document, Figure
from foldstudio.report.markup import browser_page, rich_text_page
from foldstudio.study.study import Study

# A window passes one that draws on its own thread.
Render: TypeAlias = Callable[[Chart], QImage]
_MOST_FACTORS = 2
_MOST_FURTHER_COLUMNS = 3


def report_bytes(
    study: Study,
    suffix: str,
    show_ids: bool,
    render: Render | None = None,
    table_name: str | None = None,
    appendix: bool = False,
) -> bytes:
    if suffix == ".xlsx":
        return xlsx_bytes(study, show_ids)
    document = _document(study, show_ids, render, table_name, appendix)
    if suffix == ".docx":
        from foldstudio.export.report_docx import docx_bytes  # Slow to load.

        return docx_bytes(document)
    return pdf_bytes(document) if suffix == ".pdf" else browser_page(document).encode()


def report_preview(study: Study, show_ids: bool, render: Render | None = None, appendix: bool = False) -> str:
    """Returns the report as rich text for a QTextBrowser on white."""
    return rich_text_page(_document(study, show_ids, render, None, appendix))


def _document(study: Study, show_ids: bool, render: Render | None, table_name: str | None, appendix: bool) -> Document:
    start_qt()
    charts = chart_data(study, show_ids=show_ids)
    keys = [chart.key for chart in charts]
    surplus = [key for key in keys if key.startswith("balance:")][_MOST_FURTHER_COLUMNS:]
    surplus += [key for key in keys if key.startswith(FACTOR_KEY)][_MOST_FACTORS:]
    drawn = set(keys).difference(surplus) if appendix else main_charts(study, keys)
    figures = [_figure(chart, render or render_chart) for chart in charts if chart.key in drawn]
    return build_document(study, show_ids, figures, table_name, appendix)


def _figure(chart: Chart, render: Render) -> Figure:
    report_progress("Drawing the report's charts")
    return Figure(chart.key, chart.title, chart.caption, png_bytes(render(chart)))
