"""Defines the two kinds of column that folds can be balanced on: numbers and classes."""

from dataclasses import dataclass, field, replace
from itertools import compress
from typing import ClassVar, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from foldstudio.base.arrays import Bools, Floats, Ints, count_codes, only_codes
from foldstudio.base.cached import cached_property

# A number is cut into this many bands of equal size, apart from its heavy ties and its tails.
QUANTILES = 80
# A value is a heavy tie if one row in this many has it.
HEAVY_TIE = 10
# The outermost cut of each tail leaves this many rows beyond it.
TAIL_ROWS = 5
# A cut at a decile or beside a heavy tie counts this many times, since people compare folds there most.
MAIN_CUT_WEIGHT = 6
# A cut in the top fifth counts this many times more, since large values decide most scores.
TOP_FIFTH_WEIGHT = 2
# What a number's gaps in distribution and in mean count in the imbalance, beside 1 for a gap in size.
DISTRIBUTION_WEIGHT, MEAN_WEIGHT = 1.9, 0.6
# Stray classes together hold at most this share of the rows, or else this few, and far fewer than any other class.
_STRAY_SHARE, _STRAY_ROWS, _TIMES_RARER = 0.02, 3, 3
# Rows are compared with the cuts this many at a time, so that they stay in the processor's cache.
_BLOCK_ROWS = 1 << 15


@dataclass(frozen=True, eq=False)
class Classes:
    """Holds a categorical column as a list of labels and an integer code for each row."""

    kind: ClassVar[Literal["class"]] = "class"
    # Every fold is due its share of the rows of each class.
    is_balanced_by_stratum: ClassVar[bool] = True
    # Classes are counted by the row, so they are never rates.
    exposure: ClassVar[None] = None
    totals: ClassVar[None] = None

    name: str
    # Each row's place in `labels`; -1 where it is missing. Every label occurs, in an order free of row order.
    codes: Ints
    labels: tuple[str, ...]
    # Where the labels are a file's value labels: the value that is stored for each.
    stored: dict[str, str] = field(default_factory=dict)

    @property
    def strata(self) -> Ints:
        return self.codes

    @property
    def stratum_count(self) -> int:
        return len(self.labels)

    @cached_property
    def known(self) -> Bools:
        return self.codes >= 0

    @cached_property
    def counts(self) -> Ints:
        """Count the rows of each class."""
        return count_codes(self.codes, len(self.labels))

    @cached_property
    def strays(self) -> Ints:
        """Return the codes of the classes that are so rare beside two or more others that they look like slips."""
        order = np.argsort(-self.counts, kind="stable")
        counts = self.counts[order]
        most = max(_STRAY_SHARE * counts.sum(), _STRAY_ROWS)
        is_cut = (counts[cut:].sum() <= min(most, counts[cut - 1] / _TIMES_RARER) for cut in range(2, len(order)))
        return next((order[cut:] for cut, found in enumerate(is_cut, 2) if found), order[:0])

    @property
    def row_keys(self) -> Ints:
        """Return a number for each row, which is the same for rows that have the same class."""
        return self.codes

    def values_at(self, rows: Ints) -> NDArray[np.object_]:
        """Return the labels of some rows, with None where one is missing."""
        return np.array([*self.labels, None], dtype=object)[self.codes[rows]]

    def only(self, rows: Bools) -> Self:
        """Return a copy of the column in which the rows outside the mask `rows` are missing."""
        codes, occurs = only_codes(self.codes, rows, len(self.labels))
        return replace(self, codes=codes, labels=tuple(compress(self.labels, occurs)))


