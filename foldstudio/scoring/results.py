"""These values hold finished scores for the window, the command line, the API and the report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from foldstudio.base.arrays import Floats
from foldstudio.base.cached import cached_property
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.measures.segment_values import Factor, Sites
from foldstudio.scoring.measures.values import Estimate, Measures

# A paired test cannot see the luck of fitting again, which can move a gain by a few points.
_LUCK_OF_REFITTING = 5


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
    # Only where predictions are missing: the baseline's score on the rows that have one.
    baseline_on_same_rows: Score | None = None
    # Whether a probability for what happened was so small that the metric clipped it.
    is_clipped: bool = False
    # The final score, on the test part. It is None unless it was asked for.
    test: "ModelScores | None" = None
    # Only for a rule that needs no model: what it predicts, such as "each policy's own mean".
    title: str = ""
    # Whether that rule uses the history of the row's own group.
    by_group: bool = False
    # Whether it is a tariff that was scaled to the training rows' total. Its actual over expected is the loss ratio.
    is_rebased: bool = False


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
class Rung:
    """A rung holds a model's gain, in per cent, under one way of holding rows out."""

    # rows, runs, times or a column's name.
    new: str
    # Completes "If the model must predict new".
    label: str
    is_plan: bool
    gain: Estimate
    # The change of settings that makes it the plan.
    remedy: Remedy | None
    # The lower limit of the plan's gain over this rung, paired on the same rows.
    least_drop: float

    @property
    def gain_text(self) -> str:
        value = self.gain.value
        return "undefined" if value is None else f"{round(value, 1) + 0.0:,.{1 if abs(value) < 9.95 else 0}f}%"


@dataclass(frozen=True)
class Ladder:
    """The ladder holds one model's rungs, highest first. They share their rows and their baseline."""

    model: str
    baseline: str
    rungs: tuple[Rung, ...]
    rows: int
    is_sampled: bool

    @property
    def plan(self) -> Rung:
        return next(one for one in self.rungs if one.is_plan)

    @property
    def halving(self) -> list[Rung]:
        """List the rungs that halve the plan's gain, if gain and drop are beyond chance. Rows are never advised."""
        gain = self.plan.gain
        if gain.value is None or gain.value <= 0 or not gain.interval.excludes_zero:
            return []
        luck = min(gain.value / 2, _LUCK_OF_REFITTING)
        harder = (one for one in self.rungs if one.new != "rows" and one.least_drop > luck)
        return [one for one in harder if one.gain.value is not None and one.gain.value <= gain.value / 2]


@dataclass(frozen=True)
class Scores:
    """These are all the scores of one study, with the findings about them."""

    metric: str
    unit: str
    # The rules that need no model: overall-mean, group-mean, and then those that suit the plan and the metric.
    baselines: tuple[ModelScores, ...]
    # The best of them, which gains are measured against. By a metric of ranking, one that is not by group is guessing.
    baseline: ModelScores
    predictions: tuple[ModelScores, ...] = ()
    comparisons: tuple[Comparison, ...] = ()
    findings: tuple[Finding, ...] = ()
    # Of two classes, the one that a probability is of.
    positive: str | None = None
    # The names of those predictions that are the reference models'.
    fitted: tuple[str, ...] = ()
    # Whether the folds' unlike class shares bias a ranking of all rows together.
    is_pooling_biased: bool = False
    # What a reader of the tables should know about figures other than the chosen score.
    notes: tuple[str, ...] = ()
    # How the predictions were read, where the data decided that.
    readings: tuple[str, ...] = ()
    # None until the reference models, and then the rungs, have been fitted.
    ladder: Ladder | None = None
    # By the model's name, where the groups are sites.
    sites: Mapping[str, Sites] = field(default_factory=dict)
    work_out_factors: Callable[[], Mapping[str, tuple[Factor, ...]]] = field(default=dict, repr=False, compare=False)
    work_out_measures: Callable[[], Measures] = field(default=Measures, repr=False, compare=False)
    work_out_leakage: Callable[[], Leakage | None] = field(default=lambda: None, repr=False, compare=False)

    @cached_property
    def measures(self) -> Measures:
        """Return the gains, calibration, curves, segments and ranking. They take time, so ask off the GUI thread."""
        return self.work_out_measures()

    @cached_property
    def factors(self) -> Mapping[str, tuple[Factor, ...]]:
        """Return each model's factors, worst first. They take time too."""
        return self.work_out_factors()

    @cached_property
    def leakage(self) -> Leakage | None:
        """Return what splitting by row would add to the scores. Few readers ask for it."""
        return self.work_out_leakage()
