"""A column as the folds see it: numbers or classes, one per row."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints

# A number is cut into this many bands of equal size, apart from its heavy ties and its tails.
QUANTILES = 40
# A value is a heavy tie if one row in this many has it.
HEAVY_TIE = 10
# The outermost cut of each tail leaves this many rows beyond it.
TAIL_ROWS = 5
# In the imbalance, a gap in the mean counts this much, beside 1 for a gap in size or in distribution.
MEAN_WEIGHT = 1 / 6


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
        """Each band's largest value, in rising order. All but the last are the cuts at which folds are compared."""
        return _band_tops(np.sort(self.values)[: np.count_nonzero(self.known)])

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

    @cached_property
    def totals(self) -> "Numbers | None":
        """Each row's rate times its exposure, such as its whole loss, or None if there is no exposure."""
        if self.exposure is None:
            return None
        # Dividing by the exposure and multiplying again changes the last bits, which would break up ties.
        fractions, exponents = np.frexp(self.values * self.exposure)
        return Numbers(self.name, np.ldexp(np.rint(fractions * 2.0**40), exponents - 40))

    def only(self, rows: Bools) -> Self:
        """The same column with every other row missing."""
        return replace(self, values=np.where(rows, self.values, np.nan))


Variable: TypeAlias = Numbers | Classes


def _band_tops(ordered: Floats) -> Floats:
    """Cuts sorted values on both sides of each heavy tie, at quantiles of the rest, and at halvings of both tails.

    A column with few distinct values gets one band for each.
    """
    count = len(ordered)
    if np.count_nonzero(ordered[1:] != ordered[:-1]) < QUANTILES:
        return np.unique(ordered)
    # A run of equal values that is long enough to be a heavy tie must cover one of these probes.
    probes = np.unique(ordered[:: count // HEAVY_TIE])
    starts, ends = np.searchsorted(ordered, probes), np.searchsorted(ordered, probes, side="right")
    is_heavy = (ends - starts) * HEAVY_TIE >= count
    starts, ends = starts[is_heavy], ends[is_heavy]
    rest = count - (ends - starts).sum()
    quantiles = (rest - 1) * np.arange(1, QUANTILES + 1) // QUANTILES
    for start, end in zip(starts, ends, strict=True):
        quantiles[quantiles >= start] += end - start
    tails = TAIL_ROWS << np.arange(int(rest // (QUANTILES * TAIL_ROWS)).bit_length())
    places = np.concatenate([quantiles, starts[starts > 0] - 1, starts, tails - 1, count - 1 - tails, [count - 1]])
    return np.unique(ordered[places])
