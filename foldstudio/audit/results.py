"""What an audit gives the fronts, the charts and the report."""

import math
from dataclasses import dataclass

from foldstudio.audit.fold_outcomes import FoldOutcomes
from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.findings import Finding
from foldstudio.base.variables import Variable
from foldstudio.engine.plan import Shape


@dataclass(frozen=True, eq=False)
class Check:
    # The code of its finding: invalid-plan, group-leak or time-leak.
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
    """How one column falls across the folds."""

    variable: Variable
    # Rows by fold and by class or band.
    counts: Ints
    # Only for numbers, and per unit of exposure if there is one. NaN for a fold without a value.
    means: Floats | None
    overall_mean: float | None
    mix_gap: float
    mean_gap: float


@dataclass(frozen=True, eq=False)
class Balance:
    """One repeat's folds, a holdout's parts, or the validation windows of a time plan."""

    shape: Shape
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
        return math.hypot(self.size_gap, *(gap for s in self.spreads for gap in (s.mix_gap, s.mean_gap)))


@dataclass(frozen=True, eq=False)
class SplitSizes:
    """One entry per split, over all repeats."""

    labels: tuple[str, ...]
    train_rows: Ints
    validate_rows: Ints
    # Only with a time column, as ranks: the first and last time of each side, or -1 for an empty side.
    train_times: Ints | None = None
    validate_times: Ints | None = None
