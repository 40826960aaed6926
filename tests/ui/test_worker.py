import multiprocessing
import threading

import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled, report_progress
from foldstudio.base.system.child_process import run_in_child
from foldstudio.ui.models.notices import problem_notice
from foldstudio.ui.worker import Worker
from tests.base.system.child_work import hang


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


def test_a_background_lane_holds_up_neither_the_worker_nor_another_lane(qtbot, worker):
    go_on, landed = threading.Event(), []
    worker.background("Fitting").start("slot", lambda: go_on.wait(60), landed.append)
    worker.background("Searching").start("slot", lambda: "found", landed.append)
    worker.start("slot", lambda: "saved", landed.append)
    qtbot.waitUntil(lambda: len(landed) == 2)
    assert set(landed) == {"found", "saved"} and worker.busy and not worker.has_jobs
    go_on.set()
    qtbot.waitUntil(lambda: not worker.busy)


def test_closing_kills_the_child_process_of_a_background_lane(qtbot, worker):
    lane = worker.background("Fitting")
    lane.start("slot", lambda: run_in_child("Fitting", hang), print)
    qtbot.waitUntil(lambda: lane.progress.activity.isdigit(), timeout=60_000)
    (child,) = multiprocessing.active_children()
    worker.close()
    assert child.exitcode < 0 and not worker.busy
