"""Runs work on a second thread while the caller does something else."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

from foldstudio.base.progress import Cancelled, watched_by

_SECONDS_PER_WAIT = 0.1


@contextmanager
def on_side_thread(work: Callable[[], object]) -> Iterator[Callable[[], None]]:
    """Start the work, and yield a function that waits for it and raises what it raised.

    Leaving the block stops unfinished work at its next `report_progress`.
    """
    has_left = threading.Event()

    def stop_if_left(_activity: str, _done: float | None) -> None:
        if has_left.is_set():
            raise Cancelled

    def run() -> None:
        with watched_by(stop_if_left):
            work()

    def finish() -> None:
        # On Windows, Ctrl+C does not interrupt a wait.
        while not running.done():
            wait([running], _SECONDS_PER_WAIT)
        running.result()

    with ThreadPoolExecutor(1) as executor:
        try:
            running = executor.submit(run)
            yield finish
        finally:
            has_left.set()
