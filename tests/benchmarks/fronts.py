"""Runs one job through the API, the command line and the window."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

import foldstudio
from foldstudio.base.remedy import Remedy
from tests.benchmarks.timing import time_call, time_module

USUAL = {"group": "policy", "outcome": "loss"}


@dataclass(frozen=True)
class Job:
    source: Path
    settings: dict = field(default_factory=dict)
    # What to write, and with which suffix.
    writes: dict = field(default_factory=dict)

    @property
    def is_project(self):
        return self.source.suffix == ".foldstudio"

    @property
    def request(self):
        paths = {name: str(self.source.with_name(f"written_{name}{suffix}")) for name, suffix in self.writes.items()}
        return paths | {"force": True} if paths else {}

    @property
    def keywords(self):
        return {} if self.is_project else {k: v for k, v in (USUAL | self.settings).items() if v is not None}


def options(keywords):
    return [word for name, value in keywords.items() for word in Remedy("", name, value).as_option().split()]


def through_api(job):
    def work():
        call = foldstudio.open_project if job.is_project else foldstudio.make_folds
        folds = call(job.source, **job.keywords)
        folds.summary()
        folds.export(**job.request)

    return time_call(work)


def through_command_line(job):
    command = "verify" if job.is_project else "audit" if "fold_column" in job.settings else "make"
    return time_module("foldstudio", command, job.source, *options(job.keywords | job.request))


def through_window(job):
    """On the display if there is one, else offscreen."""
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    run = time_module("tests.benchmarks.window", json.dumps(job.request), job.source, *options(job.keywords))
    return json.loads(run.output)
