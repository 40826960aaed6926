"""Asks the user's own function for splits, and accepts them only if they pass the checks."""

import runpy
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from foldstudio.audit.results import Check
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.words import quoted
from foldstudio.engine.methods.custom import fault_in_pairs, plan_from_pairs
from foldstudio.engine.plan import Plan
from foldstudio.table.dataset import Dataset

if TYPE_CHECKING:
    import pandas as pd


class Rejected(Exception):
    def __init__(self, reason: str, anonymous: str | None = None) -> None:
        super().__init__(reason)
        self.reasons = (reason, anonymous or reason)

    def finding(self, default_method: str) -> Finding:
        named, anonymous = (
            f"The custom splitter was not used. {reason} The {default_method} method made these folds instead."
            for reason in self.reasons
        )
        return Finding("splitter-rejected", "warning", named, anonymous)


def custom_plan(splitter: object, data: Dataset, folds: int, frame: "pd.DataFrame | None") -> Plan:
    """Excluded rows are kept from the function, so it cannot put them in a split."""
    function = _loaded(splitter)
    rows = np.flatnonzero(data.groups.included)
    outcome = None if data.outcome is None else data.outcome.values_at(rows)
    arguments = (len(rows), folds, _frame(data, frame).iloc[rows], outcome)
    try:
        # What the function prints must not get into the command line's JSON.
        with redirect_stdout(sys.stderr):
            result = function(*arguments)
            pairs = None if result is None else [(np.array(train), np.array(held)) for train, held in result]
    except (Exception, SystemExit) as error:
        kind = type(error).__name__
        raise Rejected(f"It failed with {kind}: {str(error).rstrip('.')}.", f"It failed with {kind}.") from error
    if not pairs:
        raise Rejected("It returned no splits.")
    if fault := fault_in_pairs(pairs, len(rows)):
        raise Rejected(fault)
    return plan_from_pairs([(rows[train], rows[held]) for train, held in pairs], len(data.table))


def reject_if_failed(checks: Iterable[Check]) -> None:
    for check in checks:
        if check.finding:
            raise Rejected(check.finding.text(show_ids=True), check.finding.text(show_ids=False))


def _frame(data: Dataset, own: "pd.DataFrame | None") -> "pd.DataFrame":
    import pandas as pd

    if own is not None:
        return own
    return pd.DataFrame({column.name: column.cells.to_pandas() for column in data.table.columns})


def splitter_name(splitter: object) -> str:
    """The function's name, without any folder."""
    if isinstance(splitter, str):
        path, _, name = splitter.rpartition(":")
        return f"{PureWindowsPath(path).name}:{name}"
    return str(getattr(splitter, "__name__", type(splitter).__name__))


def _loaded(splitter: object) -> Callable[..., Any]:
    """Return the function. This is the only place where the user's code is run from a file."""
    if callable(splitter):
        return splitter
    path, _, name = str(splitter).rpartition(":")
    if not path or not name.isidentifier():
        raise InputError(f"Name the splitter as FILE.py:NAME, not as {quoted(str(splitter))}.")
    if not Path(path).is_file():
        raise InputError(f"The splitter file {quoted(path, 200)} does not exist.")
    try:
        with redirect_stdout(sys.stderr):
            function = runpy.run_path(path).get(name)
    except (Exception, SystemExit) as error:
        raise InputError(f"The splitter file {quoted(path, 200)} does not run: {error!r}") from error
    if not callable(function):
        raise InputError(f"The splitter file {quoted(path, 200)} has no function named {name}.")
    return cast("Callable[..., Any]", function)
