"""Sets up the memory allocators for work that makes and drops many arrays of a few megabytes."""

import ctypes
import os
import platform
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def reuse_freed_memory() -> None:
    """Lower the peak, and spare the system from handing out fresh pages. Call it before Arrow or a thread starts."""
    if sys.platform != "linux":
        return
    if os.uname().machine == "x86_64":
        # Of Arrow's allocators this has the lowest peak, but not every build has it.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "jemalloc")
    if platform.libc_ver()[0] == "glibc":
        # With one heap, what one thread has freed can serve another.
        for option, value in ((_M_ARENA_MAX, 1), (_M_MMAP_THRESHOLD, 2**25), (_M_TRIM_THRESHOLD, 2**28)):
            ctypes.CDLL(None).mallopt(option, value)
