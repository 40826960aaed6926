"""These values hold finished scores for the window, the command line, the API and the report."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from foldstudio.base.arrays import Floats
from foldstudio.base.findings import Finding


@dataclass(frozen=True)
class Score:
    """A score has a value, or else None and the reason why it is undefined."""

    value: float | None
    reason: str | None = None


@dataclass(frozen=True)
class Interval:
    """This is a cluster-robust 95% interval. Its note says why it or a limit is None, or what it assumes."""

    bounds: tuple[float | None, float | None] | None
    note: str | None = None
    # Whether a limit of 0 is itself ruled out: the sign is known, but the size could be as small as you like.
    zero_is_limit: bool = False

    @property
    def excludes_zero(self) -> bool:
        low, high = self.bounds or (None, None)
        return self.zero_is_limit or (low is not None and low > 0) or (high is not None and high < 0)

    def negated(self) -> "Interval":
        if self.bounds is None:
            return self
        low, high = (None if limit is None else -limit for limit in self.bounds)
        return replace(self, bounds=(high, low))


@dataclass(frozen=True)
class GroupLoss:
    """This records how much of a model's total loss one group causes."""

    group: int
    rows: int
    share_of_loss: float


@dataclass(frozen=True, eq=False)
class ModelScores:
    """These are the scores of one model or baseline. Each mapping by unit has the chosen unit first."""

    name: str
    scored_rows: int
    # The chosen metric under each unit.
    by_unit: Mapping[str, Score]
    # The chosen metric in each split, with rows weighted as the chosen unit says; NaN where it is undefined.
    by_split: Floats
    # Only for predictions: every metric that suits the outcome, the chosen one first, under each unit.
    by_metric: Mapping[str, Mapping[str, Score]] | None = None
    interval: Interval | None = None
    worst_groups: tuple[GroupLoss, ...] = ()
    why_units_differ: str | None = None
    # The chosen metric and unit in each repeat; None where a repeat has no predictions or no score.
    by_repeat: tuple[float | None, ...] = ()
    # Only where predictions are missing: the overall mean's score on the rows that have one.
    baseline_on_same_rows: Score | None = None
    # Whether a probability for what happened was so small that the metric clipped it.
    is_clipped: bool = False


@dataclass(frozen=True)
class Comparison:
    """A comparison holds the first model's score minus the second's, on the rows that both predict."""

    first: str
    second: str
    rows: int
    difference: Score
    interval: Interval
    # The name of the better model, where the interval shows that there is one.
    better: str | None = None


@dataclass(frozen=True)
class Leakage:
    """This holds the squared error of predicting each group's training mean, under row-wise and grouped folds."""

    metric: str
    row_wise: float
    grouped: float


@dataclass(frozen=True)
class Scores:
    """These are all the scores of one study, with the findings about them."""

    metric: str
    unit: str
    # overall-mean and group-mean, then zero where always predicting 0 is the score to beat.
    baselines: tuple[ModelScores, ...]
    predictions: tuple[ModelScores, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    leakage: Leakage | None = None
    findings: tuple[Finding, ...] = ()
    # Of two classes, the one that a probability is of.
    positive: str | None = None
    # Whether the folds' unlike class shares bias a ranking of all rows together.
    is_pooling_biased: bool = False
    # What a reader of the tables should know about figures other than the chosen score.
    notes: tuple[str, ...] = ()
