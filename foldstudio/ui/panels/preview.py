"""The right of the window: the verdict, the findings and the tabs."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollBar, QStackedWidget, QTabBar, QWidget

from foldstudio.base.settings.dismissals import dismissal_of
from foldstudio.table.table import Table
from foldstudio.ui.dialogs.dismiss_dialog import DismissDialog
from foldstudio.ui.models.notices import aside, headline, notes
from foldstudio.ui.models.offers import Act, Action, Dismiss, Offer
from foldstudio.ui.models.session import Session
from foldstudio.ui.models.terms import TERMS
from foldstudio.ui.panels.findings_panel import FindingsPanel
from foldstudio.ui.tabs.columns_tab import ColumnsTab
from foldstudio.ui.tabs.grid_tabs import DataTab, GroupsTab
from foldstudio.ui.tabs.leaks_tab import LeaksTab
from foldstudio.ui.tabs.overview_tab import OverviewTab
from foldstudio.ui.tabs.report_tab import ReportTab
from foldstudio.ui.tabs.scores_tab import ScoresTab
from foldstudio.ui.tabs.tab import Tab
from foldstudio.ui.widgets.basics import STRETCH, button, column, frame, named, restyle, row
from foldstudio.ui.widgets.controls import DropDown
from foldstudio.ui.widgets.notice_view import NoticeView
from foldstudio.ui.worker import Worker


class Preview(QWidget):
    taken = Signal(object)

    def __init__(self, session: Session, worker: Worker, export: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self._table: Table | None = None
        self.overview, self.groups, self.data = (
            OverviewTab(session, worker),
            GroupsTab(session, worker),
            DataTab(session, worker),
        )
        self.scores, self.report = ScoresTab(session, worker), ReportTab(session, worker)
        self.leaks, self.columns = LeaksTab(session, worker), ColumnsTab(session, worker)
        self.tabs: tuple[Tab[Any], ...] = (
            self.overview,
            self.groups,
            self.data,
            self.scores,
            self.report,
            self.leaks,
            self.columns,
        )
        # The tab to come back to when there are folds to show.
        self._chosen: Tab[Any] = self.overview
        self.headline, self.findings = NoticeView(sign_size=22), FindingsPanel()
        self.export_button = button("Export…", export, "primary")
        # Taking the focus would enter a half-typed setting, and so disable the button in the middle of the click.
        self.export_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._card = frame("card")
        top = row(self.headline, self.export_button, spacing=16)
        top.setStretch(0, 1)
        top.setAlignment(self.export_button, Qt.AlignmentFlag.AlignTop)
        column(top, self.findings, on=self._card, spacing=5, margins=(14, 8))
        self.bar, self._pages = named(QTabBar(expanding=False), "Preview"), QStackedWidget()
        for tab in self.tabs:
            self.bar.setTabToolTip(self.bar.addTab(tab.title), TERMS[tab.title])
            self._pages.addWidget(tab)
        self.repeat = DropDown()
        self.repeat.setAccessibleName("Repeat to view")
        self.repeat.setMinimumWidth(140)
        layout = column(self._card, 2, row(self.bar, STRETCH, self.repeat), self._pages, on=self, spacing=3)
        layout.setContentsMargins(0, 10, 12, 0)
        layout.setStretchFactor(self._pages, 1)
        self._connect()

    @property
    def tab(self) -> Tab[Any]:
        return self.tabs[self._pages.currentIndex()]

    def refresh(self) -> None:
        session = self._session
        if session.table is not self._table:
            self._table, self._chosen = session.table, self.overview
            self.findings.fold()
            self.overview.show_more(False)
            self.groups.forget()
            self.data.forget()
            self.columns.forget()
            self.report.show_ids.setChecked(False)
            for bar in self.findChildren(QScrollBar):
                bar.setValue(0)
        self._show_notices()
        self._show_repeats()
        self.export_button.setEnabled(session.study is not None)
        self._show_tabs()

    def show_tab(self, tab: Tab[Any]) -> None:
        self._chosen = tab
        self._show_tabs()

    def show_groups(self, groups: tuple[int, ...]) -> None:
        """Several groups as a list, or the rows of a single one."""
        if self._session.study is not None:
            tab = self.groups if len(groups) > 1 and self._session.settings.group else self.data
            tab.show_only(groups)
            self.show_tab(tab)

    def find_text(self) -> None:
        tab = self.tab if isinstance(self.tab, GroupsTab | ColumnsTab) else self.data
        self.show_tab(tab)
        tab.search.setFocus()
        tab.search.selectAll()

    def _connect(self) -> None:
        self.bar.currentChanged.connect(lambda index: self.show_tab(self.tabs[index]))
        self.repeat.activated.connect(self._session.view_repeat)
        for source in (self.headline, self.findings, self.scores, self.leaks):
            source.taken.connect(self._take)
        for tab in (self.overview, self.groups):
            tab.group_clicked.connect(lambda group: self.show_groups((group,)))

    def _take(self, offer: Offer) -> None:
        session = self._session
        match offer:
            case Act(action=Action.SHOW_LEAKS):
                self.show_tab(self.leaks)
            case Act(action=Action.SEARCH_AGAIN) if session.study is not None:
                session.search.start(session.study)
            case Dismiss(finding=finding):
                dialog = DismissDialog(self, offer)

                def dismiss() -> None:
                    session.change(
                        {"dismiss": (*session.settings.dismiss, dismissal_of(finding, dialog.reason.text()))}
                    )

                dialog.accepted.connect(dismiss)
                dialog.open()
            case _:
                self.taken.emit(offer)

    def _show_notices(self) -> None:
        notice, working = headline(self._session), self._session.unsettled
        # Holding the card's height while the next folds are made keeps the charts from jumping.
        self._card.setMinimumHeight(self._card.height() if working and self._session.latest else 0)
        self.headline.show_notice(notice)
        restyle(self._card, "tone", notice.tone if notice else "")
        self.findings.setEnabled(not working)
        if not working or self._session.review is None:
            is_asking = notice is not None and notice.tone == "prompt"
            self.findings.show_notices(notes(self._session), aside(self._session), not is_asking)

    def _show_repeats(self) -> None:
        if self._session.working:
            return
        count = self._session.study.plan.repeats if self._session.study else 1
        if count != self.repeat.count():
            self.repeat.clear()
            self.repeat.addItems([f"Repeat {number} of {count}" for number in range(1, count + 1)])
        self.repeat.setCurrentIndex(self._session.repeat)
        self.repeat.setVisible(count > 1)

    def _show_tabs(self) -> None:
        session = self._session
        has_folds = session.study is not None or session.working
        usable = [has_folds or not tab.needs_folds for tab in self.tabs]
        usable[self.tabs.index(self.groups)] &= bool(session.settings.group)
        shown = next(tab for tab in (self._chosen, self.overview, self.data) if usable[self.tabs.index(tab)])
        self.bar.blockSignals(True)
        for index, enabled in enumerate(usable):
            self.bar.setTabEnabled(index, enabled)
        self.bar.setCurrentIndex(self.tabs.index(shown))
        self.bar.blockSignals(False)
        self._pages.setCurrentWidget(shown)
        for tab in self.tabs:
            tab.refresh(tab is shown)
