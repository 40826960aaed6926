"""Lets long work say how far it is and be cancelled, without knowing who is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Watcher: TypeAlias = Callable[[str, float | None], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(BaseException):
    """Raised by a watcher to stop the work. Like KeyboardInterrupt, it passes `except Exception`."""


def report_progress(activity: str, done: float | None = None) -> None:
    """Tell the watcher what is going on and what share of it is done. May raise Cancelled."""
    watcher = _watcher.get()
    if watcher is not None:
        watcher(activity, done)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
