"""The twin test: do rows have unusually close neighbours in other groups that share their errors?

The errors are those of a stiff additive model, which cannot memorise a row. If groups are independent, a twin's error
says no more about a row's than those of its further neighbours do.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.progress import report_progress
from foldstudio.table.columns.view import ColumnView

FEWEST_OTHER_ROWS = 60
_ROWS_ASKED, _ASKED_AT_ONCE, _FEW_VALUES, _MOST_CATEGORIES = 500, 25, 10, 20
# Rows are compared by all columns, and by their measurements alone if there are so many.
FEWEST_MEASUREMENTS = 3
# A row is in a clump if its further neighbours predict this share of its nearest ones. So many rows must be.
_PREDICTED, _LEAST_SHARE = 0.2, 0.13
# Clumps are sought by so many nearest rows. One is a pair of twins. A few large clumps are species.
_NEAREST, _FEWEST_CLUMPS = (1, 2, 4, 8, 16, 32, 64, 128), 7
# Rows follow on from each other if half lie this near the next, beside their mean squared distance from all.
_NEAR = 0.4
# The excess correlation of twins' errors. Rows of one category share some by right, so more is asked among those.
_EXCESS, _EXCESS_IN_CATEGORIES = 0.25, 0.7
# That excess times the share of rows with a twin, which is how much of the errors a model could memorise.
_MEMORISED = 0.1
_Z_OF_ONE_IN_1000 = 3.1
# Gaps of less than this share of a standard deviation are equally small.
_LEAST_GAP = 0.05


def is_measured(view: ColumnView) -> bool:
    return view.is_ordered and view.count > _FEW_VALUES


def points_of(view: ColumnView) -> Floats:
    """Give a number standardised with its tails drawn in, or a category as indicators of its commonest values."""
    if not view.is_ordered:
        return np.asarray(view.codes[:, None] == np.argsort(-view.sizes, kind="stable")[:_MOST_CATEGORIES], float)
    values = view.values[view.filled]
    # Undoing the rounding parts the rows that it alone made equal.
    step = np.median(np.diff(np.unique(values))) if is_measured(view) else 0
    unrounded = view.values + step * np.random.default_rng(list(view.name.encode())).random(len(view.values))
    return np.asarray(np.nan_to_num(np.arcsinh((unrounded - np.median(values)) / values.std()))[:, None])


def errors_of(columns: Sequence[Floats], targets: Floats) -> Floats:
    """Give the clipped residuals of a ridge regression in which each number may bend at its terciles."""
    bends = [np.maximum(one, np.quantile(one, [1 / 3, 2 / 3])) for one in columns if one.shape[1] == 1]
    design = np.hstack([*columns, *bends])
    design, targets = design - design.mean(axis=0), targets - targets.mean(axis=0)
    errors = targets - design @ np.linalg.solve(design.T @ design + np.eye(design.shape[1]), design.T @ targets)
    errors = np.clip(errors, -errors.std(axis=0), errors.std(axis=0))
    return np.asarray(errors - errors.mean(axis=0))


def less_levels(errors: Floats, groups: Ints) -> Floats:
    """Take each group's mean from its rows' errors."""
    sizes = np.bincount(groups)[groups]
    return errors - np.column_stack([np.bincount(groups, one)[groups] / sizes for one in errors.T])


def close_twins(columns: Sequence[Floats], measured: Sequence[Floats], errors: Floats, groups: Ints) -> Ints | None:
    """Return pairs of rows that lie far closer than their further neighbours predict, if they share their errors."""
    asked, sizes = _asked(len(groups)), np.bincount(groups)
    # A few copied groups are too few to judge by. Less their group's level, though, their rows count one by one.
    within = less_levels(errors, groups)
    ranks = [rank for rank in _NEAREST if 2 * _FEWEST_CLUMPS * rank < len(groups) - sizes.max()]
    for nearest, squares, are_measured in _spaces(columns, measured, asked, groups, 2 * _further(ranks[-1])):
        least, logs = _EXCESS if are_measured else _EXCESS_IN_CATEGORIES, np.log(squares)
        for rank in ranks if are_measured else ranks[:1]:
            far = _further(rank)
            # Among independent rows, those within a distance grow in number as a power of it, which further ones show.
            step = max(np.median(logs[:, 2 * far - 1] - logs[:, far - 1]), 1e-9)
            has_twin = far * 2 ** ((logs[:, rank - 1] - logs[:, far - 1]) / step) < _PREDICTED * (rank - 0.5)
            if has_twin.mean() < _LEAST_SHARE:
                continue
            pairs, others = np.array([asked, nearest[:, 0]])[:, has_twin], nearest[has_twin, far : 2 * far]
            if _share_errors(pairs, others, errors, groups, max(least, _MEMORISED / has_twin.mean())):
                return pairs
            if _share_errors(pairs, others, within, np.arange(len(groups)), _EXCESS_IN_CATEGORIES):
                return pairs
    return None


def _further(rank: int) -> int:
    return 3 * rank + 12


def _spaces(
    columns: Sequence[Floats], measured: Sequence[Floats], asked: Ints, groups: Ints, reach: int
) -> Iterator[tuple[Ints, Floats, bool]]:
    """Yield the nearest rows of other groups and their squared distances, with whether only measurements count.

    Unrelated columns hide twins, so the measurements are halved again and again, to those in which neighbours agree.
    """

    def in_other_groups(points: Floats, count: int) -> tuple[Ints, Floats]:
        return _nearest(points, asked, count, lambda some: groups[some] == groups)

    if (count := len(measured)) >= FEWEST_MEASUREMENTS:
        points = np.hstack(measured)
        nearest, squares = in_other_groups(points, reach)
        yield nearest, squares, True
        of_strangers = _log_gaps(points, asked, np.roll(asked, 1)[:, None])
        while (count := count // 2) >= FEWEST_MEASUREMENTS:
            best = np.argsort(_log_gaps(points, asked, nearest[:, :3]) - of_strangers)[:count]
            nearest, squares = in_other_groups(points[:, best], reach)
            yield nearest, squares, True
    is_searched_whole = len(measured) == len(columns) and len(measured) >= FEWEST_MEASUREMENTS
    if not is_searched_whole:
        yield *in_other_groups(np.hstack(columns), 2 * _further(1)), False


def _log_gaps(points: Floats, asked: Ints, others: Ints) -> Floats:
    """Give each column's mean logarithm of the gaps between rows, which a few very small ones pull down."""
    return np.asarray(np.log(np.abs(points[asked, None] - points[others]) + _LEAST_GAP).mean(axis=(0, 1)))


