"""Scores, as the fronts and the report show them."""

from collections.abc import Mapping
from dataclasses import dataclass

from foldstudio.base.arrays import Floats
from foldstudio.base.findings import Finding


@dataclass(frozen=True)
class Score:
    """A value, or None with the reason why it is undefined."""

    value: float | None
    reason: str | None = None


@dataclass(frozen=True)
class Interval:
    """A 95% interval from the groups, or None with the reason. A note on one that exists is a caution."""

    bounds: tuple[float, float] | None
    note: str | None = None


@dataclass(frozen=True)
class GroupLoss:
    group: int
    rows: int
    share_of_loss: float


@dataclass(frozen=True, eq=False)
class ModelScores:
    """One prediction column or baseline. Mappings of units hold the chosen unit first."""

    name: str
    scored_rows: int
    # The chosen metric under each unit.
    by_unit: Mapping[str, Score]
    # The chosen metric in each split; NaN where it is undefined.
    by_split: Floats
    # Only for predictions: every metric that suits the outcome, the chosen one first, under each unit.
    by_metric: Mapping[str, Mapping[str, Score]] | None = None
    interval: Interval | None = None
    worst_groups: tuple[GroupLoss, ...] = ()
    why_units_differ: str | None = None


@dataclass(frozen=True)
class Comparison:
    """The first model's score less the second's, on the rows that both predict."""

    first: str
    second: str
    rows: int
    difference: Score
    interval: Interval


@dataclass(frozen=True)
class Leakage:
    """Each group's own mean as a predictor, by squared error, under row-wise and under grouped folds."""

    metric: str
    row_wise: float
    grouped: float


@dataclass(frozen=True)
class Scores:
    metric: str
    unit: str
    # overall-mean and group-mean.
    baselines: tuple[ModelScores, ...]
    predictions: tuple[ModelScores, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    leakage: Leakage | None = None
    findings: tuple[Finding, ...] = ()
