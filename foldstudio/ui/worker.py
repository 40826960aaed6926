"""The threads besides the window's: the worker for what the user waits for, and background lanes for slow jobs."""

import gc
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled, watched_by

T = TypeVar("T")
_POLL_SECONDS = 0.05
_LONGEST_HAND_OVER_SECONDS = 0.25
_COLLECT_EVERY_MS = 500


@dataclass(frozen=True)
class Progress:
    activity: str
    done: float | None = None


@dataclass(eq=False)
class _Job:
    slot: str
    done: Callable[[Any], None]
    failed: Callable[[BaseException], None] | None
    stop: threading.Event = field(default_factory=threading.Event)


class Lane(QObject):
    """A thread that runs jobs in turn. `activity` describes a job until it reports its own progress.

    An error other than bad input, cancelling or lack of memory also goes to `sys.excepthook`.
    """

    _posted = Signal(object)

    def __init__(self, activity: str, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.activity, self.progress = activity, Progress(activity)
        self._jobs: dict[str, _Job] = {}
        self._running: _Job | None = None
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="foldstudio")
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def has_jobs(self) -> bool:
        return bool(self._jobs)

    def start(
        self,
        slot: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: Callable[[BaseException], None] | None = None,
    ) -> None:
        self.drop(slot)
        job = self._jobs[slot] = _Job(slot, done, failed)
        self._executor.submit(self._run, job, work)

    def drop(self, slot: str) -> None:
        self.interrupt(slot)
        self._jobs.pop(slot, None)

    def interrupt(self, slot: str) -> None:
        """Ask the slot's job to stop, and still hear how it ended: it may have been too late."""
        if slot in self._jobs:
            self._jobs[slot].stop.set()

    def interrupt_all(self) -> None:
        for slot in self._jobs:
            self.interrupt(slot)

    def on_gui_thread(self, work: Callable[[], T]) -> T:
        """For a job that needs a widget: waits while the window's thread does `work`."""
        answer: Future[T] = Future()
        self._posted.emit(partial(_answer, answer, work))
        while not wait([answer], _POLL_SECONDS).done:
            # The window's thread may itself be waiting, in `close`.
            if self._running is not None and self._running.stop.is_set() and answer.cancel():
                raise Cancelled
        return answer.result()

    def close(self) -> None:
        """Stop every job and wait for the thread, so that an export has finished or cleaned up."""
        for slot in list(self._jobs):
            self.drop(slot)
        self._executor.shutdown(cancel_futures=True)

    def _run(self, job: _Job, work: Callable[[], object]) -> None:
        def watch(activity: str, done: float | None) -> None:
            if job.stop.is_set():
                raise Cancelled
            self.progress = Progress(activity, done)

        self._running = job
        try:
            with watched_by(watch):
                watch(self.activity, None)
                self._hand_over(job, work(), None)
        except (Exception, Cancelled) as error:
            self._hand_over(job, None, error)

    def _hand_over(self, job: _Job, result: object, error: BaseException | None) -> None:
        """Delay the next job until the window has taken this result, so that they do not contend for the GIL."""
        taken_in = threading.Event()
        self._posted.emit(partial(self._land, job, result, error))
        self._posted.emit(taken_in.set)
        if not job.stop.is_set():
            taken_in.wait(_LONGEST_HAND_OVER_SECONDS)

    def _land(self, job: _Job, result: object, error: BaseException | None) -> None:
        if self._jobs.get(job.slot) is not job:
            return
        del self._jobs[job.slot]
        if error is None:
            job.done(result)
            return
        if job.failed is not None:
            job.failed(error)
        if job.failed is None or not isinstance(error, InputError | Cancelled | MemoryError):
            sys.excepthook(type(error), error, error.__traceback__)

    def _call(self, posted: Callable[[], None]) -> None:
        posted()


class Worker(Lane):
    """The lane for the preview, saving and exporting. It owns the background lanes, which never hold it up."""

    lane_added = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__("Working", parent)
        self._background: dict[str, Lane] = {}

    @property
    def busy(self) -> bool:
        """Whether any lane has a job."""
        return any(lane.has_jobs for lane in (self, *self._background.values()))

    def background(self, activity: str) -> Lane:
        """The lane for one kind of slow job, such as "Scoring", with its own progress and Cancel in the status bar."""
        if activity not in self._background:
            self._background[activity] = Lane(activity, self)
            self.lane_added.emit(self._background[activity])
        return self._background[activity]

    def close(self) -> None:
        # All are told to stop before any is waited for.
        for lane in self._background.values():
            lane.interrupt_all()
        self.interrupt_all()
        for lane in self._background.values():
            lane.close()
        super().close()


def _answer(answer: Future[T], work: Callable[[], T]) -> None:
    if answer.set_running_or_notify_cancel():
        try:
            answer.set_result(work())
        except Exception as error:
            answer.set_exception(error)


def favour_gui_thread(parent: QObject) -> None:
    """Set the interpreter up for a window beside a busy worker."""
    # One repaint takes the interpreter's lock hundreds of times, and by default waits 5 ms for it each time.
    sys.setswitchinterval(0.0002)
    # Collecting on the worker would destroy Qt objects on the wrong thread.
    gc.disable()
    timer = QTimer(parent, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()


def _collect_what_is_due() -> None:
    due = [age for age, count in enumerate(gc.get_count()) if count > gc.get_threshold()[age]]
    if due:
        gc.collect(max(due))
