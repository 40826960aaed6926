"""Asks the user's own function for splits, and accepts them only if they pass the checks."""

import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import numpy as np

from foldstudio.audit.checks.raw_splits import fault_in_pairs
from foldstudio.audit.results import Check
from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding
from foldstudio.engine.methods.custom import plan_from_pairs
from foldstudio.engine.plan import Plan
from foldstudio.study.custom.splitter_code import load_splitter
from foldstudio.study.settings.choices import Choices
from foldstudio.table.dataset import Dataset

if TYPE_CHECKING:
    import pandas as pd


class Rejected(Exception):
    def __init__(self, reason: str, anonymous: str | None = None) -> None:
        super().__init__(reason)
        self.reasons = (reason, anonymous or reason)

    def finding(self, default: Choices) -> Finding:
        named, anonymous = (
            f"The custom splitter was not used. {reason} The {default.method} method made these folds instead."
            for reason in self.reasons
        )
        return Finding("splitter-rejected", "warning", named, anonymous)


def custom_plan(splitter: object, data: Dataset, choices: Choices, frame: "pd.DataFrame | None") -> Plan:
    """Excluded rows are kept from the function, so it cannot put them in a split."""
    function = load_splitter(splitter)
    rows = np.flatnonzero(data.groups.included)
    arguments = (len(rows), choices.folds, _frame(data, frame).iloc[rows], _outcome(data, rows))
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


def _outcome(data: Dataset, rows: Ints) -> Any:
    return None if data.outcome is None else data.outcome.values_at(rows)
