"""The balance measure, as a cost of each part's totals."""

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.tallies import FIRST_STRATUM, GROUPS, Columns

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
        # Each part needs a group above all, and then a row of each class.
        self.needs = np.append(GROUPS, FIRST_STRATUM + np.arange(columns.class_count))
        self.need_weights = np.append(columns.class_count + 1, np.ones(columns.class_count, np.int64))
        counts = np.array((1, *columns.stratum_counts))
        self._weights = np.repeat(1 / counts, counts)
        self._crowding_weights = 64 * self.shares.min() / self.shares
        # The cost of a squared gap of 1: as fine as int64 allows when all is in the smallest part.
        worst = (len(counts) + columns.number_count) * (len(shares) + 1 / np.square(self.shares.min()))
        self.unit = 2.0**58 / worst
        self._ceiling = 2.0**61 / (len(shares) * max(columns.number_count, 1))

    def costs(self, totals: Floats, parts: Ints) -> Ints:
        costs: Ints = np.empty((*totals.shape[:-1], 3), np.int64)
        costs[..., LACKS] = (totals[..., self.needs] == 0) @ self.need_weights
        costs[..., IMBALANCE] = self.amount_costs(totals, parts).sum(axis=-1)
        if self.columns.number_count:
            mean_costs = np.minimum(np.square(self._means(totals)) * self.unit, self._ceiling)
            costs[..., IMBALANCE] += mean_costs.astype(np.int64).sum(axis=-1)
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

        That is exact for amounts. A mean is a ratio, so there it holds for small x only.
        """
        columns, fair = self.columns, self.fair[parts]
        curves, slopes = np.zeros_like(totals), np.zeros_like(totals)
        curves[..., columns.amounts] = self._weights / np.square(fair[..., columns.amounts])
        np.multiply(curves, totals - fair, out=slopes)
        if columns.number_count:
            means = self._means(totals)
            bases = np.where(totals[..., columns.bases] > 0, totals[..., columns.bases], fair[..., columns.bases])
            pull = means / bases
            curves[..., columns.totals], slopes[..., columns.totals] = 1 / np.square(bases), pull
            curves[..., columns.bases], slopes[..., columns.bases] = np.square(pull), -pull * means
        return curves, slopes

    def _means(self, totals: Floats) -> Floats:
        return totals[..., self.columns.totals] / np.maximum(totals[..., self.columns.bases], 1)


def is_lower(costs: Ints, others: Ints) -> Bools:
    """Compares costs, or their leading figures, along the last axis."""
    lower: Bools = np.sign(costs - others) @ np.array([4, 2, 1])[: costs.shape[-1]] < 0
    return lower


def ranking(costs: Ints) -> Ints:
    """The order of a list of costs, lowest first."""
    return np.lexsort(costs.T[::-1])