def consecutive_twins(points: Floats, errors: Floats, groups: Ints) -> Ints | None:
    """Return pairs of a row and the first of the next group, if they lie close and share their errors."""
    starts = np.flatnonzero(np.diff(groups)) + 1
    asked = _asked(starts[-1])
    following = starts[np.searchsorted(starts, asked, side="right")]
    from_all = np.square(points[asked] - points.mean(axis=0)).sum(axis=1) + points.var(axis=0).sum()
    has_twin = np.square(points[asked] - points[following]).sum(axis=1) < _NEAR * from_all
    if has_twin.mean() < 0.5:
        return None
    pairs, rows = np.array([asked, following])[:, has_twin], np.arange(len(points))
    # They are held against the nearest rows from elsewhere in the file.
    others, _ = _nearest(points, pairs[0], 5, lambda some: np.abs(some - rows) < len(rows) / 20)
    return pairs if _share_errors(pairs, others, errors, groups, _EXCESS) else None


def _asked(row_count: int) -> Ints:
    return np.random.default_rng(0).permutation(row_count)[:_ROWS_ASKED]


def _nearest(points: Floats, asked: Ints, count: int, is_barred: Callable[[Ints], Bools]) -> tuple[Ints, Floats]:
    """Return the nearest rows to each that is asked, in order, and their squared distances.

    Given a column of asked rows, `is_barred` marks the rows that do not count for each.
    """
    report_progress("Looking for twins")
    lengths, ones = np.square(points).sum(axis=1), np.ones(len(points))
    # A little noise breaks the ties, and one product spares further passes over all the pairs.
    noise = 1e-9 * (1 + np.random.default_rng(0).random(len(points)))
    own = np.column_stack([-2 * points[asked], lengths[asked], ones[asked]])
    others = np.vstack([points.T, ones, lengths + noise])
    places, distances = np.empty((len(asked), count), np.intp), np.empty((len(asked), count))
    # Blocks stay in the processor's cache.
    for block in (slice(start, start + _ASKED_AT_ONCE) for start in range(0, len(asked), _ASKED_AT_ONCE)):
        squares = own[block] @ others
        squares[is_barred(asked[block, None])] = np.inf
        near = np.argpartition(squares, count)[:, :count]
        places[block] = np.take_along_axis(near, np.take_along_axis(squares, near, 1).argsort(), 1)
        distances[block] = np.take_along_axis(squares, places[block], 1)
    return places, distances


def _share_errors(pairs: Ints, others: Ints, errors: Floats, clusters: Ints, least_excess: float) -> bool:
    """Test whether twins' errors go together more than a row's and the others' do, with cluster-robust variance."""
    own, twin = errors[pairs]
    gains = (own * (twin - errors[others].mean(axis=1))).sum(axis=1)
    spread = np.linalg.norm(np.bincount(clusters[pairs].min(axis=0), gains))
    return bool(gains.sum() > max(least_excess * np.square(own).sum(), _Z_OF_ONE_IN_1000 * spread))
