"""Puts a second core to use, for work that releases the interpreter's lock."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import TypeVar

from foldstudio.base.progress import Cancelled, report_progress, watched_by

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_SECONDS_PER_WAIT = 0.1


def two_at_a_time(step: Callable[[_Item], _Result], items: Iterable[_Item], activity: str) -> list[_Result]:
    """Return each item's result, in order. This pays for short steps that stay in Arrow and NumPy.

    The work can be cancelled between steps, and the steps' own progress is not passed on.
    """
    executor, results = ThreadPoolExecutor(2), []
    try:
        for result in executor.map(step, items):
            report_progress(activity)
            results.append(result)
    finally:
        executor.shutdown(cancel_futures=True)
    return results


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
