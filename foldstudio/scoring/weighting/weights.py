"""The rows that a score covers, and how much each of them counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_property


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """Validated rows with an outcome. Hand-made splits may validate a row more than once."""

    # In the table.
    positions: Ints
    splits: Ints
    split_count: int
    groups: Ints
    exposure: Floats | None

    def __len__(self) -> int:
        return len(self.positions)

    def only(self, kept: Bools) -> Self:
        if kept.all():
            return self
        exposure = None if self.exposure is None else self.exposure[kept]
        return type(self)(self.positions[kept], self.splits[kept], self.split_count, self.groups[kept], exposure)

    @cached_property
    def group_sizes(self) -> Ints:
        return np.bincount(self.groups)

    @cached_property
    def group_count(self) -> int:
        return int(np.count_nonzero(self.group_sizes))

    @cached_property
    def group_sizes_in_split(self) -> Ints:
        """For each row, how many rows its group has in its split."""
        pairs = self.groups * np.int64(self.split_count) + self.splits
        _, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        return counts[places]

    @cached_property
    def by_split(self) -> "Weighting":
        """Each split on its own, with its rows weighted by their exposure if they have one."""
        return Weighting(len(self), self.exposure, self.splits, self.split_count)


@dataclass(frozen=True, eq=False)
class Weighting:
    """Rows with weights, in parts that are each scored on their own."""

    row_count: int
    # None where the rows count equally.
    weights: Floats | None = None
    # None where all rows are scored together.
    parts: Ints | None = None
    part_count: int = 1

    def totals(self, values: Floats) -> Floats:
        """The weighted total in each part."""
        if self.weights is not None:
            values = values * self.weights
        if self.parts is None:
            return np.array([values.sum()])
        return np.bincount(self.parts, values, self.part_count).astype(float, copy=False)

    def means(self, values: Floats) -> Floats:
        """NaN for a part that weighs nothing."""
        with np.errstate(invalid="ignore"):
            return self.totals(values) / self._part_weights

    def per_row(self, by_part: Floats) -> Floats:
        return np.broadcast_to(by_part, self.row_count) if self.parts is None else by_part[self.parts]

    @cached_property
    def row_weights(self) -> Floats:
        return np.ones(self.row_count) if self.weights is None else self.weights

    @cached_property
    def shares(self) -> Floats:
        """Each row's share of its part's weight."""
        return self.row_weights / self.per_row(self._part_weights)

    @cached_property
    def _part_weights(self) -> Floats:
        return self.totals(np.broadcast_to(1.0, self.row_count))

    @cached_property
    def filled(self) -> Bools:
        """The parts that weigh anything."""
        return self._part_weights > 0
