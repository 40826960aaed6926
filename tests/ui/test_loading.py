import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys, threading
from PySide6.QtWidgets import QApplication
from foldstudio.ui.loading import load_in_steps
from foldstudio.ui.worker import Worker

class Watch:
    def find_spec(self, name, *_):
        if name.startswith(("PySide6", "pyqtgraph", "foldstudio.charts.drawing.view")):
            print(threading.current_thread().name)

application = QApplication([])
sys.meta_path.insert(0, Watch())
load_in_steps(worker := Worker(), application.quit)
application.exec()
worker.close()
"""


def test_qt_is_only_ever_imported_on_the_windows_thread():
    ran = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True)
    assert set(ran.stdout.split()) == {"MainThread"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal.")
def test_the_window_closes_when_it_is_told_to_stop(tmp_path):
    program = (
        "import os, signal, sys\n"
        "from PySide6.QtCore import QTimer\n"
        "from PySide6.QtWidgets import QApplication\n"
        "from foldstudio.cli.main import main\n"
        "application = QApplication([])\n"
        "QTimer.singleShot(500, lambda: os.kill(os.getpid(), signal.SIGTERM))\n"
        "sys.exit(main())"
    )
    home = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    assert subprocess.run([sys.executable, "-c", program], env=os.environ | home, timeout=60).returncode == 143
