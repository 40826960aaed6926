"""What follows from flagging each row whose predicted risk is at or above a threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.outcomes import Outcome
from foldstudio.scoring.evaluation import Evaluation, pooled_levels
from foldstudio.scoring.forecast import SurvivalForecast
from foldstudio.scoring.weighting.units import Unit

# A risk of 0.7 is a little under that once it has been stored in single precision, or worked out as 1 - 0.3.
_ROUNDING = 1e-7


@dataclass(frozen=True)
class AtThreshold:
    """These are shares of the weight. One is None where it would be a share of nothing."""

    threshold: float
    flagged: float
    sensitivity: float | None
    specificity: float | None
    ppv: float | None
    npv: float | None
    # True positives less false positives times the threshold's odds, per row. Flagging no row has 0.
    net_benefit: float
    net_benefit_of_all: float


@dataclass(frozen=True, eq=False)
class RankedRisks:
    """This holds running totals down the distinct risks, so that any threshold is only a look-up."""

    rising: Floats
    # The shares of all rows, of the events and of the non-events among the rows with the highest 0, 1, 2... risks.
    totals: Floats

    def at(self, threshold: float) -> AtThreshold:
        above = len(self.rising) - np.searchsorted(self.rising, threshold * (1 - _ROUNDING))
        flagged, hits, false_alarms = self.totals[:, above].tolist()
        _, events, non_events = self.totals[:, -1].tolist()
        misses, passed, odds = events - hits, non_events - false_alarms, threshold / (1 - threshold)
        pairs = ((hits, misses), (passed, false_alarms), (hits, false_alarms), (passed, misses))
        sensitivity, specificity, ppv, npv = (one / (one + other) if one + other else None for one, other in pairs)
        benefits = hits - false_alarms * odds, events - non_events * odds
        return AtThreshold(threshold, flagged, sensitivity, specificity, ppv, npv, *benefits)

    @property
    def event_share(self) -> float:
        return float(self.totals[1, -1])

    def reached_by(self, share: float) -> float:
        """Return the risk that this share of the rows reach."""
        return float(self.rising[-np.searchsorted(self.totals[0], share)])


def predicts_one_risk(outcome: Outcome) -> bool:
    return outcome.has_probabilities and not outcome.predicted_labels


def ranked_risks(repeats: Sequence[Evaluation], unit: Unit) -> RankedRisks | None:
    """Pool the repeats' rows. None unless the predictions are risks of one event, whose outcome can be estimated."""
    weights = []
    for one in repeats:
        forecast, shares = one.forecast, one.row_shares(unit)
        if not (forecast.has_probabilities and forecast.is_one_quantity):
            return None
        known = shares
        if isinstance(forecast, SurvivalForecast):
            known = shares * forecast.censoring_weights
            if not (forecast.rows.reaches(forecast.horizon) and known.any()):
                return None
        known, is_event = known / known.sum(), one.numbers.actual > 0
        weights.append([shares, known * is_event, known * ~is_event])
    places = pooled_levels(repeats)
    rising = np.empty(places.max() + 1)
    rising[places] = np.concatenate([one.numbers.predicted for one in repeats])
    by_risk = [np.bincount(places, one, len(rising) + 1) for one in np.hstack(weights) / len(repeats)]
    return RankedRisks(rising, np.cumsum(np.flip(by_risk, axis=1), axis=1))
