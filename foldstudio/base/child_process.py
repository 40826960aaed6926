"""Runs work in a child process, so that it can be killed even inside a library call that never reports progress."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import TypeVar, cast

from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress, watched_by

T = TypeVar("T")
_POLL_SECONDS = 0.05
_DIED = (
    "The work ended before it was done, most likely because the computer ran out of memory. "
    "Close other programs, or use fewer rows or columns."
)


def run_in_child(activity: str, work: Callable[[], T]) -> T:
    """Return what `work` returns in a new process, passing on its progress, InputError and MemoryError.

    `work` and its result must be picklable. `activity` is reported until the work reports its own. Whatever ends
    the wait, such as Cancelled or Ctrl+C, kills the child, so `work` should write no files.
    The child imports the program's main module, so the API must not call this: users' scripts would run twice.
    """
    pickled = pickle.dumps(work, pickle.HIGHEST_PROTOCOL)
    # Forking a process that has threads is not safe, and would copy the window.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(theirs,), daemon=True)
    # Sending large arrays blocks until the child has started and read them, and Cancel must not wait for that.
    sender = threading.Thread(target=_send, args=(ours, pickled))
    del pickled
    with ours:
        with theirs:
            child.start()
        try:
            sender.start()
            return cast(T, _await_result(ours, activity))
        finally:
            child.kill()
            child.join()
            if sender.is_alive():
                sender.join()


def _send(child: Connection, pickled: bytes) -> None:
    # The thread that waits for the result notices a dead child.
    with suppress(OSError):
        child.send_bytes(pickled)


def _await_result(child: Connection, activity: str) -> object:
    done = None
    while True:
        # Also while the child is silent, since this is where the watcher cancels.
        report_progress(activity, done)
        try:
            kind, value = child.recv() if child.poll(_POLL_SECONDS) else ("progress", (activity, done))
        except (EOFError, OSError):
            raise InputError(_DIED) from None
        if kind == "result":
            return value
        if kind == "error":
            raise cast(Exception, value)
        activity, done = value


def _serve(parent: Connection) -> None:
    # A terminal sends Ctrl+C to the child as well. The parent decides what happens.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # A broken connection means that the parent is gone, and there is nobody to tell.
    with suppress(OSError):
        try:
            with watched_by(lambda activity, done: parent.send(("progress", (activity, done)))):
                parent.send(("result", parent.recv()()))
        except (InputError, MemoryError) as error:
            parent.send(("error", error))
        except Exception:
            # As text, because not every exception can be pickled and no traceback can.
            parent.send(("error", RuntimeError(f"The child process failed.\n{traceback.format_exc()}")))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
