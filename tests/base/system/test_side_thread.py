import threading

import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled, report_progress, watched_by
from foldstudio.base.system.side_thread import on_side_thread, two_at_a_time


def test_the_work_runs_beside_the_block_and_can_be_waited_for():
    in_block, seen = threading.Event(), []
    with on_side_thread(lambda: seen.append(in_block.wait(30))) as finish:
        in_block.set()
        finish()
        assert seen == [True]


def test_an_error_in_the_work_reaches_whoever_waits():
    def refuse():
        raise InputError("No.")

    with on_side_thread(refuse) as finish, pytest.raises(InputError, match="No"):
        finish()


def test_ctrl_c_stops_the_work_before_the_block_is_left():
    stopped = threading.Event()

    def work():
        try:
            for _ in range(3000):
                report_progress("Working")
                stopped.wait(0.01)
        except Cancelled:
            stopped.set()

    with pytest.raises(KeyboardInterrupt), on_side_thread(work):
        raise KeyboardInterrupt
    assert stopped.is_set()


def test_results_keep_their_order_when_a_later_step_ends_first():
    second_is_done = threading.Event()

    def step(item):
        if item == 0:
            assert second_is_done.wait(30)
        second_is_done.set()
        return 2 * item

    assert two_at_a_time(step, range(5), "Doubling") == [0, 2, 4, 6, 8]


def test_cancelling_drops_the_steps_that_have_not_started():
    started = []

    def step(item):
        started.append(item)
        threading.Event().wait(0.01)

    def cancel(*_):
        raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        two_at_a_time(step, range(1000), "Waiting")
    assert len(started) < 1000
