"""Every search for a hidden leak that applies, with its result and remedies, and the suspected pairs of IDs."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from foldstudio.audit.leaks.outcomes import Leaks
from foldstudio.base.words import PAIR
from foldstudio.ui.models.grids.grid import GridColumn, GridData
from foldstudio.ui.models.notices import Notice, search_rows, search_stopped
from foldstudio.ui.models.session import Session
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.widgets.basics import STRETCH, Scroller, column, empty, frame, label, paragraph
from foldstudio.ui.widgets.grid_view import GridView
from foldstudio.ui.widgets.notice_view import NoticeView
from foldstudio.ui.worker import Worker

_PAIR_HEADINGS = ("One ID", "The other", "What agrees")
_ABOUT = "A leak lets a model see the answers it is scored on. These searches raise suspicions, and prove nothing."
_TITLE_WIDTH = 210
_PAIRS_IN_VIEW = 10


class LeaksTab(Tab[Leaks | None]):
    title = "Leaks"
    taken = Signal(object)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__(session, worker)
        self._rows, self._pairs_heading = column(), label(bold=True)
        self.view = GridView("Suspected pairs")
        self.let_copy(self.view)
        scroller = Scroller()
        column(
            paragraph(_ABOUT, "muted"),
            self._rows,
            self._pairs_heading,
            self.view,
            STRETCH,
            on=scroller.contents,
            margins=(12, 10),
        )
        column(scroller, on=self.body)

    def subject(self) -> object:
        search = self.session.search
        return (self.session.study, search.leaks, search.problem) if search.has_ended else None

    def job(self) -> Callable[[], Leaks | None]:
        leaks = self.session.search.leaks
        return lambda: leaks

    def present(self, contents: Leaks | None) -> None:
        empty(self._rows)
        pairs = contents.pairs if contents else None
        self._pairs_heading.setVisible(bool(pairs))
        self.view.setVisible(bool(pairs))
        if contents is None:
            self._rows.addWidget(self._view_of(search_stopped(self.session)))
            return
        self._rows.addWidget(self._table(contents))
        if pairs:
            self._pairs_heading.setText(PAIR.counted(len(pairs)))
            rows = np.arange(len(pairs))
            self.view.show_rows(GridData(tuple(map(GridColumn, _PAIR_HEADINGS, pairs.columns)), rows + 1), rows, True)
            self.view.horizontalHeader().setStretchLastSection(True)
            lines = min(len(pairs), _PAIRS_IN_VIEW) + 2
            self.view.setFixedHeight(lines * self.view.verticalHeader().defaultSectionSize())

    def _table(self, leaks: Leaks) -> QWidget:
        table = QWidget()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        grid.setColumnStretch(1, 1)
        for line, (title, notices) in enumerate(search_rows(leaks, self.study)):
            heading = paragraph(title, bold=True)
            heading.setFixedWidth(_TITLE_WIDTH)
            grid.addWidget(frame("rule"), 2 * line, 0, 1, 2)
            grid.addWidget(heading, 2 * line + 1, 0, Qt.AlignmentFlag.AlignTop)
            results = column()
            grid.addLayout(results, 2 * line + 1, 1)
            for notice in notices:
                results.addWidget(self._view_of(notice, table))
        return table

    def _view_of(self, notice: Notice, parent: QWidget | None = None) -> NoticeView:
        view = NoticeView(always_below=True)
        # Without a parent, showing the notice would open a window of its own.
        view.setParent(parent or self.body)
        view.show_notice(notice)
        view.taken.connect(self.taken)
        return view
