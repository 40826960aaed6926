"""Defines a search for one kind of leak: what it is given, and what it gives back."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from foldstudio.audit.findings.context import PlanContext
from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.findings import Finding
from foldstudio.table.columns.roles import Columns
from foldstudio.table.dataset import Dataset

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class LeakContext:
    """Holds what every search may look at. Nothing here but `plan_context` changes with the seed or the folds."""

    columns: Columns
    # Whether the plan is meant to keep groups whole, and to train on the past only.
    whole_groups: bool
    in_time_order: bool
    # None for a search that does not declare `uses_plan`.
    plan_context: PlanContext | None = None
    kept: dict[Hashable, Any] = field(default_factory=dict, repr=False)
    # The columns that the user has left out of the models, which can give nothing away.
    excluded_columns: tuple[str, ...] = ()
    # Whether folds of whole groups come before a later test part, which may hold the same groups.
    whole_before_test: bool = False

    @property
    def data(self) -> Dataset:
        return self.columns.data

    @property
    def folds_keep_groups(self) -> bool:
        """This is true if no group is meant to be on both sides of a split, whatever the test part holds."""
        return self.whole_groups or self.whole_before_test

    @property
    def holds_out_new_units(self) -> bool:
        """This is true if held-out rows should be strangers to the training rows, as they should without any group."""
        return self.folds_keep_groups or not (self.data.groups.is_grouped or self.in_time_order)

    @property
    def planned(self) -> PlanContext:
        """This is the plan with its balance, for a search that declares `uses_plan`."""
        if self.plan_context is None:
            raise LookupError("A search that looks at the plan must declare uses_plan.")
        return self.plan_context

    def are_parted(self, rows: Ints) -> Bools:
        """Mark each pair of rows, given as a column, that any of the plan's labellings puts into two parts."""
        sides = (labelling.codes[rows] for labelling in self.planned.plan.labellings)
        return np.asarray(np.any([(one[0] != one[1]) & (one >= 0).all(axis=0) for one in sides], axis=0))

    def keep(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """Do work that does not depend on the plan once, for all searches and across a changed seed."""
        value: T = self.kept[key] if key in self.kept else self.kept.setdefault(key, work_out())
        return value


@dataclass(frozen=True, eq=False)
class SearchResult:
    """Holds what one search found. `SearchResult()` means that it looked and found nothing.

    A warning among the findings is a suspicion, which keeps the verdict amber until it is dismissed. Give each column
    its own finding where a user could accept one column and not another.
    """

    findings: tuple[Finding, ...] = ()
    # Why the data could not be checked, as a clause: "no identifying columns".
    unchecked: str | None = None
    # A sentence on what was sampled or left out. It must hold no ID and no cell's value.
    note: str | None = None
    # Suspected pairs of IDs, as the text columns "first", "second" and "traits" (the names of those that agree).
    pairs: pa.Table | None = None
    # False if it is unchecked because this data or plan cannot have such a leak. Only the JSON then mentions it.
    applies: bool = True


@dataclass(frozen=True)
class Search:
    """Declares one search. Its `run` calls `report_progress` often, which is where it is cancelled."""

    # The code of its findings.
    code: str
    # What it looks for, as a row's heading: "One entity under two IDs".
    title: str
    run: Callable[[LeakContext], SearchResult]
    # Whether it looks at the plan too. If not, its result is kept when only the plan changes.
    uses_plan: bool = False
