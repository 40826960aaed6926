"""These small values say where a model fails: in which sites, and in which levels of which factors."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from foldstudio.scoring.measures.values import Estimate
from foldstudio.scoring.metric import Metric

# The measures of a site.
RATIO, SLOPE, AUC = "actual_over_expected", "slope", "auc"


@dataclass(frozen=True)
class Site:
    label: str
    label_without_id: str
    rows: int
    # By measure.
    figures: Mapping[str, Estimate]


@dataclass(frozen=True)
class Pooled:
    estimate: Estimate
    # The 95% prediction interval. None if the model has trained on the sites that it is scored on.
    new_site: tuple[float, float] | None
    # How many sites have a figure that could be pooled.
    count: int
    differs: bool


@dataclass(frozen=True)
class Sites:
    """These are one model's figures in each site, and pooled for each measure that enough sites have."""

    each: tuple[Site, ...]
    pooled: Mapping[str, Pooled]
    # The metric behind the measure "auc", which for a time to an event is a concordance.
    ranked_by: Metric

    def title(self, measure: str) -> str:
        ranking = "AUC" if self.ranked_by.name == "auc" else self.ranked_by.title
        return {RATIO: "actual over expected", SLOPE: "calibration slope", AUC: ranking}[measure]


@dataclass(frozen=True)
class Level:
    label: str
    label_without_id: str
    # Of the total weight.
    share: float
    # The mean outcome and the mean prediction.
    actual: float
    expected: float
    # None where a ratio means nothing. For a rebased tariff it is the loss ratio.
    actual_over_expected: float | None
    # How far that is from the model's overall one, at the least. It is above 0 only in a weak spot.
    least_gap: float = 0.0


@dataclass(frozen=True)
class Factor:
    column: str
    levels: tuple[Level, ...]
    is_ordered: bool


def weak_spots(factors: Iterable[Factor]) -> list[tuple[str, Level]]:
    """List the column and the level of each weak spot, worst first."""
    spots = [(one.column, level) for one in factors for level in one.levels if level.least_gap]
    return sorted(spots, key=lambda spot: -spot[1].least_gap)
