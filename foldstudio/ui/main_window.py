"""The main window: the start screen or the workspace, under the menus."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from foldstudio.study.sample_data import SAMPLE_PATHS
from foldstudio.table.read_settings import ReadSettings
from foldstudio.ui.commands import Commands
from foldstudio.ui.loading import load_in_steps
from foldstudio.ui.menus import EXPORT_KEY, KeyBeforeEditors, Menus
from foldstudio.ui.models import offers
from foldstudio.ui.models.fitter import FITTING
from foldstudio.ui.models.notices import headline
from foldstudio.ui.models.session import Session
from foldstudio.ui.panels.start_screen import StartScreen
from foldstudio.ui.preferences import Preferences
from foldstudio.ui.theme import SYSTEM, Theme, application_icon
from foldstudio.ui.widgets.status_bar import StatusBar
from foldstudio.ui.worker import Worker

if TYPE_CHECKING:
    from foldstudio.ui.panels.preview import Preview
    from foldstudio.ui.panels.workspace import Workspace

_FIRST_SIZE = QSize(1360, 900)
_LEAST_ROOMY_HEIGHT = 700


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        self._preferences = Preferences()
        self.theme = Theme(self._preferences.text("appearance", SYSTEM), self)
        self.worker = Worker(self)
        self.status = StatusBar(self.worker, self._cancel)
        self.session = Session(
            self.worker, self.worker.background("Searching for leaks"), self.worker.background(FITTING)
        )
        self.commands = Commands(self, self.session, self.worker)
        self.workspace: Workspace | None = None
        self.start = StartScreen(
            self.commands.browse, self.commands.open_sample, self.commands.open_trial, self.commands.open
        )
        self._pages = QStackedWidget()
        self._menus = Menus(self, self.session, self.commands, self.theme, self.once_current, self.export)
        self._remembered: Path | None = None
        self._leaving = False
        self._when_current: Callable[[], object] | None = None
        self._pages.addWidget(self.start)
        self.setCentralWidget(self._pages)
        self.setStatusBar(self.status)
        self.start.notice.taken.connect(self.take)
        self.commands.said.connect(self.status.say)
        self.session.listen(self._refresh)
        if not self.restoreGeometry(self._preferences.layout("geometry")):
            self._take_first_size()
        self._refresh()

    @property
    def preview(self) -> "Preview":
        assert self.workspace is not None
        return self.workspace.preview

    def load_workspace(self) -> None:
        """To be called once the window shows, and before a file is opened: jobs run in turn."""
        load_in_steps(self.worker, self._add_workspace)

    def export(self) -> None:
        self.once_current(lambda: self.commands.export(self.preview.report.switches))()

    def once_current(self, act: Callable[[], object]) -> Callable[[], None]:
        """Wrap `act` so that it waits for the folds of the settings on screen, including one still being typed."""

        def when_ready() -> None:
            self._when_current = None
            if self.workspace is not None and (refusal := self.workspace.settings.commit_typing()):
                self.status.say(f"Nothing was done yet. {refusal}")
                return
            self._when_current = act
            self._act_if_current()

        return when_ready

    def take(self, offer: offers.Offer) -> None:
        match offer:
            case offers.Apply(changes=changes):
                self.session.request(changes)
            case offers.Choose(setting="predictor"):
                self.session.ask_about_predictors()
            case offers.Choose(setting=setting) if setting in ReadSettings.declarations():
                self.commands.open_import()
            case offers.Choose(setting=setting) if self.workspace is not None:
                self.workspace.settings.invite(setting)
            case offers.ShowGroups(groups=groups):
                self.preview.show_groups(groups)
            case offers.OpenAnew(path=path, settings=settings):
                self.session.open_anew(path, settings)
            case offers.Act(action=offers.Action.NAME_PARTS):
                self.commands.name_parts()
            case offers.Act(action=offers.Action.FIND_DATA):
                self.commands.find_data()
            case offers.Act(action=offers.Action.VOUCH_FOR_DATA):
                self.session.vouch_for_data()
            case offers.Act(action=offers.Action.RETRY):
                self.session.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _dropped_files(event.mimeData()):
            self.commands.open_files(paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._leaving or self.commands.free_to_leave):
            event.ignore()
            self.commands.leave(self._leave)
            return
        self._preferences.keep("geometry", self.saveGeometry())
        if self.workspace is not None and self.workspace.isVisible():
            self._preferences.keep("splitter", self.workspace.saveState())
        self.hide()
        self.worker.close()

    def _take_first_size(self) -> None:
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() * 0.9))
        if self.height() < _LEAST_ROOMY_HEIGHT:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _leave(self) -> None:
        self._leaving = True
        self.close()

    def _cancel(self) -> None:
        self.worker.interrupt("copy")
        if self.session.unsettled:
            self.session.cancel()
        elif self.workspace is not None:
            self.preview.tab.cancel()

    def _add_workspace(self) -> None:
        from foldstudio.ui.panels.workspace import Workspace

        self.workspace = Workspace(self.session, self.worker, self.commands.open_import, self.export)
        self.workspace.restoreState(self._preferences.layout("splitter"))
        self._pages.addWidget(self.workspace)
        self._menus.preview = self.preview
        KeyBeforeEditors(EXPORT_KEY, self.workspace)
        self.preview.taken.connect(self.take)
        for tab in self.preview.tabs:
            tab.said.connect(self.status.say)
        self._refresh()

    def _refresh(self) -> None:
        session, shown = self.session, self.session.project or self.session.path
        if self.workspace is not None:
            self.workspace.refresh()
        if self.workspace is not None and session.table is not None:
            if self._pages.currentWidget() is not self.workspace:
                self._pages.setCurrentWidget(self.workspace)
                self.workspace.setFocus()
            self._remember(shown)
        else:
            self.start.show_notice(headline(session))
            self.start.show_recent(self._preferences.recent_files())
            self._pages.setCurrentWidget(self.start)
        self.setWindowTitle(f"{shown.name}[*] – Fold Studio" if shown else "Fold Studio[*]")
        self.setWindowModified(session.unsaved)
        self.status.show_fingerprint(session.result.fingerprint if session.result else None)
        self._menus.refresh()
        self._act_if_current()

    def _act_if_current(self) -> None:
        if self._when_current is not None and not self.session.unsettled:
            act, self._when_current = self._when_current, None
            if self.session.study is not None:
                act()

    def _remember(self, path: Path | None) -> None:
        if path is not None and path not in (self._remembered, *SAMPLE_PATHS):
            self._remembered = path
            self._preferences.add_recent_file(path)
            self._preferences.keep("open_folder", str(path.resolve().parent))


def _dropped_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
