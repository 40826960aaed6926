"""Launches the real window with a command line, works it, and prints the timings as JSON.

python -m tests.benchmarks.window EXPORT_REQUEST_AS_JSON FILE [SETTINGS]
"""

import json
import sys
import tempfile
import time

LAUNCHED = time.perf_counter()


def steps(window, request, timings):
    """Each step starts some work and names it. It is over when the worker is idle and the window is painted."""
    from foldstudio.study.settings.applicability import applicable_settings

    yield "first preview"
    session = window.session
    if session.study is None:
        raise SystemExit(f"No folds were made: {session.problem}")
    for change in (2, 3, 4):
        has_seed = "seed" in applicable_settings(session.settings)
        session.change({"seed": change} if has_seed else {"unit": ("record", "group", "fold")[change % 3]})
        yield f"change {change}"
    timings["change"] = sorted(timings.pop(f"change {change}") for change in (2, 3, 4))[1]
    for index, tab in list(enumerate(window.preview.tabs))[1:]:
        window.preview.bar.setCurrentIndex(index)
        yield f"{tab.title} tab"
    if request:
        start_export(window, request)
        yield "export"


def start_export(window, request):
    from foldstudio.export.export import export_study
    from foldstudio.export.request import ExportRequest
    from foldstudio.ui.chart_rendering import renderer

    study, render = window.session.study, renderer(window.worker)
    window.worker.start("export", lambda: export_study(study, ExportRequest(**request), render), lambda _: None)


class Driver:
    def __init__(self, application, request):
        self.application, self.request = application, request
        self.timings = {"stall": 0}
        self.steps = self.step = self.ticked = None
        self.started = LAUNCHED

    def tick(self):
        now = time.perf_counter()
        window = next((one for one in self.application.topLevelWidgets() if hasattr(one, "session")), None)
        if window is None:
            return
        self.timings.setdefault("shown", now - LAUNCHED)
        self.timings["stall"] = max(self.timings["stall"], now - (self.ticked or now))
        self.ticked = now
        if window.workspace is None or window.worker.busy:
            return
        window.repaint()
        if self.steps is None:
            self.steps = steps(window, self.request, self.timings)
            self.step = next(self.steps)
        self.timings[self.step] = time.perf_counter() - self.started
        self.started = time.perf_counter()
        self.step = next(self.steps, None)
        if self.step is None:
            print(json.dumps(self.timings))
            self.application.exit()


def main():
    from PySide6.QtCore import QSettings, QTimer
    from PySide6.QtWidgets import QApplication

    from foldstudio.cli.main import run

    application = QApplication([])
    driver = Driver(application, json.loads(sys.argv[1]))
    timer = QTimer(interval=5, timeout=driver.tick)
    timer.start()
    with tempfile.TemporaryDirectory() as preferences:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        return run(sys.argv[2:])


if __name__ == "__main__":
    sys.exit(main())
