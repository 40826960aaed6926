"""Measures how much an outcome clusters in a column that several groups share, such as a centre."""

import numpy as np

from foldstudio.audit.leaks.columns.targets import outcome_targets
from foldstudio.audit.leaks.columns.traits import combined
from foldstudio.base.arrays import Floats, Ints, look_up
from foldstudio.table.dataset import Dataset

_MOST_ROWS = 50_000
_LEAST_CORRELATION = 0.02
_LEAST_Z = 3.0
# A class with fewer rows makes the F test unreliable.
_FEWEST_CASES = 10


def outcome_clustering(data: Dataset, codes: Ints) -> float | None:
    """Return the intraclass correlation of the groups' outcomes within a column's values, or None if it may be chance.

    `codes` numbers the value in each of the table's rows, with -1 for a blank. Of several classes, the one that
    clusters most counts.
    """
    if data.outcome is None:
        return None
    usable = data.outcome.known & (codes >= 0)
    if (share := _MOST_ROWS / max(int(usable.sum()), 1)) < 1:
        # Small entities are drawn whole. Of large ones, some groups are enough.
        units = codes if share * codes.max() >= 100 else data.groups.codes
        units = units if share * units.max() >= 100 else np.arange(len(codes))
        usable &= look_up(np.random.default_rng(0).random(units.max() + 1) < share, units, missing=False)
    rows = np.flatnonzero(usable)
    _, firsts, cells = np.unique(combined(codes[rows], data.groups.codes[rows]), return_index=True, return_inverse=True)
    clusters = np.unique(codes[rows[firsts]], return_inverse=True)[1]
    found = [
        _intraclass_correlation(np.bincount(cells, target.values) / np.bincount(cells), clusters)
        for target in outcome_targets(data.outcome, rows, np.ones(len(rows)))
        if not target.is_total
        and not (target.is_indicator and min(target.values.sum(), (1 - target.values).sum()) < _FEWEST_CASES)
    ]
    return best if (best := max(found, default=0.0)) >= _LEAST_CORRELATION else None


def _intraclass_correlation(values: Floats, clusters: Ints) -> float:
    """Estimate it by a one-way analysis of variance, and return 0 unless the F test is clear."""
    sizes = np.bincount(clusters)
    between_df, within_df = len(sizes) - 1, len(values) - len(sizes)
    if between_df < 1 or within_df < _FEWEST_CASES or np.ptp(values) == 0:
        return 0.0
    means = np.bincount(clusters, values) / sizes
    between = sizes @ np.square(means - values.mean()) / between_df
    within = max(np.square(values - means[clusters]).sum() / within_df, 1e-12)
    # Paulson's normal approximation to the F distribution.
    root, a, b = np.cbrt(between / within), 2 / (9 * between_df), 2 / (9 * within_df)
    if ((1 - b) * root - (1 - a)) / np.sqrt(a + b * root**2) < _LEAST_Z:
        return 0.0
    typical_size = (len(values) - sizes @ sizes / len(values)) / between_df
    return float((between - within) / (between + (typical_size - 1) * within))
