"""Runs inside the frozen window as a custom splitter, to show the smoke test what no output of the window shows."""

from functools import partial
from pathlib import Path

import numpy as np
from rapidfuzz.process import cpdist
from sklearn.ensemble import HistGradientBoostingRegressor

from foldstudio.base.system.child_process import run_in_child


def probe(*_: object) -> None:
    """Fit trees in a child process, as the window does, and leave the finding in probe.txt."""
    numbers = np.arange(100.0)
    trees = run_in_child("Fitting", partial(HistGradientBoostingRegressor().fit, numbers[:, None], numbers))
    (likeness,) = cpdist(["Anna"], ["Anne"])
    Path("probe.txt").write_text(f"{trees.n_iter_} trees, {likeness:.0f}% alike", encoding="utf-8")
