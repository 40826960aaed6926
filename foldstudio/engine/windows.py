"""Reads the back-test within a pickle of release 1.0.0, such as a saved search, which names this module."""

from typing import Any

import numpy as np

from foldstudio.engine.time import windows


class Windows(windows.Windows):
    """That release stored one gap for all splits, where each split now has its first and last training time."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        starts = state["starts"]
        vars(self).update(state, firsts=np.zeros_like(starts), ends=starts - state["gap"])
