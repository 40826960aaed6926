import threading

import pytest

from foldstudio.base.errors import InputError
from foldstudio.base.progress import Cancelled, report_progress
from foldstudio.base.system.side_thread import on_side_thread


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
