"""These functions summarise each fold's group sizes and numeric values, small enough to chart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldstudio.audit.findings.naming import largest_first
from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.plan import Membership
from foldstudio.table.dataset import Groups

# Bands of group size start at these, times 1, 10, 100 and so on: the finest series that gives few enough.
_BAND_SERIES = ((1, 2, 5), (1, 3), (1,))
MOST_SIZE_BANDS = 7


@dataclass(frozen=True, eq=False)
class GroupsInFolds:
    """This has one entry for each group in each fold that holds rows of it, sorted by fold."""

    folds: Ints
    groups: Ints
    rows: Ints
    # In rows, or in exposure if that was given.
    sizes: Floats

    def span(self, fold: int) -> slice:
        return slice(*np.searchsorted(self.folds, [fold, fold + 1]).tolist())

    def largest(self, fold: int, least_size: float) -> Ints:
        """Return the entries of a fold's groups that have at least that size, largest first."""
        span = self.span(fold)
        large = span.start + np.flatnonzero(self.sizes[span] >= least_size)
        return largest_first(large, self.sizes)


@dataclass(frozen=True, eq=False)
class SizeBands:
    # Each band's least and greatest number of rows.
    limits: tuple[tuple[int, int], ...]
    # Groups by fold and band.
    counts: Ints


def groups_per_fold(membership: Membership, groups: Groups, exposure: Floats | None = None) -> GroupsInFolds:
    codes = groups.codes[membership.rows]
    included = codes >= 0
    keys = (membership.folds.astype(np.int64) * groups.count + codes)[included]
    if exposure is None:
        pairs, rows = np.unique(keys, return_counts=True)
        sizes = rows.astype(np.float64)
    else:
        pairs, entry, rows = np.unique(keys, return_inverse=True, return_counts=True)
        sizes = np.bincount(entry, exposure[membership.rows[included]]).astype(np.float64)
    return GroupsInFolds(pairs // groups.count, pairs % groups.count, rows, sizes)


def size_bands(groups_in_folds: GroupsInFolds, fold_count: int) -> SizeBands:
    """Count each fold's groups by how many rows they have in it. No band is empty in every fold."""
    sizes = np.flatnonzero(np.bincount(groups_in_folds.rows))
    band_of_size = np.arange(len(sizes))
    for series in _BAND_SERIES:
        if band_of_size[-1] >= MOST_SIZE_BANDS:
            starts = np.outer(10 ** np.arange(9), series).ravel()
            band_of_size = np.unique(np.searchsorted(starts, sizes, side="right"), return_inverse=True)[1]
    members = [sizes[band_of_size == band] for band in range(band_of_size[-1] + 1)]
    lookup = np.zeros(sizes[-1] + 1, np.int64)
    lookup[sizes] = band_of_size
    cells = groups_in_folds.folds * len(members) + lookup[groups_in_folds.rows]
    counts = np.bincount(cells, minlength=fold_count * len(members)).reshape(fold_count, -1)
    return SizeBands(tuple((int(band[0]), int(band[-1])) for band in members), counts)


def few_values(membership: Membership, values: Floats, most: int) -> tuple[Floats, Ints] | None:
    """Return the distinct known values and each fold's count of each, or None if there are more than `most`."""
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) > most:
        return None
    # Missing values sort last, into a column that is dropped.
    width = len(distinct) + 1
    cells = membership.folds.astype(np.intp) * width + np.searchsorted(distinct, values.take(membership.rows))
    return distinct, np.bincount(cells, minlength=len(membership.labels) * width).reshape(-1, width)[:, :-1]


def ordered_values(membership: Membership, values: Floats, folds: Sequence[int]) -> list[Floats]:
    """Return the sorted known values of each of the given folds."""
    place = np.full(len(membership.labels), len(folds), np.int16)
    place[list(folds)] = np.arange(len(folds))
    held = values[membership.rows]
    places = np.where(np.isnan(held), np.int16(len(folds)), place[membership.folds])
    ends = np.cumsum(np.bincount(places, minlength=len(folds) + 1))
    return [np.sort(part) for part in np.split(held[np.argsort(places, kind="stable")], ends[:-1])[:-1]]


def quantiles(ordered: Floats, shares: Sequence[float]) -> Floats:
    """Return linearly interpolated quantiles, like numpy.quantile but in constant time on sorted values."""
    positions = np.asarray(shares) * (len(ordered) - 1)
    below, above = ordered[np.floor(positions).astype(int)], ordered[np.ceil(positions).astype(int)]
    between: Floats = below + (above - below) * (positions % 1)
    return between


def density(ordered: Floats, edges: Floats) -> Floats:
    """Return the share of the values in each bin, by a binned Gaussian kernel estimate with Silverman's bandwidth."""
    counts = np.diff(np.searchsorted(ordered, edges[1:-1]), prepend=0, append=len(ordered))
    bins = np.arange(len(counts))
    spread = np.sqrt(np.cov(bins, fweights=counts, ddof=0))
    width = max(1.0, 1.06 * float(spread) * len(ordered) ** -0.2)
    kernel = np.exp(-0.5 * ((bins[:, None] - bins) / width) ** 2)
    smoothed: Floats = (kernel / kernel.sum(axis=0)) @ counts / len(ordered)
    return smoothed
