"""Tests whether groups that share a label, such as a centre, are alike in something, such as the outcome."""

import numpy as np
import scipy

from foldstudio.audit.leaks.columns.traits import combined
from foldstudio.base.arrays import Floats, Ints

# Each label is held against those that sort beside it, in runs of this many.
_NEIGHBOURS = 3
# With fewer groups away from the usual value, or fewer to compare, the F test is unreliable.
_FEWEST_CASES = 10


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
        between, within, chance = _variances(means, labels, np.zeros_like(labels))
        if not chance < level or np.sum(means != np.median(means)) < _FEWEST_CASES:
            return 0.0
        if self._may_be_scale:
            from_neighbours, _, chance = _variances(means, labels, labels // _NEIGHBOURS)
            chance = chance if 2 * from_neighbours > between else 1
        return float(between / (between + within)) if chance < level else 0.0


def explained(values: Floats, labels: Ints) -> float:
    """Estimate quickly the share of the values' variance that lies between labels, without regard to groups."""
    rows = (labels >= 0) & ~np.isnan(values)
    sizes = np.bincount(labels[rows])
    if (within_df := sizes.sum() - np.count_nonzero(sizes)) < _FEWEST_CASES:
        return 0.0
    centred = values[rows] - values[rows].mean()
    total, between = centred @ centred, (np.square(np.bincount(labels[rows], centred)) / np.maximum(sizes, 1)).sum()
    return float(1 - (1 - between / total) * len(centred) / within_df) if total else 0.0


def _variances(values: Floats, labels: Ints, runs: Ints) -> tuple[float, float, float]:
    """Return the variance between the labels of a run, that within labels, and the p-value of a nested F test."""

    sizes, run_sizes = np.bincount(labels), np.bincount(runs)
    between_df, within_df = len(sizes) - len(run_sizes), len(values) - len(sizes)
    if between_df < 1:
        return 0.0, 1.0, 1.0
    means, run_means = (np.bincount(labels, values) / sizes)[labels], (np.bincount(runs, values) / run_sizes)[runs]
    between = np.square(means - run_means).sum() / between_df
    within = max(np.square(values - means).sum() / within_df, 1e-12)
    typical_size = (len(values) - (sizes[labels] / run_sizes[runs]).sum()) / between_df
    # Within two standard errors of 1 the p-value is above 0.02, which spares most tables the loading of SciPy.
    is_usual = between / within < 1 + 2 * np.sqrt(2 / between_df)
    chance = 1.0 if is_usual else scipy.special.fdtrc(between_df, within_df, between / within)
    return (between - within) / typical_size, within, chance
