"""A column as the folds see it: numbers or classes, one per row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints

BANDS = 10


@dataclass(frozen=True, eq=False)
class Classes:
    name: str
    # Each row's place in `labels`; -1 where it is missing. Every label occurs, in an order free of row order.
    codes: Ints
    labels: tuple[str, ...]

    @property
    def strata(self) -> Ints:
        return self.codes

    @property
    def stratum_count(self) -> int:
        return len(self.labels)

    @cached_property
    def known(self) -> Bools:
        return self.codes >= 0

    def only(self, rows: Bools) -> Self:
        """The same column with every other row missing."""
        codes = np.where(rows, self.codes, -1)
        occurs = np.bincount(codes + 1, minlength=len(self.labels) + 1)[1:] > 0
        renumbered = np.append(np.cumsum(occurs) - 1, -1).astype(codes.dtype)
        labels = tuple(label for label, kept in zip(self.labels, occurs, strict=True) if kept)
        return replace(self, codes=renumbered[codes], labels=labels)


@dataclass(frozen=True, eq=False)
class Numbers:
    name: str
    # Finite, or NaN where missing. With exposure these are rates, and missing where the exposure is.
    values: Floats
    # What each row weighs in a mean: positive, or 0 where it is unusable.
    exposure: Floats | None = None

    @cached_property
    def known(self) -> Bools:
        return ~np.isnan(self.values)

    @cached_property
    def band_tops(self) -> Floats:
        """Each band's largest value: deciles with ties kept together, or the values if ten or fewer."""
        ordered = np.sort(self.values)[: np.count_nonzero(self.known)]
        if np.count_nonzero(ordered[1:] != ordered[:-1]) < BANDS:
            return np.unique(ordered)
        return np.unique(ordered[(len(ordered) - 1) * np.arange(1, BANDS + 1) // BANDS])

    @cached_property
    def strata(self) -> Ints:
        """Each row's band; -1 where the value is missing."""
        bands = self.known.astype(np.int8) - np.int8(1)
        for top in self.band_tops[:-1]:
            bands += self.values > top
        return bands

    @property
    def stratum_count(self) -> int:
        return len(self.band_tops)

    def only(self, rows: Bools) -> Self:
        """The same column with every other row missing."""
        return replace(self, values=np.where(rows, self.values, np.nan))


Variable: TypeAlias = Numbers | Classes
