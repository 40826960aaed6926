"""The report, as the reviewer will get it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QTextBrowser

from foldstudio.export.report import report_preview
from foldstudio.export.request import ExportRequest
from foldstudio.report.markup import PAGE_WIDTH
from foldstudio.ui.chart_rendering import renderer
from foldstudio.ui.models.session import Session
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.widgets.basics import STRETCH, column, frame, label, named, row
from foldstudio.ui.worker import Worker

# For the margins of the page and the scroll bar.
_SPARE_WIDTH = 60


class ReportTab(Tab[str]):
    title = "Report"

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        declared = ExportRequest.declarations()
        self.appendix, self.show_ids = (QCheckBox(declared[name].label) for name in ("appendix", "show_ids"))
        for box in (self.appendix, self.show_ids):
            box.clicked.connect(lambda: self.refresh())
        self.page = named(_Page(openLinks=False), "Report")
        # Paper is white, in the dark too.
        self.page.setStyleSheet("QTextBrowser { background: white; color: black; }")
        bar = row(
            label("What a reviewer will read. Export saves it as HTML, PDF or Word.", "muted"),
            STRETCH,
            self.appendix,
            self.show_ids,
            margins=(8, 8),
        )
        column(bar, frame("rule"), self.page, on=self.body, spacing=0)

    @property
    def switches(self) -> dict[str, bool]:
        return {"appendix": self.appendix.isChecked(), "show_ids": self.show_ids.isChecked()}

    def subject(self) -> object:
        # The report needs the search for leaks, which would otherwise run on both threads.
        return (self.session.study, *self.switches.values()) if self.session.search.has_ended else None

    def job(self) -> Callable[[], str]:
        return partial(
            report_preview, self.study, self.show_ids.isChecked(), renderer(self.worker), self.appendix.isChecked()
        )

    def present(self, contents: str) -> None:
        place = self.page.verticalScrollBar().value()
        self.page.setHtml(contents)
        self.page.verticalScrollBar().setValue(place)


class _Page(QTextBrowser):
    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the lines short enough to read in a wide window."""
        margin = max(12, (self.width() - PAGE_WIDTH - _SPARE_WIDTH) // 2)
        if margin != self.viewportMargins().left():
            self.setViewportMargins(margin, 0, margin, 0)
        # Qt rounds a table's width up, which would bring a bar that scrolls by one pixel.
        fits = self.width() >= PAGE_WIDTH + _SPARE_WIDTH
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if fits else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self.setHorizontalScrollBarPolicy(policy)
        super().resizeEvent(event)
