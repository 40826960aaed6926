"""Defines what a pickled plan holds, which is plain values and arrays, and reads those of earlier releases.

Releases 1.0.0 and 2.0.0 pickled our classes by name: `Plan`, `Labelling` and `Membership` in `engine.plan`, `Windows`
in `engine.time.windows` and `RowSignature` in `api.row_match`. To move one, leave an alias, as at the end of this file.
"""

import sys
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from foldstudio.api.row_match import RowSignature
from foldstudio.base.errors import InputError
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.engine.time.windows import Windows

Plain: TypeAlias = dict[str, Any]

_FORMAT = 3
# The stored keys. Renaming one of these fields needs a new format.
_LABELLING = ("codes", "labels", "validated", "trains")
_WINDOWS = ("times", "starts", "firsts", "ends", "folds", "test")
_SIGNATURE = ("columns", "sequences", "index_checksum", "index_order", "index_sequence")


def to_plain(plan: Plan, signature: RowSignature | None) -> Plain:
    """Keep what splitting needs. A back-test keeps its windows, which take less room than a column for each split."""
    is_back_test = isinstance(plan.labellings, Windows)
    return {
        "format": _FORMAT,
        "shape": plan.shape,
        "windows": _fields(plan.labellings, _WINDOWS) if is_back_test else None,
        "labellings": [] if is_back_test else [_fields(one, _LABELLING) for one in plan.labellings],
        "inner": [_fields(one, _LABELLING) for one in plan.inner],
        "inner_names": plan.inner_names,
        "signature": signature and _fields(signature, _SIGNATURE),
    }


def from_plain(stored: Plain) -> tuple[Plan, RowSignature | None]:
    if stored["format"] > _FORMAT:
        raise InputError("These folds were pickled by a later release of Fold Studio. Upgrade to load them.")
    windows, signature = stored["windows"], stored["signature"]
    plan = Plan(
        stored["shape"],
        Windows(**windows) if windows else tuple(Labelling(**one) for one in stored["labellings"]),
        inner=tuple(Labelling(**one) for one in stored["inner"]),
        inner_names=stored["inner_names"],
    )
    return plan, signature and RowSignature(**signature)


def _fields(value: object, names: tuple[str, ...]) -> Plain:
    return {name: getattr(value, name) for name in names}


class _WindowsOfRelease1(Windows):
    """A back-test of 1.0.0 trained on all earlier times, up to a gap."""

    def __setstate__(self, state: Plain) -> None:
        starts = state["starts"]
        super().__init__(state["times"], starts, np.zeros_like(starts), starts - state["gap"], state["folds"])


def _alias(module: str, **classes: type) -> None:
    """Let pickle find classes in a module that is gone. Every pickled plan loads this file before it asks for them."""
    vars(sys.modules.setdefault(module, ModuleType(module))).update(classes)


_alias("foldstudio.engine.windows", Windows=_WindowsOfRelease1)
