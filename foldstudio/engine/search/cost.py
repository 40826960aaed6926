"""The balance measure, as a cost of each part's totals."""

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.search.tallies import FIRST_STRATUM, GROUPS, Columns

# A cost is three whole numbers, each of which counts only where those before it are equal: what the part
# lacks altogether, its squared imbalance, and how far its number of groups is from its share.
LACKS, IMBALANCE, CROWDING = 0, 1, 2
_LEAST_SHARE = 1e-6


class Goal:
    """Parts with the given shares of `whole`. Methods take the totals of `parts`, with columns last."""

    def __init__(self, columns: Columns, whole: Floats, shares: Floats) -> None:
        self.columns = columns
        self.shares = np.maximum(shares, _LEAST_SHARE)
        self.fair = self.shares[:, None] * np.maximum(whole, 1)
        # Each part needs a group above all, and then a row of each class of the outcome, or a row with its value.
        needed = sum(columns.stratum_counts[:1])
        self.needs = np.append(GROUPS, FIRST_STRATUM + np.arange(needed))
        self.need_weights = np.append(needed + 1, np.ones(needed, np.int64))
        counts = np.array((1, *columns.stratum_counts))
        self._weights = np.repeat(1 / counts, counts)
        self._crowding_weights = 64 * self.shares.min() / self.shares
        # The cost of a squared gap of 1: as fine as int64 allows when all is in the smallest part.
        worst = (len(counts) + len(columns.ratios)) * (len(shares) + 1 / np.square(self.shares.min()))
        self.unit = 2.0**58 / worst
        self._ceiling = 2.0**61 / (len(shares) * max(len(columns.ratios), 1))

    def costs(self, totals: Floats, parts: Ints) -> Ints:
        costs: Ints = np.empty((*totals.shape[:-1], 3), np.int64)
        costs[..., LACKS] = (totals[..., self.needs] == 0) @ self.need_weights
        costs[..., IMBALANCE] = self.amount_costs(totals, parts).sum(axis=-1)
        for ratios in self.columns.ratios:
            squares = _squared_length(totals[..., ratios.scores]) / np.square(np.maximum(totals[..., ratios.base], 1))
            costs[..., IMBALANCE] += np.minimum(squares * (ratios.weight * self.unit), self._ceiling).astype(np.int64)
        surplus = totals[..., GROUPS] - self.fair[parts, GROUPS]
        costs[..., CROWDING] = surplus * surplus * self._crowding_weights[parts]
        return costs

    def crowding_of(self, gap: float) -> int:
        """The whole crowding if each part's number of groups were off by this share."""
        return int((np.square(gap * self.fair[:, GROUPS]) * self._crowding_weights).astype(np.int64).sum())

    def amount_costs(self, totals: Floats, parts: Ints) -> Ints:
        """The squared gaps in size and in each stratum."""
        fair = self.fair[parts, self.columns.amounts]
        gaps = (totals[..., self.columns.amounts] - fair) / fair
        costs: Ints = (gaps * gaps * (self._weights * self.unit)).astype(np.int64)
        return costs

    def parabolas(self, totals: Floats, parts: Ints) -> tuple[Floats, Floats]:
        """Adding x to a column adds about curve * x**2 + 2 * slope * x to the squared imbalance.

        That is exact for amounts. For a ratio it holds for small x only.
        """
        columns, fair = self.columns, self.fair[parts]
        curves, slopes = np.zeros_like(totals), np.zeros_like(totals)
        curves[..., columns.amounts] = self._weights / np.square(fair[..., columns.amounts])
        np.multiply(curves, totals - fair, out=slopes)
        for ratios in columns.ratios:
            scores, base = totals[..., ratios.scores], totals[..., ratios.base]
            base = np.where(base > 0, base, fair[..., ratios.base])
            curve = ratios.weight / np.square(base)
            curves[..., ratios.scores], slopes[..., ratios.scores] = curve[..., None], curve[..., None] * scores
            # A larger base dilutes the gaps.
            dilution = curve * _squared_length(scores) / base
            curves[..., ratios.base] += dilution / base
            slopes[..., ratios.base] -= dilution
        return curves, slopes


def _squared_length(vectors: Floats) -> Floats:
    """Sums the squares along the last axis. A running sum has one order, so every machine rounds it alike."""
    return np.square(vectors).cumsum(axis=-1)[..., -1]


def is_lower(costs: Ints, others: Ints) -> Bools:
    """Compares costs, or their leading figures, along the last axis."""
    lower: Bools = np.sign(costs - others) @ np.array([4, 2, 1])[: costs.shape[-1]] < 0
    return lower


def ranking(costs: Ints) -> Ints:
    """The order of a list of costs, lowest first."""
    return np.lexsort(costs.T[::-1])
