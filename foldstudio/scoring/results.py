"""These values hold finished scores for the window, the command line, the API and the report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from foldstudio.base.arrays import Floats
from foldstudio.base.cached import cached_property
from foldstudio.base.findings import Finding
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.measures.values import Measures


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
    # The final score, on the test part. It is None unless it was asked for.
    test: "ModelScores | None" = None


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
    # The same for each reference model, which is fitted again on the row-wise folds.
    models: Mapping[str, "Leakage"] = field(default_factory=dict)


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
    work_out_measures: Callable[[], Measures] = field(default=Measures, repr=False, compare=False)

    @cached_property
    def measures(self) -> Measures:
        """Return the gains, calibration, curves, segments and ranking. They take time, so ask off the GUI thread."""
        return self.work_out_measures()
