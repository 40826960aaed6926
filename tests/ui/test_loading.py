import subprocess
import sys

PROGRAM = """
import sys, threading
from PySide6.QtWidgets import QApplication
from foldstudio.ui.loading import load_in_steps
from foldstudio.ui.worker import Worker

class Watch:
    def find_spec(self, name, *_):
        if name.startswith(("PySide6", "pyqtgraph", "foldstudio.charts.view")):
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
