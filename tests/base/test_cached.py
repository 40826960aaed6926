import threading
from concurrent.futures import ThreadPoolExecutor

from foldstudio.base.cached import cached_property


def test_a_thread_does_not_wait_for_another_and_both_get_the_same_value():
    started, go_on = threading.Event(), threading.Event()

    class Slow:
        @cached_property
        def value(self):
            if not started.is_set():
                started.set()
                assert go_on.wait(10)
            return object()

    slow = Slow()
    with ThreadPoolExecutor(1) as thread:
        late = thread.submit(lambda: slow.value)
        assert started.wait(10)
        first = slow.value
        go_on.set()
        assert late.result() is first is slow.value is not Slow().value
