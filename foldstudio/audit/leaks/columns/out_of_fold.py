"""Measures how well one column predicts a target out of fold, by a nearest-neighbour mean over its ordered values."""

from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Floats, Ints

FOLDS = 5


def mid_ranks(values: Floats, weights: Floats) -> Floats:
    """Replace each value by the share of the weight that lies below it, plus half of its own."""
    places = np.unique(values, return_inverse=True)[1]
    mass = np.bincount(places, weights)
    ranks: Floats = ((np.cumsum(mass) - mass / 2) / mass.sum())[places]
    return ranks


def r_squared(target: Floats, predicted: Floats, weights: Floats) -> float:
    spread = weights @ np.square(target - np.average(target, weights=weights))
    return float(1 - weights @ np.square(target - predicted) / spread) if spread > 0 else 0.0


@dataclass(frozen=True, eq=False)
class FoldedRows:
    """Holds rows that are dealt into folds by group. They are the search's own folds, so no plan affects them."""

    folds: Ints
    weights: Floats

    def predict(self, codes: Ints, target: Floats, neighbours: int) -> Floats:
        """Predict each row by the target's mean in the other folds, among rows with the same code.

        Where those are fewer than `neighbours`, the nearest codes on both sides join them. Blanks, with the code -1,
        are no one's neighbours. With no rows to go by, the prediction is the overall mean.
        """
        width = int(codes.max()) + 2
        cells = self.folds * width + codes + 1

        def in_other_folds(amounts: Floats | None) -> Floats:
            by_fold = np.bincount(cells, amounts, FOLDS * width).reshape(FOLDS, width)
            return np.append(0.0, np.cumsum(by_fold.sum(axis=0) - by_fold))

        counts, mass, sums = map(in_other_folds, (None, self.weights, self.weights * target))
        # Each row's window is a run of cells within its own fold's stretch of the running totals.
        start, end = cells, cells + 1
        if neighbours:
            reach = np.ceil((neighbours - (counts[end] - counts[start])) / 2)
            widens = (reach > 0) & (codes >= 0)
            lowest = (np.searchsorted(counts, counts[start] - reach, "right") - 1).clip(min=self.folds * width + 1)
            highest = np.searchsorted(counts, counts[end] + reach).clip(max=(self.folds + 1) * width)
            start, end = np.where(widens, lowest, start), np.where(widens, highest, end)
        predicted = np.full(len(codes), np.average(target, weights=self.weights), np.float64)
        np.divide(sums[end] - sums[start], mass[end] - mass[start], out=predicted, where=counts[end] > counts[start])
        return predicted
