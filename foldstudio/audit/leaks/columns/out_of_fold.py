"""Predicts a target from one column out of fold, for the search for leaks and for the strength of predictors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from foldstudio.base.arrays import Floats, Ints, dense_ranks

FOLDS = 5


def mid_ranks(values: Floats, weights: Floats) -> Floats:
    """Replace each value by the share of the weight that lies below it, plus half of its own."""
    places = dense_ranks(values)
    mass = np.bincount(places, weights)
    ranks: Floats = ((np.cumsum(mass) - mass / 2) / mass.sum())[places]
    return ranks


def r_squared(target: Floats, predicted: Floats, weights: Floats) -> float:
    spread = weights @ np.square(target - np.average(target, weights=weights))
    return float(1 - weights @ np.square(target - predicted) / spread) if spread > 0 else 0.0


def roughness(codes: Ints, targets: Floats) -> Floats:
    """Say how much standardised targets differ between rows with like codes: 1 as by chance, and 0 if not at all.

    It is von Neumann's ratio of successive differences, which takes one sort. The rows must be in random order.
    """
    steps = np.diff(targets[np.argsort(codes.astype(np.uint16), kind="stable")], axis=0)
    return np.asarray(np.einsum("ij,ij->j", steps, steps) / 2)


@dataclass(frozen=True, eq=False)
class FoldedRows:
    """Holds rows that are dealt into folds by group. They are the search's own folds, so no plan affects them."""

    folds: Ints
    weights: Floats

    @classmethod
    def dealt(cls, groups: Ints, weights: Floats, targets: Sequence[Floats] = ()) -> Self:
        """Deal the groups in the order of their mean targets, which spreads rare ones evenly, or else at random."""
        groups = dense_ranks(groups)
        means = [np.bincount(groups, target) / np.bincount(groups) for target in targets]
        order = np.lexsort([np.random.default_rng(0).permutation(groups.max() + 1), *means])
        return cls((np.argsort(order) % FOLDS)[groups], weights)

    def totals(self, codes: Ints, amounts: Sequence[Floats], neighbours: int = 0) -> list[Floats]:
        """Give each row the weighted sums of some amounts in the other folds, among rows with the same code.

        Where those are fewer than `neighbours`, the nearest codes on both sides join them. Blanks, with the code -1,
        are no one's neighbours.
        """
        width = int(codes.max()) + 2
        cells = self.folds * width + codes + 1

        def running(amounts: Floats | None) -> Floats:
            by_fold = np.bincount(cells, amounts, FOLDS * width).reshape(FOLDS, width)
            return np.append(0.0, np.cumsum(by_fold.sum(axis=0) - by_fold))

        # Each row's window is a run of cells within its own fold's stretch of the running totals.
        start, end = cells, cells + 1
        if neighbours:
            counts = running(None)
            reach = np.ceil((neighbours - (counts[end] - counts[start])) / 2)
            widens = (reach > 0) & (codes >= 0)
            lowest = (np.searchsorted(counts, counts[start] - reach, "right") - 1).clip(min=self.folds * width + 1)
            highest = np.searchsorted(counts, counts[end] + reach).clip(max=(self.folds + 1) * width)
            start, end = np.where(widens, lowest, start), np.where(widens, highest, end)
        return [sums[end] - sums[start] for sums in (running(self.weights * one) for one in amounts)]

    def predict(self, codes: Ints, target: Floats, neighbours: int) -> Floats:
        """Predict each row by the target's mean in its window, or by the overall mean if that is empty."""
        sums, mass = self.totals(codes, [target, np.ones(len(codes))], neighbours)
        predicted = np.full(len(codes), np.average(target, weights=self.weights), np.float64)
        return np.divide(sums, mass, out=predicted, where=mass > 0)
