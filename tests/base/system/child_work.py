"""Work for a child process, which imports it by name."""

import os
import signal
import sys
import time

from foldstudio.base.progress import report_progress


def double(values):
    report_progress("Doubling", 0.5)
    return values * 2, os.getpid(), [name for name in sys.modules if name.startswith(("PySide6", "foldstudio.ui"))]


def fail(error):
    raise error


def die():
    os.kill(os.getpid(), signal.SIGTERM)


def hang():
    """Reports its process ID, and then nothing more."""
    report_progress(str(os.getpid()))
    time.sleep(600)
