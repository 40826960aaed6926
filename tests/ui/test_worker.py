import threading

import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled, report_progress
from foldstudio.ui.models.notices import problem_notice
from foldstudio.ui.worker import Worker


@pytest.fixture
def worker(qapp):
    worker = Worker()
    yield worker
    worker.close()


def test_only_the_newest_job_of_a_slot_lands(qtbot, worker):
    landed, finished = [], threading.Event()
    worker.start("slot", lambda: "old", landed.append)
    worker.start("other", finished.set, lambda _: None)
    assert finished.wait(10)
    worker.start("slot", lambda: "new", landed.append)
    qtbot.waitUntil(lambda: not worker.busy)
    assert landed == ["new"]


def test_work_runs_off_this_thread_and_can_hop_back(qtbot, worker):
    threads = []
    worker.start("slot", lambda: (threading.get_ident(), worker.on_gui_thread(threading.get_ident)), threads.extend)
    qtbot.waitUntil(lambda: not worker.busy)
    assert threads[0] != threads[1] == threading.get_ident()


def test_closing_does_not_wait_for_a_job_that_waits_for_it(worker):
    started, drawn = threading.Event(), []
    worker.start("slot", lambda: started.set() or worker.on_gui_thread(lambda: drawn.append(1)), drawn.append)
    assert started.wait(10)
    worker.close()
    assert drawn == []


@pytest.mark.parametrize("checks_again", [True, False])
def test_an_interrupted_job_says_how_it_ended(qtbot, worker, checks_again):
    started, go_on, ends = threading.Event(), threading.Event(), []

    def work():
        started.set()
        go_on.wait(10)
        if checks_again:
            report_progress("Saving")
        return "written"

    worker.start("slot", work, ends.append, lambda error: ends.append(type(error)))
    assert started.wait(10)
    worker.interrupt("slot")
    go_on.set()
    qtbot.waitUntil(lambda: not worker.busy)
    assert ends == [Cancelled if checks_again else "written"]


@pytest.mark.parametrize(("error", "reported"), [(InputError("No."), 0), (KeyError("bug"), 1)])
def test_only_our_own_errors_are_reported_as_faults(qtbot, worker, error, reported):
    failures = []

    def work():
        raise error

    with qtbot.captureExceptions() as faults:
        worker.start("slot", work, print, failures.append)
        qtbot.waitUntil(lambda: not worker.busy)
    assert (failures, len(faults)) == ([error], reported)


def test_running_out_of_memory_is_a_notice_and_not_a_fault(qtbot, worker):
    def work():
        raise MemoryError

    problems = []
    with qtbot.captureExceptions() as faults:
        worker.start("slot", work, print, problems.append)
        qtbot.waitUntil(lambda: not worker.busy)
    assert not faults
    assert "ran out of memory" in problem_notice(problems[0]).text
