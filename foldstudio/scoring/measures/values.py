"""These small values hold the figures behind the charts of scores. Rows are weighted by the chosen unit."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal

from foldstudio.base.arrays import Floats
from foldstudio.scoring.estimates import Interval
from foldstudio.scoring.measures.thresholds import RankedRisks


@dataclass(frozen=True)
class Estimate:
    """An estimate is a figure with its 95% interval. If the value is None, the interval's note says why."""

    value: float | None
    interval: Interval

    @property
    def is_clearly_positive(self) -> bool:
        return self.interval.excludes_zero and (self.value or 0) > 0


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
    # Whether it is of a rebased tariff, whose actual over expected is the loss ratio of the tariff as given.
    is_rebased: bool = False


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
    # None for predicted labels, and for a score that only ranks.
    calibration: Calibration | None = None
    # None for labels, for more than two classes, and for an outcome with values below 0.
    curve: Curve | None = None
    segments: tuple[Segment, ...] = ()
    # Only for a yes-or-no outcome, or a risk by a horizon.
    risks: RankedRisks | None = None
    # The same figures on the test part, once that has been opened.
    test: "ModelMeasures | None" = None


class Evidence(Enum):
    """This is what the data says of a gap between two scores."""

    # There is no interval, as with too few groups.
    UNTESTED = auto()
    COULD_BE_CHANCE = auto()
    CLEAR = auto()

    @classmethod
    def of(cls, gap: Interval) -> "Evidence":
        if gap.excludes_zero:
            return cls.CLEAR
        return cls.UNTESTED if gap.bounds is None else cls.COULD_BE_CHANCE


@dataclass(frozen=True)
class Lead:
    """A lead is how much better the best model scores than another model, or than a baseline."""

    over: str
    # Below 0 if it scores worse, and None if the two cannot be compared. Models are compared on the same rows.
    size: float | None
    evidence: Evidence

    @property
    def is_clear_win(self) -> bool:
        return self.evidence is Evidence.CLEAR and (self.size or 0) > 0


@dataclass(frozen=True)
class Ranking:
    """This orders the models, best first, and holds the best one's leads. The report puts it into words."""

    # The models that have a score, without the baselines.
    order: tuple[str, ...]
    # The best model's score, and its gain over the baseline in per cent.
    score: float
    gain: float | None
    over_baseline: Lead
    # Over each of the other models, in their order.
    over_models: tuple[Lead, ...]
    # Actual over expected, for each model whose total is far off, beyond chance.
    miscalibrated: Mapping[str, float]
    # The tariff that ranks highest.
    tariff: str | None

    @property
    def best(self) -> str:
        return self.order[0]

    @property
    def lead(self) -> Lead:
        """This is the lead over the rival: the second model, or the baseline if there is only one model."""
        return self.over_models[0] if self.over_models else self.over_baseline

    @property
    def can_tell(self) -> bool:
        """Whether the best model beats the second and the baseline. A lone one may differ from that either way."""
        return self.winner is not None if self.over_models else self.over_baseline.evidence is Evidence.CLEAR

    @property
    def winner(self) -> str | None:
        return self.best if self.beats_baseline and all(one.is_clear_win for one in self.over_models[:1]) else None

    @property
    def beats_baseline(self) -> bool:
        return self.over_baseline.evidence is Evidence.CLEAR and (self.gain or 0) > 0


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
