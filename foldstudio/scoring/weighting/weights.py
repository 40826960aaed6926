"""These values hold the rows that a score covers, and how much each of them counts."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, has_several
from foldstudio.base.cached import cached_method, cached_property


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """These are the validated rows that have an outcome. A row recurs if custom splits validate it more than once."""

    # In the table.
    positions: Ints
    splits: Ints
    split_count: int
    groups: Ints
    exposure: Floats | None

    def __len__(self) -> int:
        return len(self.positions)

    def only(self, kept: Bools | Ints) -> Self:
        if kept.dtype == bool and kept.all():
            return self
        exposure = None if self.exposure is None else self.exposure[kept]
        return type(self)(self.positions[kept], self.splits[kept], self.split_count, self.groups[kept], exposure)

    @cached_property
    def group_sizes(self) -> Ints:
        return np.bincount(self.groups)

    @cached_property
    def group_count(self) -> int:
        return int(np.count_nonzero(self.group_sizes))

    def count_groups_with(self, mask: Bools) -> int:
        """Count the groups that have a row in the mask."""
        return int(np.count_nonzero(np.bincount(self.groups, mask)))

    def group_totals(self, values: Floats) -> Floats:
        """Return the total of the values in each group that has any of these rows."""
        return np.asarray(np.bincount(self.groups, values)[self.group_sizes > 0], dtype=float)

    @cached_property
    def group_sizes_in_split(self) -> Ints:
        """Return, for each row, how many rows its group has in the same split."""
        if not has_several(self.groups, self.splits, len(self.group_sizes)).any():
            return self.group_sizes[self.groups]
        pairs = self.groups * np.int64(self.split_count) + self.splits
        _, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        return counts[places]

    @cached_method
    def weighted(self, weigh: Callable[[Self], "Weighting"]) -> "Weighting":
        """Return the same weighting each time, so that what is worked out for it can be kept."""
        return weigh(self)

    @cached_property
    def by_split(self) -> "Weighting":
        """Return the weighting that scores each split on its own, with rows weighted by any exposure."""
        return Weighting(len(self), self.exposure, self.splits, self.split_count)


@dataclass(frozen=True, eq=False)
class Weighting:
    """A weighting gives each row a weight and a part, such as its fold. Each part is scored on its own."""

    row_count: int
    # None where the rows count equally.
    weights: Floats | None = None
    # None where all rows are scored together.
    parts: Ints | None = None
    part_count: int = 1

    def totals(self, values: Floats) -> Floats:
        """Return the weighted total of the values in each part."""
        if self.weights is not None:
            values = values * self.weights
        if self.parts is None:
            return np.array([values.sum()])
        return np.bincount(self.parts, values, self.part_count).astype(float, copy=False)

    def means(self, values: Floats) -> Floats:
        """Return the weighted mean of the values in each part, with NaN for a part that has no weight."""
        with np.errstate(invalid="ignore"):
            return self.totals(values) / self._part_weights

    def per_row(self, by_part: Floats) -> Floats:
        return np.broadcast_to(by_part, self.row_count) if self.parts is None else by_part[self.parts]

    @cached_property
    def shares(self) -> Floats:
        """Return each row's share of the total weight of its part."""
        return (1.0 if self.weights is None else self.weights) / self.per_row(
            np.where(self.filled, self._part_weights, 1)
        )

    @cached_property
    def _part_weights(self) -> Floats:
        return self.totals(np.broadcast_to(1.0, self.row_count))

    @cached_property
    def filled(self) -> Bools:
        """Return a mask of the parts whose total weight is above 0."""
        return self._part_weights > 0
