"""Runs one job through the API, the command line and the window."""

import json
import os
import shlex
from dataclasses import dataclass, field
from pathlib import Path

import foldstudio
from foldstudio.base.settings.remedy import Remedy
from tests.benchmarks.timing import time_call, time_module

USUAL = {"group": "policy", "outcome": "loss"}


@dataclass(frozen=True)
class Job:
    # One file, or the files of separate parts.
    source: Path | tuple[Path, ...]
    settings: dict = field(default_factory=dict)
    # What to write, and with which suffix.
    writes: dict = field(default_factory=dict)

    @property
    def files(self):
        return list(self.source) if isinstance(self.source, tuple) else [self.source]

    @property
    def has_parts(self):
        return len(self.files) > 1

    @property
    def is_project(self):
        return self.files[0].suffix == ".foldstudio"

    @property
    def request(self):
        paths = {name: str(self.files[0].with_name(f"written_{name}{suffix}")) for name, suffix in self.writes.items()}
        return paths | {"force": True} if paths else {}

    @property
    def keywords(self):
        return {} if self.is_project else {k: v for k, v in (USUAL | self.settings).items() if v is not None}


def options(keywords):
    return [word for name, value in keywords.items() for word in shlex.split(Remedy("", name, value).as_option())]


def through_api(job):
    def work():
        if job.has_parts:
            folds = foldstudio.audit_folds(job.files, **job.keywords)
        else:
            folds = (foldstudio.open_project if job.is_project else foldstudio.make_folds)(job.source, **job.keywords)
        folds.summary()
        folds.export(**job.request)

    return time_call(work)


def through_command_line(job):
    command = "verify" if job.is_project else "audit" if job.has_parts or "fold_column" in job.settings else "make"
    return time_module("foldstudio", command, *job.files, *options(job.keywords | job.request))


def through_window(job, changes=1):
    request = {"export": job.request, "changes": changes}
    if job.has_parts:
        return in_window(request | {"parts": list(map(str, job.files)), "settings": job.keywords})
    return in_window(request, job.source, *options(job.keywords))


def in_window(request, *arguments):
    """Work the window on the display if there is one, and else offscreen."""
    if not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")
    return json.loads(time_module("tests.benchmarks.window", json.dumps(request), *arguments).output)
