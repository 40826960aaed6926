"""These small values hold the figures behind the charts of scores. Rows are weighted by the chosen unit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from foldstudio.base.arrays import Floats
from foldstudio.scoring.estimates import Interval, Score


@dataclass(frozen=True)
class Estimate:
    """An estimate is a figure with its 95% interval. If the value is None, the interval's note says why."""

    value: float | None
    interval: Interval


@dataclass(frozen=True)
class Bin:
    """A bin holds about a tenth of the weight, of rows with like predictions. Tied predictions share a bin."""

    rows: int
    # Of the total weight.
    share: float
    # The mean prediction and the mean outcome: rates with exposure, and shares for classes.
    expected: float
    actual: float
    # For the mean outcome.
    interval: Interval


@dataclass(frozen=True)
class Calibration:
    """This says whether predictions are the right size. Both figures are 1 if they are."""

    actual_over_expected: Estimate
    slope: Estimate
    # From the lowest predictions to the highest. They make both the lift chart and the calibration chart.
    bins: tuple[Bin, ...]


@dataclass(frozen=True, eq=False)
class Curve:
    """A curve runs from (0, 0) to (1, 1) in about 200 points at most.

    A ROC curve has the false positive rate as x and the true positive rate as y. A Lorenz curve has the share of the
    weight as x, lowest predictions first, and the share of the outcome as y.
    """

    kind: Literal["roc", "lorenz"]
    x: Floats
    y: Floats


@dataclass(frozen=True)
class DoubleLiftBin:
    """This holds the mean outcome and both models' mean predictions, for rows on which the models disagree alike."""

    rows: int
    share: float
    actual: float
    first: float
    second: float


@dataclass(frozen=True)
class DoubleLift:
    """The bins run from where the first model predicts least, relative to the second, to where it predicts most."""

    first: str
    second: str
    bins: tuple[DoubleLiftBin, ...]


@dataclass(frozen=True)
class Segment:
    """A segment holds one model's figures on the rows that share a value of a column."""

    label: str
    # The same, or a stand-in such as "Segment 3" where the label is an ID. Use it unless IDs are to be shown.
    label_without_id: str
    rows: int
    groups: int
    exposure: float | None
    score: Estimate
    actual_over_expected: Estimate

    @property
    def has_interval_within_group(self) -> bool:
        return self.groups == 1 and any(one.interval.bounds for one in (self.score, self.actual_over_expected))


@dataclass(frozen=True)
class ModelMeasures:
    """These are one model's figures beyond its score."""

    # In per cent: how much of the way from the baseline's score to a perfect one the model goes.
    gain: Estimate
    # None for predicted labels.
    calibration: Calibration | None = None
    # None for labels, for more than two classes, and for an outcome with values below 0.
    curve: Curve | None = None
    segments: tuple[Segment, ...] = ()


@dataclass(frozen=True)
class Ranking:
    """This orders the models, best first, and says whether the data can tell the best from the next."""

    # The models that have a score, without the baselines.
    order: tuple[str, ...]
    # The second model, or the baseline if there is only one model.
    rival: str
    # How much better the best model scores than its rival, on the rows that both predict; below 0 if it is worse.
    lead: Score
    can_tell: bool
    # Whether the best model is shown to be better than the baseline.
    beats_baseline: bool
    # The answer in words: which model is best, by how much, and whether the data can tell.
    sentence: str

    @property
    def best(self) -> str:
        return self.order[0]


@dataclass(frozen=True)
class Measures:
    """These are all the figures beyond the scores themselves."""

    # By the model's name.
    models: Mapping[str, ModelMeasures] = field(default_factory=dict)
    ranking: Ranking | None = None
    # Of the two best models.
    double_lift: DoubleLift | None = None
    # The column that the segments come from.
    by: str | None = None
    # What the intervals of segments of a single group rest on, if there are any.
    by_note: str | None = None
