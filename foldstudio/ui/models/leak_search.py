"""The search for leaks in the session's study, which runs on its own lane so that the preview never waits for it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from foldstudio.ui.models.jobs import Jobs

if TYPE_CHECKING:
    from foldstudio.audit.leaks.outcomes import Leaks
    from foldstudio.study.study import Study

_SLOT = "leaks"


class LeakSearch:
    """Holds the search's result, or why it stopped. It has neither while the search is still to come or running."""

    def __init__(self, lane: Jobs, notify: Callable[[], None]) -> None:
        self._lane, self._notify = lane, notify
        self.leaks: Leaks | None = None
        self.problem: BaseException | None = None

    @property
    def has_ended(self) -> bool:
        return self.leaks is not None or self.problem is not None

    def start(self, study: "Study") -> None:
        self.forget()
        self._lane.start(_SLOT, lambda: study.leaks, self._take, self._fail)
        self._notify()

    def forget(self) -> None:
        self._lane.drop(_SLOT)
        self.leaks = self.problem = None

    def _take(self, leaks: "Leaks") -> None:
        self.leaks = leaks
        self._notify()

    def _fail(self, error: BaseException) -> None:
        self.problem = error
        self._notify()
