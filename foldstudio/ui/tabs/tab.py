"""A page of the preview, which is worked out only while it is in view."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from foldstudio.base.arrays import Ints
from foldstudio.base.words import CELL
from foldstudio.study.study import Study
from foldstudio.ui.models.grids.grid import GridColumn
from foldstudio.ui.models.grids.pasting import Pasted, as_pasted
from foldstudio.ui.models.notices import problem_notice
from foldstudio.ui.models.session import Session
from foldstudio.ui.widgets.basics import STRETCH, button, column, paragraph, row
from foldstudio.ui.widgets.clipboard import copy_table
from foldstudio.ui.widgets.grid_view import GridView
from foldstudio.ui.worker import Worker

T = TypeVar("T")
_UPDATING = "Updating…"
_BLINK_MS = 150


class Tab(QFrame, Generic[T]):
    """A tab dims its contents once they are out of date, until `present` replaces them."""

    title = ""
    needs_folds = True
    # A slow tab names its work here, which then runs on a background lane once the findings are in.
    background_activity = ""
    # A passing message, for the status bar.
    said = Signal(str)

    def __init__(self, session: Session, worker: Worker) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.session, self.worker = session, worker
        self._lane = worker.background(self.background_activity) if self.background_activity else worker
        self.body = QWidget()
        column(self.body, on=self, margins=(4, 4))
        self._veil = _Veil(self, self.refresh)
        self._asked: object = None
        self._shown: object = None

    @property
    def is_current(self) -> bool:
        return self._shown is not None and self._shown == self._wanted()

    @property
    def study(self) -> Study:
        assert self.session.study is not None
        return self.session.study

    def subject(self) -> object:
        """Return the values that the tab's contents depend on."""
        return self.session.study, self.session.repeat

    def job(self) -> Callable[[], T]:
        """The work to do for the present subject, which must not look at the session or at a widget."""
        raise NotImplementedError

    def present(self, contents: T) -> None:
        raise NotImplementedError

    def refresh(self, in_view: bool = True) -> None:
        wanted = self._wanted() if in_view and not self.is_current else None
        if not self.is_current:
            self._shown = None
            if wanted is None or wanted != self._asked:
                self._veil.draw(_UPDATING, at_once=not in_view)
        if wanted is None:
            self._lane.drop(self.title)
        elif wanted != self._asked:
            self._lane.start(self.title, self.job(), self._land, self._fail)
        self._asked = wanted

    def cancel(self) -> None:
        """Stop its job on the worker. A background lane has a Cancel of its own."""
        self.worker.interrupt(self.title)

    def let_copy(self, view: GridView) -> None:
        """Give one of the tab's tables the actions that copy its cells for a spreadsheet."""

        def copy(columns: tuple[GridColumn, ...], rows: Ints, with_header: bool) -> None:
            def copied(pasted: Pasted) -> None:
                copy_table(pasted)
                self.said.emit(f"Copied {CELL.counted(len(rows) * len(columns))}.")

            if columns and self.is_current:
                work = partial(as_pasted, columns, rows, with_header)
                self.worker.start("copy", work, copied, lambda error: self.said.emit(problem_notice(error).text))

        view.add_action("&Copy", QKeySequence.StandardKey.Copy, lambda: copy(*view.selected_block(), False))
        view.add_action("Copy with &headings", "Ctrl+Shift+C", lambda: copy(*view.selected_block(), True))
        view.add_action("Copy the whole &table", "", lambda: copy(view.cells.grid.columns, view.cells.rows, True))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._veil.setGeometry(self.rect().adjusted(4, 4, -4, -4))

    def _wanted(self) -> object:
        session = self.session
        # The findings may need the same results, which would otherwise be worked out on both threads.
        too_early = session.unsettled if self.background_activity else session.working
        waits = too_early or session.table is None or (self.needs_folds and session.study is None)
        return None if waits else self.subject()

    def _land(self, contents: T) -> None:
        self._shown, self._asked = self._asked, None
        self._veil.lift()
        self.present(contents)

    def _fail(self, error: BaseException) -> None:
        self._asked = None
        self._veil.draw(problem_notice(error).text, at_once=True)
        self._veil.again.show()


class _Veil(QWidget):
    """This overlay dims a stale tab. It appears after a short delay, so that a quick update does not flash."""

    def __init__(self, parent: QWidget, try_again: Callable[[], None]) -> None:
        super().__init__(parent)
        self._words = paragraph(_UPDATING, scale=1.14)
        self._words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.again = button("Try again", try_again)
        column(STRETCH, self._words, row(STRETCH, self.again, STRETCH), STRETCH, on=self, margins=(40, 0))
        self._blink = QTimer(self, singleShot=True, interval=_BLINK_MS)
        self._blink.timeout.connect(self.show)

    def draw(self, words: str, at_once: bool) -> None:
        self._words.setText(words)
        self.again.hide()
        if at_once:
            self.show()
        elif not self._blink.isActive():
            self._blink.start()

    def lift(self) -> None:
        self._blink.stop()
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self.palette().base().color()
        colour.setAlphaF(0.9)
        QPainter(self).fillRect(self.rect(), colour)
