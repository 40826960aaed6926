"""The open file, its settings and the folds that follow from them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled
from foldstudio.base.settings.declaration import Stage
from foldstudio.export.request import PROJECT_SUFFIX
from foldstudio.models.names import MODEL_TITLES
from foldstudio.settings.applicability import needs_group, without_inapplicable
from foldstudio.settings.settings import Settings
from foldstudio.settings.targets import NEW_PLACES
from foldstudio.table.read_settings import ReadSettings
from foldstudio.ui.models.auditing import with_their_folds
from foldstudio.ui.models.fitter import FitRequest, Fitter
from foldstudio.ui.models.form.editing import edited, within
from foldstudio.ui.models.history import History
from foldstudio.ui.models.jobs import Jobs
from foldstudio.ui.models.leak_search import LeakSearch

if TYPE_CHECKING:
    from foldstudio.study.study import Study
    from foldstudio.suggestions.columns import Suggestions
    from foldstudio.table.table import Table
    from foldstudio.ui.models.work import Opened, Result, Review

_SLOT = "session"


class Session:
    """A session holds the open file, its settings and their result, which is dropped as soon as a setting changes."""

    def __init__(self, jobs: Jobs, search_lane: Jobs, fit_lane: Jobs) -> None:
        self._jobs = jobs
        self.search = LeakSearch(search_lane, self._notify)
        self.fitter = Fitter(fit_lane, self._take_fitted, self._notify)
        self._listeners: list[Callable[[], None]] = []
        self._data_moved = False
        self._reset(None, None, Settings())

    def _reset(self, path: Path | None, project: Path | None, settings: Settings) -> None:
        self._jobs.drop(_SLOT)
        self.search.forget()
        self.fitter.expect(Settings())
        self.path, self.project, self.settings = path, project, settings
        # For parts in separate files, each file with its part. `path` is then the first.
        self.parts: tuple[tuple[Path, str], ...] = ()
        self.opened: Opened | None = None
        self.result: Result | None = None
        # The last result for the table as it is now read, current or not.
        self._last_result: Result | None = None
        # The last study, current or not, to word the form while the next is made.
        self.latest: Study | None = None
        # The last review, which is that of `result` unless the session is `unsettled`.
        self.review: Review | None = None
        self.problem: BaseException | None = None
        self.repeat = 0
        # A fit that waits for the user to confirm its predictors.
        self.fit_request: FitRequest | None = None
        self._same_data = self._test_is_seen = False
        # Wishes keep the settings that do not apply just now, which come back when they do.
        self._wishes = self._kept = settings
        # The fingerprints of all the folds that have been exported or saved.
        self._kept_folds: set[str] = set()
        self.history = History()
        self._reading = ReadSettings.taken_from(settings)

    def listen(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    @property
    def table(self) -> "Table | None":
        return self.opened.table if self.opened else None

    @property
    def study(self) -> "Study | None":
        return self.result.study if self.result else None

    @property
    def wishes(self) -> Settings:
        return self._wishes

    @property
    def needs_group(self) -> bool:
        return self.opened is not None and needs_group(self.settings)

    @property
    def working(self) -> bool:
        is_open = self.path is not None or self.project is not None
        return is_open and self.result is None and self.problem is None and not self.needs_group

    @property
    def unsettled(self) -> bool:
        """Whether the folds, or their findings, are still to come."""
        reviewed = self.review.study if self.review else None
        return self.working or self.study not in (None, reviewed)

    @property
    def unsaved(self) -> bool:
        """Whether the user has made folds that no project or exported file holds, or found a project's data."""
        return self.latest is not None and (self._data_moved or self.settings != self._kept)

    @property
    def folds_are_kept(self) -> bool:
        """Whether the latest folds are in an exported file or a project, whatever has been changed since."""
        return self.latest is not None and (
            self.latest.origin == "stored" or self.latest.fingerprint in self._kept_folds
        )

    def open(self, path: Path, settings: Settings | None = None) -> None:
        """Open a table or a project. Settings given with a project change the stored ones."""
        is_project = path.suffix.lower() == PROJECT_SUFFIX
        self._reset(None if is_project else path, path if is_project else None, settings or Settings())
        self._data_moved = False
        self.refresh()

    def open_parts(self, parts: tuple[tuple[Path, str], ...], settings: Settings | None = None) -> None:
        """Open several files, each given with the name of its part, to audit them together."""
        self._reset(parts[0][0], None, settings or Settings())
        self.parts, self._data_moved, self._kept = parts, False, Settings()
        self.refresh()

    def open_anew(self, path: Path, settings: Settings) -> None:
        """Make new folds with the settings of a project whose data has changed."""
        if parts := getattr(self.problem, "parts", ()):
            self.open_parts(parts, settings)
            return
        self.open(path, settings)
        self._kept = Settings()

    def find_data(self, path: Path) -> None:
        """Say where the data of the project is now."""
        self.path, self._data_moved, self._same_data = path, True, False
        self.refresh()

    def vouch_for_data(self) -> None:
        """Open the project on the user's word that its data was only saved again."""
        self._same_data = self._data_moved = True
        self.refresh()

    def close(self) -> None:
        self._reset(None, None, Settings())
        self._notify()

    def change(self, changes: Mapping[str, Any]) -> None:
        """Change settings. A value that its setting cannot take raises InputError and changes nothing."""
        if self.opened is not None:
            changes = with_their_folds(changes, self.opened.suggestions, self.settings)
        wishes = edited(self._wishes, changes)
        if changes.get("target") == NEW_PLACES and not wishes.coordinates and self.review:
            wishes = edited(wishes, self.review.coordinates)
        if wishes != self._wishes:
            self.history.record(self._wishes)
            self._wish(wishes)

    def request(self, changes: Mapping[str, Any]) -> None:
        """Change settings at the user's click. A first fit waits until they have confirmed its predictors."""
        if changes.get("fit") and not (self.settings.fit or self._wishes.predictors_confirmed):
            self.change({name: value for name, value in changes.items() if name != "fit"})
            self.ask_about_predictors(changes["fit"])
        else:
            self.change(changes)

    def ask_about_predictors(self, models: tuple[str, ...] = (), ticking: str | None = None) -> None:
        self.fit_request = FitRequest(models or self.settings.fit or tuple(MODEL_TITLES), ticking)
        self._notify()

    def undo(self) -> None:
        self._wish(self.history.undo(self._wishes))

    def redo(self) -> None:
        self._wish(self.history.redo(self._wishes))

    def view_repeat(self, repeat: int) -> None:
        self.repeat = repeat
        self._notify()

    def mark_kept(self, study: "Study", project: Path | None = None) -> None:
        """Note that a study has been exported, or saved as `project`."""
        self._kept = study.settings
        self._test_is_seen |= study.has_scored_test_part
        self._kept_folds.add(study.fingerprint)
        if project is not None:
            self.project, self._data_moved = project, False
            if self.opened is not None and study.origin != "stored":
                # The project now holds other folds than those that were read from it.
                self.opened = replace(self.opened, stored=None)
        self._notify()

    def cancel(self) -> None:
        self._jobs.drop(_SLOT)
        self._fail(Cancelled())

    def reload(self) -> None:
        """Read the data again, as it is on disk now. Stored folds are checked against it."""
        if self.study is not None and self.study.origin == "stored":
            unsaved = {
                name: value for name, value in self.settings.given().items() if value != getattr(self._kept, name)
            }
            self._reset(self.path, self.project, Settings(**unsaved))
        self.opened, self._kept = None, Settings()
        self.refresh()

    def refresh(self) -> None:
        """Start whatever work the settings call for."""
        self._jobs.drop(_SLOT)
        self.search.forget()
        self.fitter.expect(self.settings)
        self._note_test_score()
        self.result = self.problem = None
        path, project, settings = self.path, self.project, self.settings
        reading = ReadSettings.taken_from(settings)
        if project is not None and self.latest is None:
            same_data = self._same_data
            self._jobs.start(_SLOT, lambda: _work().read_project(project, path, same_data), self._restore, self._fail)
        elif path is not None and (self.opened is None or reading != self._reading):
            self.opened = self._last_result = None
            parts = self.parts
            self._jobs.start(
                _SLOT,
                lambda: _work().read_part_files(parts, reading) if parts else _work().read_data(path, reading),
                self._take_table,
                self._fail,
            )
        elif (opened := self.opened) and opened.kinds != settings.kind:
            self._jobs.start(_SLOT, lambda: _work().suggest_anew(opened, settings.kind), self._resuggest, self._fail)
        elif self.opened and not self.needs_group:
            table, earlier = self.opened.table, self._earlier_results()
            for result in earlier:
                if settings.first_change(result.study.settings) >= Stage.VERDICT:
                    self._take_result(replace(result, study=result.study.with_settings(settings)))
                    return
            self._jobs.start(_SLOT, lambda: _work().make_folds(table, settings, earlier), self._take_result, self._fail)
        self._notify()

    def _earlier_results(self) -> list["Result"]:
        """Return the results whose work may serve again, with a project's saved folds before any others."""
        stored = self.opened.stored if self.opened else None
        results = [result for result in (self._last_result, stored) if result is not None]
        return sorted(results, key=lambda result: result.study.origin != "stored")

    def _note_test_score(self) -> None:
        self._test_is_seen |= self.latest is not None and self.latest.has_scored_test_part

    def _wish(self, wishes: Settings) -> None:
        if self.table is not None and self.table.parts:
            wishes = replace(wishes, fold_column=self.table.names[-1:])
        # A score that has been seen cannot be unseen, by Undo or otherwise.
        self._note_test_score()
        if self.settings.test_opened or (self._test_is_seen and not without_inapplicable(wishes).score_test):
            wishes = replace(wishes, test_opened=True)
        self._wishes, self.settings = wishes, without_inapplicable(wishes)
        self.refresh()

    def _take_table(self, opened: "Opened") -> None:
        reading = ReadSettings.taken_from(self.settings)
        read_anew, self._reading, self.opened = reading != self._reading, reading, opened
        if read_anew or self.parts:
            self._wish(within(self._wishes, opened.table))
        else:
            self.refresh()

    def _resuggest(self, suggestions: "Suggestions") -> None:
        assert self.opened is not None
        self.opened = replace(self.opened, suggestions=suggestions, kinds=self.settings.kind)
        self.refresh()

    def _restore(self, opened: "Opened") -> None:
        assert opened.stored is not None
        files = zip(opened.table.sources, opened.table.parts, strict=False)
        self.parts = tuple((source.path, part.name) for source, part in files)
        stored = opened.stored.study
        self.path, self.opened, self.latest = opened.table.sources[0].path, opened, stored
        self._test_is_seen = stored.settings.score_test
        self._kept, self._reading = stored.settings, ReadSettings.taken_from(stored.settings)
        self._wishes = self.settings = edited(stored.settings, self.settings.given())
        self.refresh()

    def _take_result(self, result: "Result") -> None:
        self.result = self._last_result = result
        self.latest = result.study
        self.repeat = min(self.repeat, result.study.plan.repeats - 1)
        self._notify()
        # Jobs run in turn, so this one follows the charts that the listeners have just asked for.
        assert self.opened is not None
        suggestions = self.opened.suggestions
        self._jobs.start(_SLOT, lambda: _work().review(result.study, suggestions), self._take_review, self._fail)

    def _take_review(self, review: "Review") -> None:
        self.review = review
        self.fitter.start(review.study)
        self.search.start(review.study)

    def _take_fitted(self, study: "Study") -> None:
        assert self.result is not None and self.review is not None
        self.result = self._last_result = replace(self.result, study=study)
        self.latest = study
        self.review = replace(self.review, study=study, findings=study.findings_before_search)
        if self.search.problem is None:
            # A model that is nearly perfect is a suspicion too.
            self.search.start(study)
        self._notify()

    def _fail(self, error: BaseException) -> None:
        self.result = None
        # A traceback would keep the job's arrays alive for as long as the message is shown.
        self.problem = error.with_traceback(None) if isinstance(error, InputError) else error
        self._notify()

    def _notify(self) -> None:
        for listener in self._listeners:
            listener()


def _work() -> ModuleType:
    from foldstudio.ui.models import work

    return work
