"""Measures how far places lie from each other, and lays the globe flat."""

from collections.abc import Iterable

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.progress import report_progress
from foldstudio.engine.reproducible import RandomStream

# So many places stand for an area, or for the held-out rows.
_PROBES = 2000
# A point this many times as far out as 99% of the sample, such as a typing slip, does not stretch the hull.
_STRAY = 5
# Distances are compared, drawn and stored as these quantiles.
SHARES = (np.arange(200) + 0.5) / 200


def nearest(points: Floats, probes: Floats, count: int = 1) -> tuple[Floats, Ints]:
    """Return each probe's distance to the nearest point and that point's position, or those of the `count` nearest."""
    from scipy.spatial import KDTree

    distances, positions = KDTree(points, balanced_tree=False, compact_nodes=False).query(probes, count)
    return distances, positions


def in_place_order(points: Floats) -> Ints:
    """Return the positions of the points that are known, in an order that does not depend on that of the rows."""
    known = np.flatnonzero(~np.isnan(points[:, 0]))
    return known[np.lexsort(points[known].T)]


def some_of(positions: Ints, most: int) -> Ints:
    return positions if len(positions) <= most else RandomStream(0).shuffled(positions)[:most]


def _compass(points: Floats) -> Floats:
    """Return the directions east, north and up at the middle of points on the globe."""
    x, y, z = points.mean(axis=0)
    longitude, latitude = np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))
    east = np.array([-np.sin(longitude), np.cos(longitude), 0])
    up = np.array([np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)])
    return np.array([east, np.cross(up, east), up])


def flattened(points: Floats) -> Floats:
    """Lay points flat by Lambert's equal-area projection about their middle, which has no date line and no pole."""
    if points.shape[1] == 2:
        return points
    turned = points @ _compass(points).T
    heights = turned[:, 2:] / np.linalg.norm(points[0])
    return np.asarray(turned[:, :2] * np.sqrt(2 / np.maximum(1 + heights, 1e-12)))


def _on_globe(flat: Floats, points: Floats) -> Floats:
    """Undo the projection that `flattened` uses for these points."""
    radius = np.linalg.norm(points[0])
    drops = np.minimum(np.square(flat / radius).sum(axis=1, keepdims=True) / 2, 2)
    return np.asarray(np.hstack([flat * np.sqrt(1 - drops / 2), radius * (1 - drops)]) @ _compass(points))


def _spread_over_hull(points: Floats) -> Floats:
    from scipy.spatial import ConvexHull, QhullError

    offsets = np.linalg.norm(points - np.median(points, axis=0), axis=1)
    points = points[offsets <= (_STRAY * np.quantile(offsets, 0.99, method="lower") or np.inf)]
    flat, random = flattened(points), RandomStream(0)
    try:
        corners = flat[ConvexHull(flat - flat[0]).vertices]
    except QhullError:
        # The points lie on a line.
        along = flat[:, np.ptp(flat, axis=0).argmax()]
        spread = np.linspace(flat[along.argmin()], flat[along.argmax()], _PROBES)
    else:
        # The hull is a fan of triangles, each of which gets places in proportion to its area.
        left, right = corners[1:-1] - corners[0], corners[2:] - corners[0]
        areas = np.cumsum(np.abs(left[:, 0] * right[:, 1] - left[:, 1] * right[:, 0]))
        triangles = np.searchsorted(areas, np.arange(_PROBES) / _PROBES * areas[-1])
        outwards, across = np.sqrt(random.fractions(_PROBES, 1)), random.fractions(_PROBES, 1)
        spread = corners[0] + outwards * (across * left[triangles] + (1 - across) * right[triangles])
    return spread if points.shape[1] == 2 else _on_globe(spread, points)


def are_first_at_place(ordered: Floats) -> Bools:
    """Mark the first of each run of equal points, which are in place order."""
    return np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))


def prediction_distances(sample: Floats, area: Floats | None = None) -> Floats:
    """Return the quantiles of the distance from an area, by default the convex hull, to a sample in place order."""
    probes = _spread_over_hull(sample) if area is None else area[some_of(in_place_order(area), _PROBES)]
    return np.quantile(nearest(sample[are_first_at_place(sample)], probes)[0], SHARES)


def nearest_in_training(points: Floats, order: Ints, splits: Iterable[tuple[Ints, Ints]]) -> tuple[Floats, Ints]:
    """Return some held-out rows' distances to training, and two rows of positions: those rows and their neighbours.

    `order` is the points' place order.
    """
    distances, pairs = [np.empty(0)], [np.empty((2, 0), np.intp)]
    probes = order[np.isin(order, some_of(order, 2 * _PROBES))]
    places = np.cumsum(are_first_at_place(points[order]))
    for train, held_out in splits:
        report_progress("Measuring distances")
        trains, held_out = np.flatnonzero(np.isin(order, train)), probes[np.isin(probes, held_out)]
        # One training row stands for all at its place.
        train = order[trains[np.diff(places[trains], prepend=0) > 0]]
        if len(train) and len(held_out):
            gaps, neighbours = nearest(points[train], points[held_out])
            distances.append(gaps)
            pairs.append(np.array([held_out, train[neighbours]]))
    return np.concatenate(distances), np.hstack(pairs)
