"""Defines the objective function that the search minimises, computed from each part's total vector."""

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.search.tallies import FIRST_STRATUM, GROUPS, VectorLayout

# A cost is three integers, compared in lexicographic order: the part's violations (having no group, or no row of
# some class of the outcome), its squared imbalance, and the squared gap between its number of groups and its share.
VIOLATIONS, IMBALANCE, COUNT_GAP = 0, 1, 2
_LEAST_SHARE = 1e-6


class Objective:
    """Measures how far parts are from holding their shares of `overall`, the sum of all the groups' vectors.

    In every method, `parts` holds part numbers and `totals` holds those parts' vectors along its last axis.
    """

    def __init__(self, columns: VectorLayout, overall: Floats, shares: Floats) -> None:
        self.columns = columns
        self.shares = np.maximum(shares, _LEAST_SHARE)
        self.targets = self.shares[:, None] * np.maximum(overall, 1)
        # Each part needs a group above all, and then a row of each class of the outcome, or a row with its value.
        needed = sum(columns.stratum_counts[:1])
        self.required = np.append(GROUPS, FIRST_STRATUM + np.arange(needed))
        self.violation_weights = np.append(needed + 1, np.ones(needed, np.int64))
        counts = np.array((1, *columns.stratum_counts))
        self._weights = np.repeat(1 / counts, counts)
        self._count_gap_weights = 64 * self.shares.min() / self.shares
        # The cost of a squared gap of 1: as fine as int64 allows when all is in the smallest part.
        worst = (len(counts) + len(columns.ratios)) * (len(shares) + 1 / np.square(self.shares.min()))
        self.unit = 2.0**58 / worst
        self._ceiling = 2.0**61 / (len(shares) * max(len(columns.ratios), 1))

    def costs(self, totals: Floats, parts: Ints) -> Ints:
        """Return each part's violations, squared imbalance and group-count gap, along a new last axis."""
        costs: Ints = np.empty((*totals.shape[:-1], 3), np.int64)
        costs[..., VIOLATIONS] = (totals[..., self.required] == 0) @ self.violation_weights
        costs[..., IMBALANCE] = self.amount_costs(totals, parts).sum(axis=-1)
        for ratios in self.columns.ratios:
            squares = _squared_length(totals[..., ratios.scores]) / np.square(np.maximum(totals[..., ratios.base], 1))
            costs[..., IMBALANCE] += np.minimum(squares * (ratios.weight * self.unit), self._ceiling).astype(np.int64)
        surplus = totals[..., GROUPS] - self.targets[parts, GROUPS]
        costs[..., COUNT_GAP] = surplus * surplus * self._count_gap_weights[parts]
        return costs

    def count_gap_of(self, gap: float) -> int:
        """Return the total COUNT_GAP cost if every part's number of groups were off its target by the share `gap`."""
        return int((np.square(gap * self.targets[:, GROUPS]) * self._count_gap_weights).astype(np.int64).sum())

    def amount_costs(self, totals: Floats, parts: Ints) -> Ints:
        """Return each part's weighted squared relative gap from its target, for size and for each stratum."""
        targets = self.targets[parts, self.columns.amounts]
        gaps = (totals[..., self.columns.amounts] - targets) / targets
        costs: Ints = (gaps * gaps * (self._weights * self.unit)).astype(np.int64)
        return costs

    def quadratic_model(self, totals: Floats, parts: Ints) -> tuple[Floats, Floats]:
        """Return the curvatures and slopes of a quadratic approximation to the squared imbalance, by column.

        Adding x to a column adds about curvature * x**2 + 2 * slope * x. That is exact for amounts, and holds for
        ratios only while x is small.
        """
        columns, targets = self.columns, self.targets[parts]
        curvatures, slopes = np.zeros_like(totals), np.zeros_like(totals)
        curvatures[..., columns.amounts] = self._weights / np.square(targets[..., columns.amounts])
        np.multiply(curvatures, totals - targets, out=slopes)
        for ratios in columns.ratios:
            scores, base = totals[..., ratios.scores], totals[..., ratios.base]
            base = np.where(base > 0, base, targets[..., ratios.base])
            curvature = ratios.weight / np.square(base)
            curvatures[..., ratios.scores], slopes[..., ratios.scores] = (
                curvature[..., None],
                curvature[..., None] * scores,
            )
            # A larger base dilutes the gaps.
            dilution = curvature * _squared_length(scores) / base
            curvatures[..., ratios.base] += dilution / base
            slopes[..., ratios.base] -= dilution
        return curvatures, slopes


def _squared_length(vectors: Floats) -> Floats:
    """Sum the squares along the last axis. A running sum has one order, so every machine rounds it alike."""
    return np.square(vectors).cumsum(axis=-1)[..., -1]


def is_lower(costs: Ints, others: Ints) -> Bools:
    """Tell where `costs` is below `others`, comparing their components in lexicographic order along the last axis."""
    lower: Bools = np.sign(costs - others) @ np.array([4, 2, 1])[: costs.shape[-1]] < 0
    return lower


def ranking(costs: Ints) -> Ints:
    """Return the indices that sort a list of costs in lexicographic order, lowest first."""
    return np.lexsort(costs.T[::-1])
