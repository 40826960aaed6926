"""What the menus and the buttons do with files: open, import, save and export.

The dialogs and the core are imported where they are used, so that the window can show before they are loaded.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QWidget

from foldstudio.export.request import PROJECT_SUFFIX, ExportRequest
from foldstudio.settings.cover import COVER
from foldstudio.settings.settings import Settings
from foldstudio.study.sample_data import SAMPLE_PATH, SAMPLE_PATHS, SAMPLE_SETTINGS, TRIAL_PATH, TRIAL_SETTINGS
from foldstudio.ui.dialogs.copy_command import copy_command
from foldstudio.ui.dialogs.messages import ask_about_unsaved, tell
from foldstudio.ui.models.notices import problem_notice
from foldstudio.ui.models.session import Session
from foldstudio.ui.preferences import Preferences
from foldstudio.ui.widgets.file_choosers import (
    TABLES,
    TABLES_AND_PROJECTS,
    choose_file,
    choose_files,
    choose_project_name,
)
from foldstudio.ui.worker import Worker

if TYPE_CHECKING:
    from foldstudio.study.study import Study

Then = Callable[[], object]


class Commands(QObject):
    said = Signal(str)

    def __init__(self, window: QWidget, session: Session, worker: Worker) -> None:
        super().__init__(window)
        self._window, self._session, self._worker = window, session, worker
        self._preferences = Preferences()
        self._saving = False
        self._after_saving: Then | None = None

    def browse(self) -> None:
        choose_files(self._window, "Open", TABLES_AND_PROJECTS, self.open_files)

    def open_files(self, paths: list[Path], settings: Settings | None = None) -> None:
        """Open one file, or several as the parts of an audit. Ask for the parts unless the names settle them."""
        if len(paths) == 1:
            self.open(paths[0], settings)
            return
        from foldstudio.existing_folds.parts.names import names_from_paths
        from foldstudio.ui.dialogs.parts_dialog import PartsDialog

        def audit(names: list[str]) -> None:
            self.leave(partial(self._session.open_parts, tuple(zip(paths, names, strict=True)), settings))

        if any(path.suffix.lower() == PROJECT_SUFFIX for path in paths):
            tell(self._window, "A project is opened on its own. Several files can be opened only if all are tables.")
        elif names := names_from_paths(paths):
            audit(names)
        else:
            PartsDialog(self._window, paths, (), audit).open()

    def name_parts(self) -> None:
        from foldstudio.ui.dialogs.parts_dialog import PartsDialog

        paths, names = zip(*self._session.parts, strict=True)

        def audit(chosen: list[str]) -> None:
            if tuple(chosen) != names:
                self._session.open_parts(tuple(zip(paths, chosen, strict=True)), self._session.settings)

        PartsDialog(self._window, paths, names, audit).open()

    def open(self, path: Path, settings: Settings | None = None) -> None:
        self.leave(partial(self._session.open, path, settings))

    def open_sample(self) -> None:
        self.open(SAMPLE_PATH, SAMPLE_SETTINGS)

    def open_trial(self) -> None:
        self.open(TRIAL_PATH, TRIAL_SETTINGS)

    def close_file(self) -> None:
        self.leave(self._session.close)

    def find_data(self) -> None:
        choose_file(self._window, "Find the project's data", TABLES, self._session.find_data)

    @property
    def free_to_leave(self) -> bool:
        return not (self._saving or self._session.unsaved)

    def leave(self, then: Then) -> None:
        """Call `then` once the current work is saved, or the user has agreed to discard it."""
        if self._saving:
            self._after_saving = then
        elif self._session.unsaved:
            save = partial(self.save, then) if self._session.study else None
            ask_about_unsaved(self._window, self._session.folds_are_kept, save, then)
        else:
            then()

    def open_import(self) -> None:
        from foldstudio.ui.dialogs.import_dialog import ImportDialog

        if self._session.path is not None:
            dialog = ImportDialog(self._window, self._session.path, self._session.settings, self._worker)
            dialog.accepted.connect(lambda: self._session.change(dialog.changes))
            dialog.open()

    def save(self, then: Then | None = None) -> None:
        if self._session.project is None:
            self.save_as(then)
        else:
            self._save_to(then, self._session.project)

    def save_as(self, then: Then | None = None) -> None:
        session = self._session
        if session.path is not None:
            start = session.project or self._export_folder() / (session.path.stem + PROJECT_SUFFIX)
            choose_project_name(self._window, start, partial(self._save_to, then))

    def export(self, switches: dict[str, bool]) -> None:
        from foldstudio.ui.dialogs.export_dialog import ExportDialog

        if (study := self._session.study) is not None:
            dialog = ExportDialog(self._window, study, self._worker, self._export_folder(), switches)
            dialog.exported.connect(lambda request: self._exported(dialog.study, request, dialog.written[0].parent))
            dialog.reload_asked.connect(self._session.reload)
            dialog.open()

    def copy_command(self) -> None:
        from foldstudio.report.command import command_words

        if self._session.study is not None:
            copied = partial(self.said.emit, "Copied the command that makes these folds.")
            copy_command(self._window, command_words(self._session.study), copied)

    def _save_to(self, then: Then | None, path: Path) -> None:
        from foldstudio.export.export import export_study

        study = self._session.study
        if study is None:
            tell(self._window, "The project was not saved, because there are no folds yet.")
            return

        def saved(_: object) -> None:
            self._saving = False
            self._keep(study, path)
            self.said.emit(f"Saved {path.name}.")
            if self._after_saving is not None:
                self.leave(self._after_saving)

        def failed(error: BaseException) -> None:
            self._saving = False
            tell(self._window, problem_notice(error).text)

        self._saving, self._after_saving = True, then
        request = ExportRequest(project=str(path), force=True)
        self._worker.start("save", partial(export_study, study, request), saved, failed)

    def _exported(self, study: "Study", request: ExportRequest, folder: Path) -> None:
        self._preferences.keep("export_folder", str(folder))
        self._preferences.keep("exported_from", str(self._data_folder()))
        self._session.change({name: getattr(study.settings, name) for name in COVER})
        self._keep(study, Path(request.project) if request.project else None)

    def _keep(self, study: "Study", project: Path | None) -> None:
        if project is not None:
            self._preferences.add_recent_file(project)
        self._session.mark_kept(study, project)

    def _data_folder(self) -> Path:
        if self._session.path in (None, *SAMPLE_PATHS):
            documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
            return documents if documents.is_dir() else Path.home()
        assert self._session.path is not None
        return self._session.path.absolute().parent

    def _export_folder(self) -> Path:
        """Return the data's folder, unless the last export of data from that folder went elsewhere."""
        same_data = self._preferences.folder("exported_from") == self._data_folder()
        return (self._preferences.folder("export_folder") if same_data else None) or self._data_folder()
