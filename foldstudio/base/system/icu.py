"""Lets Qt start in an Anaconda environment on Windows."""

import sys
from contextlib import suppress

_SEARCH_SYSTEM32_ONLY = 0x800


def load_system_icu() -> None:
    """Load Windows' own Unicode library, which Qt is built for, before Qt finds Anaconda's of the same name."""
    if sys.platform == "win32":
        import ctypes

        # Everything but the window and the report works without it.
        with suppress(OSError):
            ctypes.WinDLL("icuuc.dll", winmode=_SEARCH_SYSTEM32_ONLY)
