"""Launches the real window with a command line, works it, and prints the timings as JSON.

python -m tests.benchmarks.window REQUEST_AS_JSON [FILE SETTINGS]

The request may hold "export" (what to write), "changes" (how many to make) and, in place of a file, either "parts"
(paths to audit together, with "settings") or "sample" (to open the sample and fit the reference models).
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

LAUNCHED = time.perf_counter()


def steps(window, request, timings):
    """Start some work at each step and name it. It is over when the worker is idle and the window is painted.

    A step whose name ends in "settled" also waits for the search and the fit. The first one counts from the launch.
    """
    session = window.session
    if "parts" in request:
        from foldstudio.settings.settings import Settings

        parts = tuple((path, path.stem) for path in map(Path, request["parts"]))
        session.open_parts(parts, Settings(**request["settings"]))
    if "sample" in request:
        window.commands.open_sample()
    yield "first preview"
    if session.study is None:
        raise SystemExit(f"No folds were made: {session.problem}")
    timings["stall at launch"], timings["stall"] = timings["stall"], 0
    if "sample" in request:
        session.change({"fit": ("linear", "trees")})
        window.preview.bar.setCurrentIndex([tab.title for tab in window.preview.tabs].index("Scores"))
    yield "settled"
    timings["settled"] += timings["first preview"]
    timings["stall until settled"] = timings["stall"]
    if session.search.leaks is None or (session.settings.fit and session.study.fits is None):
        raise SystemExit(f"Not finished: {session.search.problem or session.fitter.problem or session.fitter.question}")
    changes = range(2, 2 + request.get("changes", 1))
    for change in changes:
        session.change(changed_setting(session.settings, change))
        yield f"change {change}"
        yield "change settled"
    timings["change"] = median(timings.pop(f"change {change}") for change in changes)
    for index, tab in list(enumerate(window.preview.tabs))[1:]:
        window.preview.bar.setCurrentIndex(index)
        yield f"{tab.title} tab"
    if request.get("export"):
        start_export(window, request["export"])
        yield "export"
    timings["stall"] = max(timings["stall"], timings["stall at launch"])


def changed_setting(settings, number):
    """Change the seed, or else the weighting unit where there is no seed or a new one would start another fit."""
    from foldstudio.settings.applicability import applicable_settings

    if "seed" in applicable_settings(settings) and not settings.fit:
        return {"seed": number}
    return {"unit": ("record", "group", "fold")[number % 3]}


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
        if window.workspace is None:
            return
        if self.steps is None:
            self.steps = steps(window, self.request, self.timings)
            self.step = next(self.steps)
        if window.worker.busy if self.step.endswith("settled") else window.worker.has_jobs:
            return
        window.repaint()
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
