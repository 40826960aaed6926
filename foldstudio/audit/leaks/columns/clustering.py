"""Tests whether groups that share a label, such as a centre, are alike in something, such as the outcome."""

from statistics import NormalDist

import numpy as np
import scipy

from foldstudio.audit.leaks.columns.traits import combined
from foldstudio.base.arrays import Floats, Ints

# Each label is held against those that sort beside it, in runs of this many.
_NEIGHBOURS = 3
# With fewer groups away from the usual value, or fewer to compare, the F test is unreliable.
_FEWEST_CASES = 10
_LEVEL_OF_SCREEN = 0.02


class Clusters:
    """Holds the groups that share each label. A label of -1 is a blank.

    A scale, such as a height or a grade, makes its neighbouring values alike too, and a name does not. So where the
    labels `may_be_scale`, most of their likeness must remain when they are compared with their neighbours.
    """

    def __init__(self, labels: Ints, groups: Ints, may_be_scale: bool) -> None:
        self._rows = np.flatnonzero(labels >= 0)
        both = combined(labels[self._rows], groups[self._rows])
        _, firsts, self._cells = np.unique(both, return_index=True, return_inverse=True)
        self._labels, self._may_be_scale = labels[self._rows[firsts]], may_be_scale
        self._all_shared = self._shared(np.arange(len(firsts)))

    def _shared(self, cells: Ints) -> tuple[Ints, Ints]:
        """Keep the cells, each a group under one label, whose label another has too, and number their labels."""
        cells = cells[np.bincount(self._labels[cells])[self._labels[cells]] > 1]
        return cells, np.cumsum(np.diff(self._labels[cells], prepend=-1) > 0) - 1

    def correlation(self, values: Floats, level: float) -> float:
        """Return the intraclass correlation of the groups' mean values, or 0 unless an F test at `level` shows it."""
        values = values[self._rows]
        known = np.bincount(self._cells, ~np.isnan(values))
        cells, labels = self._all_shared if known.all() else self._shared(np.flatnonzero(known))
        means = np.bincount(self._cells, np.where(np.isnan(values), 0, values))[cells] / known[cells]
        if len(means) - labels.max(initial=0) <= _FEWEST_CASES:
            return 0.0
        between, within, is_shown = _variances(means, labels, np.zeros_like(labels), level)
        if not is_shown or np.sum(means != np.median(means)) < _FEWEST_CASES:
            return 0.0
        if self._may_be_scale:
            from_neighbours, _, is_shown = _variances(means, labels, labels // _NEIGHBOURS, level)
            is_shown &= 2 * from_neighbours > between
        return float(between / (between + within)) if is_shown else 0.0


def may_cluster(values: Floats, labels: Ints) -> bool:
    """Say quickly whether rows with one label are more alike than is usual by chance, without regard to groups."""
    rows = (labels >= 0) & ~np.isnan(values)
    values, labels = values[rows], labels[rows]
    sizes = np.bincount(labels)
    count = int(np.count_nonzero(sizes))
    between_df, within_df = count - 1, len(labels) - count
    if between_df < 1 or within_df < _FEWEST_CASES:
        return False
    centred = values - values.mean()
    between = (np.square(np.bincount(labels, centred)) / np.maximum(sizes, 1)).sum()
    within = max(centred @ centred - between, 1e-12)
    return _may_reject(between / between_df / (within / within_df), between_df, within_df, _LEVEL_OF_SCREEN)


def _variances(values: Floats, labels: Ints, runs: Ints, level: float) -> tuple[float, float, bool]:
    """Return the variance between the labels of a run, that within labels, and whether a nested F test rejects."""
    sizes, run_sizes = np.bincount(labels), np.bincount(runs)
    between_df, within_df = len(sizes) - len(run_sizes), len(values) - len(sizes)
    if between_df < 1:
        return 0.0, 1.0, False
    means, run_means = (np.bincount(labels, values) / sizes)[labels], (np.bincount(runs, values) / run_sizes)[runs]
    between = np.square(means - run_means).sum() / between_df
    within = max(np.square(values - means).sum() / within_df, 1e-12)
    typical_size = (len(values) - (sizes[labels] / run_sizes[runs]).sum()) / between_df
    is_shown = _may_reject(between / within, between_df, within_df, level)
    is_shown = is_shown and scipy.special.fdtrc(between_df, within_df, between / within) < level
    return (between - within) / typical_size, within, is_shown


def _may_reject(ratio: float, between_df: int, within_df: int, level: float) -> bool:
    """Try an F ratio by the normal curve, which rejects more readily. That spares most tables the loading of SciPy."""
    return bool(ratio > 1 - NormalDist().inv_cdf(level) * np.sqrt(2 / between_df + 2 / within_df))
