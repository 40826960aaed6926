"""Runs first in the frozen application on Linux, so that a file manager that it starts does not load its Qt.

PyInstaller's launcher points LD_LIBRARY_PATH at the application's libraries. This process has read that by now.
"""

import os

os.environ.pop("LD_LIBRARY_PATH", None)
if "LD_LIBRARY_PATH_ORIG" in os.environ:
    os.environ["LD_LIBRARY_PATH"] = os.environ["LD_LIBRARY_PATH_ORIG"]