@dataclass(frozen=True, eq=False)
class Numbers:
    """Holds a numeric column, and divides it into the quantile bands in which folds are compared."""

    kind: ClassVar[Literal["number"]] = "number"
    # Folds are compared at the cuts between bands, not by the rows in each band.
    is_balanced_by_stratum: ClassVar[bool] = False

    name: str
    # Finite, or NaN where missing. With exposure these are rates, and missing where the exposure is.
    values: Floats
    # What each row weighs in a mean: positive, or 0 where it is unusable.
    exposure: Floats | None = None

    @cached_property
    def known(self) -> Bools:
        return ~np.isnan(self.values)

    @property
    def row_keys(self) -> Floats:
        """Return a number for each row, which is the same for rows that have the same value."""
        return self.values

    def values_at(self, rows: Ints) -> Floats:
        """Return the values of some rows, with NaN where one is missing."""
        return self.values[rows]

    @cached_property
    def _bands(self) -> tuple[Floats, Floats]:
        return _cut_into_bands(np.sort(self.values)[: np.count_nonzero(self.known)])

    @property
    def band_tops(self) -> Floats:
        """Return each band's largest value, in rising order. All but the last are cuts at which folds are compared."""
        return self._bands[0]

    @property
    def cut_weights(self) -> Floats:
        """Return how much each cut counts in a comparison of distributions. The weights sum to 1."""
        return self._bands[1]

    @cached_property
    def strata(self) -> Ints:
        """Return the band that each row falls in, or -1 where its value is missing."""
        bands = self.known.astype(np.int16) - np.int16(1)
        for start in range(0, len(bands), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            bands[block] += (self.values[block] > self.band_tops[:-1, None]).view(np.uint8).sum(axis=0, dtype=np.uint8)
        return bands

    @property
    def stratum_count(self) -> int:
        return len(self.band_tops)

    @cached_property
    def totals(self) -> "Numbers | None":
        """Return each row's rate times its exposure, such as its whole loss, or None if there is no exposure."""
        if self.exposure is None:
            return None
        # Dividing by the exposure and multiplying again changes the last bits, which would break up ties.
        fractions, exponents = np.frexp(self.values * self.exposure)
        return Numbers(self.name, np.ldexp(np.rint(fractions * 2.0**40), exponents - 40))

    def only(self, rows: Bools) -> Self:
        """Return a copy of the column in which the rows outside the mask `rows` are missing."""
        return replace(self, values=np.where(rows, self.values, np.nan))


Variable: TypeAlias = Numbers | Classes


def _cut_into_bands(ordered: Floats) -> tuple[Floats, Floats]:
    """Return the largest value of each band of the sorted values, and the weight of each cut between two bands.

    Equal values cannot be parted, so a cut among them moves to their nearer end, and a main cut to both ends.
    """
    count = len(ordered)
    if not count:
        return ordered, ordered
    places, weights = _wanted_cuts(ordered)
    starts = np.searchsorted(ordered, ordered[places.clip(max=count - 1)])
    ends = np.searchsorted(ordered, ordered[(places - 1).clip(min=0)], side="right")
    nearer = np.where(places - starts < ends - places, starts, ends)
    places = np.where(weights >= MAIN_CUT_WEIGHT, [starts, ends], nearer)
    is_inner = (places > 0) & (places < count)
    places, cut_of_half = np.unique(places[is_inner], return_inverse=True)
    weights = np.bincount(cut_of_half, np.stack([weights, weights])[is_inner] / 2)
    # Cuts that meet add up, but only so far, or a few rare values beside heavy ties would outweigh all the rest.
    weights = weights.clip(max=MAIN_CUT_WEIGHT * TOP_FIFTH_WEIGHT)
    return ordered[np.append(places, count) - 1], weights / (weights.sum() or 1)


def _wanted_cuts(ordered: Floats) -> tuple[Ints, Ints]:
    """Return the number of sorted values below each cut, and its weight.

    The cuts lie at both ends of each heavy tie, at quantiles of the other values, and at halvings of both tails.
    """
    count = len(ordered)
    starts, ends = _heavy_ties(ordered)
    others = count - (ends - starts).sum()
    steps = np.arange(1, QUANTILES if others else 0)
    # Positions among the other values, which then skip over the ties to become positions in `ordered`.
    quantiles = (others - 1) * steps // QUANTILES
    for start, end in zip(starts, ends, strict=True):
        quantiles[quantiles >= start] += end - start
    weights = np.where(steps * 10 % QUANTILES, 1, MAIN_CUT_WEIGHT)
    weights[steps * 5 >= QUANTILES * 4] *= TOP_FIFTH_WEIGHT
    tails = TAIL_ROWS << np.arange(int(others // (QUANTILES * TAIL_ROWS)).bit_length())
    further = ((tails, 1), (count - tails, TOP_FIFTH_WEIGHT), (starts, MAIN_CUT_WEIGHT), (ends, MAIN_CUT_WEIGHT))
    return (
        np.concatenate([quantiles + 1, *(places for places, _ in further)]),
        np.concatenate([weights, *(np.full(len(places), weight) for places, weight in further)]),
    )


def _heavy_ties(ordered: Floats) -> tuple[Ints, Ints]:
    """Return where each heavy tie (a value that at least a tenth of the rows have) starts and ends in sorted values."""
    # A run of equal values that is long enough to be a heavy tie must cover one of these probes.
    probes = np.unique(ordered[:: max(len(ordered) // HEAVY_TIE, 1)])
    starts, ends = np.searchsorted(ordered, probes), np.searchsorted(ordered, probes, side="right")
    is_heavy = (ends - starts) * HEAVY_TIE >= len(ordered)
    return starts[is_heavy], ends[is_heavy]
