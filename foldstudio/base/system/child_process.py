"""Runs work in a child process, so that it can be killed even inside a library call that never reports progress."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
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
    # In a list, so that this copy of the arrays is freed once it is sent.
    pickled = [pickle.dumps(work, pickle.HIGHEST_PROTOCOL)]
    # Forking a process that has threads is not safe, and would copy the window.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(theirs,), daemon=True)
    with ours:
        with theirs:
            child.start()
        try:
            return cast(T, _await_result(child, ours, pickled, activity))
        finally:
            child.kill()
            child.join()


def _await_result(child: BaseProcess, pipe: Connection, work: list[bytes], activity: str) -> object:
    done = None
    while True:
        # Also while the child is silent, since this is where the watcher cancels.
        report_progress(activity, done)
        # On Windows the pipe stays open if the child dies before it takes its end. So the child itself is
        # watched too, and gets its work only once it asks, since sending would block for ever.
        if not wait([pipe, child.sentinel], _POLL_SECONDS):
            continue
        try:
            if not pipe.poll():
                raise EOFError
            kind, value = pipe.recv()
            if kind == "ready":
                pipe.send_bytes(work.pop())
                continue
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
        parent.send(("ready", None))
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
