"""A margin is half the width of a symmetric 95% interval: a cluster-robust standard error times Student's quantile.

The rows' influence values are summed within each cluster, and the spread of those sums gives the standard error.
"""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from foldstudio.base.arrays import Floats, Ints
from foldstudio.base.words import listing, quoted
from foldstudio.scoring.weighting.weights import ScoredRows

FEWEST_GROUPS = 20
_LEAST_FREEDOM = 4


@dataclass(frozen=True, eq=False)
class Crossing:
    """A crossing is a column, such as the period or the agent, by which rows of different groups may share a shock."""

    name: str
    # For each row of the table, -1 where it is missing. Periods are numbered in time order.
    codes: Ints
    is_time: bool = False

    def totals(self, rows: ScoredRows, values: Floats) -> Floats:
        """Sum the values within each cluster. Periods are joined into runs, and their sums widened if they persist."""
        codes = self.codes[rows.positions].astype(np.int64) + 1
        if self.is_time:
            places = np.cumsum(np.bincount(codes) > 0)
            codes = (places[codes] - 1) * FEWEST_GROUPS // places[-1]
        totals = np.asarray(np.bincount(codes, values)[np.bincount(codes) > 0], dtype=float)
        return totals * _widening_for_persistence(totals) if self.is_time else totals


def _widening_for_persistence(totals: Floats) -> float:
    """Allow for a shock that outlasts a run too, as in a first-order autoregression of the runs' totals."""
    scaled = totals / (np.abs(totals).max() or 1)
    correlation = max(float(scaled[1:] @ scaled[:-1] / (scaled @ scaled or 1)), 0)
    return math.sqrt((1 + correlation) / (1 - correlation))


@dataclass(frozen=True)
class Claims:
    """These are claims of "beyond chance" that are made together, and that share one 5% risk (Bonferroni)."""

    count: int = 1
    # Each claim must hold when clustered by any of these, as well as by group.
    crossings: tuple[Crossing, ...] = ()

    def quantile(self, freedom: float = math.inf) -> float:
        return float(scipy.special.stdtrit(freedom, 1 - 0.025 / self.count))

    def margin(self, totals: Floats) -> float:
        """Return the margin, given each cluster's summed influence.

        The degrees of freedom are Satterthwaite's, so they are few where a few clusters dominate the variance.
        """
        count, largest = len(totals), float(np.abs(totals).max())
        if not largest:
            return 0
        unevenness = 1 / effective_count(totals) - 1 / count
        freedom = min(max(2 / max(unevenness, 2 / (count - 1)), _LEAST_FREEDOM), count - 1)
        return self.quantile(freedom) * largest * math.sqrt(((totals / largest) ** 2).sum() * count / (count - 1))

    def crossed_margin(self, rows: ScoredRows, influence: Floats) -> float:
        """Return the widest margin by any crossing, or 0 if none divides these rows."""
        by_crossing = (one.totals(rows, influence) for one in self.crossings)
        return max((self.margin(totals) for totals in by_crossing if len(totals) > 1), default=0)

    def note(self, rows: ScoredRows) -> str | None:
        """Say what the limits allow for, beyond the groups."""
        varies = {quoted(one.name): np.ptp(one.codes[rows.positions]) > 0 for one in self.crossings}
        crossed, single = ([name for name in varies if varies[name] == wanted] for wanted in (True, False))
        sentences = [
            f"The limits allow for what rows of one {listing(crossed, last='or')} share." if crossed else "",
            f"These rows have a single {listing(single)}, so the limits hold for that one alone." if single else "",
            f"The limits hold for all {self.count:,} comparisons at once." if self.count > 1 else "",
        ]
        return " ".join(filter(None, sentences)) or None


ONE_CLAIM = Claims()


def effective_count(totals: Floats) -> float:
    """Return Kish's effective sample size of the squared influences: how many clusters the variance rests on."""
    squares = (totals / np.abs(totals).max()) ** 2
    return float(squares.sum() ** 2 / (squares**2).sum())
