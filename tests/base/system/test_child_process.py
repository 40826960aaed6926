import multiprocessing
import os
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled, watched_by
from foldstudio.base.settings.remedy import CHOOSE, Remedy
from foldstudio.base.system.child_process import run_in_child
from tests.base.system.child_work import die, double, fail, hang


def test_arrays_and_progress_come_back_from_a_process_without_qt(qapp):
    values, heard = np.arange(500_000), []
    with watched_by(lambda *progress: heard.append(progress)):
        doubled, pid, qt_modules = run_in_child("Starting", partial(double, values))
    assert np.array_equal(doubled, values * 2) and pid != os.getpid() and qt_modules == []
    assert (heard[0], heard[-1]) == (("Starting", None), ("Doubling", 0.5))


def test_bad_input_keeps_its_remedies():
    with pytest.raises(InputError, match="No outcome") as raised:
        run_in_child("Fitting", partial(fail, InputError("No outcome.", Remedy("Choose one", "outcome"))))
    (remedy,) = raised.value.remedies
    assert remedy.setting == "outcome" and remedy.value is CHOOSE


@pytest.mark.parametrize(
    ("work", "error", "words"),
    [
        (partial(fail, MemoryError("full")), MemoryError, "full"),
        (partial(fail, OSError("bug")), RuntimeError, "(?s)in fail.*OSError: bug"),
        (die, InputError, "ran out of memory"),
    ],
)
def test_a_child_that_fails_says_why(work, error, words):
    with pytest.raises(error, match=words):
        run_in_child("Fitting", work)


@pytest.mark.parametrize("still_sending", [False, True])
def test_cancelling_kills_the_child(still_sending):
    children = []

    def cancel(activity, done):
        if still_sending or activity.isdigit():
            children.extend(multiprocessing.active_children())
            raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        run_in_child("Fitting", partial(double, np.arange(500_000)) if still_sending else hang)
    assert len(children) == 1 and children[0].exitcode < 0


@pytest.mark.skipif(sys.platform == "win32", reason="Needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_child_does_not_outlive_its_parent(stop):
    script = """
import signal
from foldstudio.base.system.child_process import run_in_child
from foldstudio.base.progress import watched_by
from tests.base.system.child_work import hang
signal.signal(signal.SIGINT, signal.default_int_handler)
with watched_by(lambda activity, _: activity.isdigit() and print(activity, flush=True)):
    run_in_child("Fitting", hang)
"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]
    ) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.send_signal(signal.Signals[stop])
        # The child shares the parent's output, which therefore ends only once both are gone.
        parent.communicate(timeout=60)
