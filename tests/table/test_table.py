import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from foldstudio.table.table import Table


def test_remembering_waits_for_no_other_thread_and_gives_both_the_same_value():
    table, started, go_on = Table((), [], np.arange(0)), threading.Event(), threading.Event()

    def slowly():
        started.set()
        assert go_on.wait(10)
        return "late"

    with ThreadPoolExecutor(1) as thread:
        late = thread.submit(table.remember, "key", slowly)
        assert started.wait(10)
        assert table.remember("key", lambda: "first") == "first"
        go_on.set()
        assert late.result() == table.remember("key", slowly) == "first"
