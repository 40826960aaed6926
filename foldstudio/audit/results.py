"""These values hold the results of an audit for the window, the command line, the API and the report."""

import math
from dataclasses import dataclass

from foldstudio.audit.balance.fold_outcomes import FoldOutcomes
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.findings import Finding
from foldstudio.base.variables import DISTRIBUTION_WEIGHT, MEAN_WEIGHT, Classes, Variable
from foldstudio.engine.plan import Plan


@dataclass(frozen=True, eq=False)
class Check:
    """A check is one requirement of a plan, with the faults that were counted in each split."""

    # The code of its finding, such as group-leak.
    code: str
    # What it ensures, as a statement: "No policy is on both sides of a split".
    claim: str
    # What `faults` counts, in the plural: "policies on both sides".
    counted: str
    # One count per split.
    faults: Ints
    finding: Finding | None

    @property
    def passed(self) -> bool:
        return self.finding is None


@dataclass(frozen=True, eq=False)
class Spread:
    """A spread describes how one column's values are distributed over the folds."""

    variable: Variable
    # Rows by fold and by class or band.
    counts: Ints
    # Only for numbers, and per unit of exposure if there is one. NaN for a fold without a value.
    means: Floats | None
    overall_mean: float | None
    # For classes, the gap in each class's rows. For numbers, an Anderson-Darling distance.
    mix_gap: float
    # The remaining gaps are for numbers only. This one is in standard deviations.
    mean_gap: float = 0.0
    # The gap in the number of rows that have a value.
    count_gap: float = 0.0
    # With exposure, `mix_gap` compares the rates, and this compares the rows' totals in the same way.
    totals_gap: float = 0.0

    @property
    def imbalance(self) -> float:
        """Return this column's contribution to the plan's imbalance."""
        if isinstance(self.variable, Classes):
            return self.mix_gap
        distribution_gap = math.hypot(self.mix_gap, self.totals_gap)
        return math.hypot(self.count_gap, DISTRIBUTION_WEIGHT * distribution_gap, MEAN_WEIGHT * self.mean_gap)


@dataclass(frozen=True, eq=False)
class Balance:
    """This describes how even one repeat's folds, a holdout's parts or a time plan's validation windows are."""

    plan: Plan
    labels: tuple[str, ...]
    rows: Ints
    groups: Ints
    # In rows, groups or exposure, as the study counts size.
    sizes: Floats
    fair_sizes: Floats
    size_gap: float
    # The outcome first, if there is one, then the further balanced columns.
    spreads: tuple[Spread, ...]
    outcomes: FoldOutcomes

    @property
    def imbalance(self) -> float:
        return math.hypot(self.size_gap, *(spread.imbalance for spread in self.spreads))


@dataclass(frozen=True, eq=False)
class SplitSizes:
    """This holds the size and time span of both sides of every split, over all repeats."""

    labels: tuple[str, ...]
    train_rows: Ints
    validate_rows: Ints
    # Only with a time column, as ranks: the first and last time of each side, or -1 for an empty side.
    train_times: Ints | None = None
    validate_times: Ints | None = None
