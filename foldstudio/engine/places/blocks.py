"""Chooses blocks of places, so that held-out rows lie as far from training as the places to be predicted do.

The aim is that of kNNDM (Linnenbrink and others, 2024). The candidates are cuts of one Ward tree.
"""

from collections.abc import Iterator

import numpy as np

from foldstudio.base.arrays import Floats, Ints, look_up
from foldstudio.base.progress import report_progress
from foldstudio.engine.places.geometry import SHARES, are_first_at_place, in_place_order, nearest, some_of

# Of a large table, so many rows are clustered, are measured from, and are measured to.
_LANDMARKS, _PROBES, _SAMPLED = 2000, 400, 20_000
_CUTS = 30
# A row's nearest training row is all but surely in one of so many nearest blocks.
_NEAREST_BLOCKS = 6
# Of cuts that match within this much, the finest leaves the balancer most freedom.
_AS_GOOD = 0.02
# Below this share of the mean distance of prediction, all distances are much alike.
_NEAR = 0.1
_LARGEST_BLOCK = 0.5


def matched_blocks(points: Floats, order: Ints, groups: Ints, wanted: Floats, held_share: float, fewest: int) -> Ints:
    """Give each row its block, from 0, or -1 if its group is -1.

    `order` is the points' place order, `wanted` holds the quantiles of the distance to match, and `held_share` is what
    one split holds out. A group goes whole to the block of its centre. Those without a point share the last block.
    """
    rows, count = order[groups[order] >= 0], int(groups.max()) + 1
    sizes = np.bincount(groups[rows], minlength=count)
    # Offsets from a point of the group's own leave a repeated point exactly where it is.
    centres = np.full((count, points.shape[1]), np.nan)
    centres[groups[rows]] = points[rows]
    for axis, offsets in enumerate((points[rows] - centres[groups[rows]]).T):
        centres[:, axis] += np.bincount(groups[rows], offsets, count) / np.maximum(sizes, 1)
    placed = in_place_order(centres)
    is_new = are_first_at_place(centres[placed])
    place_of_group = np.cumsum(is_new) - 1
    place_of_row = np.repeat(place_of_group, sizes[placed])
    blocks = _blocks_of_places(centres[placed[is_new]], place_of_row, wanted, held_share, fewest)
    block_of_group = np.full(count, blocks.max() + 1, np.int32)
    block_of_group[placed] = blocks[place_of_group]
    return look_up(block_of_group, groups, missing=-1)


def _blocks_of_places(places: Floats, place_of_row: Ints, wanted: Floats, held_share: float, fewest: int) -> Ints:
    from scipy.spatial.distance import cdist

    singly = np.arange(len(places))
    if len(places) <= fewest:
        return singly
    sampled = some_of(place_of_row, _SAMPLED)
    drawn, probes = some_of(sampled, _LANDMARKS), some_of(sampled[::-1], _PROBES)
    gaps = nearest(places, places[probes], min(_NEAREST_BLOCKS + 1, len(places)))[0][:, 1:]
    alone = _expected_distances(gaps, len(places), held_share)
    if alone.mean() >= wanted.mean():
        return singly
    landmarks, sampled = (singly, singly) if len(places) <= _LANDMARKS else (np.unique(drawn), np.unique(sampled))
    cells = nearest(places[landmarks], places)[1]
    # The distance to a landmark's nearest row, since in a dense sample that to the landmark would be far too long.
    sampled = sampled[np.argsort(cells[sampled], kind="stable")]
    firsts = np.searchsorted(cells[sampled], np.arange(len(landmarks)))
    to_cells = np.minimum.reduceat(cdist(places[probes], places[sampled]), firsts, axis=1)
    cuts, costs = [singly], [_mismatch(alone, wanted)]
    for cut, gaps in _cuts(places[landmarks], to_cells, fewest):
        if np.bincount(cut[cells[drawn]]).max() > _LARGEST_BLOCK * len(drawn):
            break
        cuts.append(cut)
        costs.append(_mismatch(_expected_distances(gaps, cut.max() + 1, held_share), wanted))
    best = int(np.argmax(np.array(costs) <= min(costs) + _AS_GOOD))
    return cuts[best][cells] if best else singly


def _mismatch(distances: Floats, wanted: Floats) -> float:
    """Return the Wasserstein distance on a log scale, since errors grow fastest close to the training rows."""
    near = _NEAR * wanted.mean()
    return float(np.abs(np.log((distances + near) / (wanted + near))).mean())


def _cuts(landmarks: Floats, to_cells: Floats, fewest: int) -> Iterator[tuple[Ints, Floats]]:
    """Yield ever coarser blocks of the landmarks, with each probe's rising distances to the nearest other blocks."""
    from scipy.cluster.hierarchy import fcluster, leaves_list, linkage

    if len(landmarks) <= fewest:
        return
    tree = linkage(landmarks, "ward")
    # On a regular grid many merges tie, and a cut by height could not part them.
    tree[:, 2] = np.arange(len(tree))
    # In the order of the leaves each block is a run, so its distances follow from those of the finer cut.
    leaves = leaves_list(tree)
    gaps, starts = to_cells[:, leaves], np.arange(len(leaves))
    for count in np.unique(np.geomspace(fewest, len(landmarks) - 1, _CUTS).round().astype(int))[::-1]:
        report_progress("Choosing blocks of places")
        is_start = np.diff(fcluster(tree, len(landmarks) - count - 0.5, "distance")[leaves], prepend=0) != 0
        gaps, starts = np.minimum.reduceat(gaps, np.flatnonzero(is_start[starts]), axis=1), np.flatnonzero(is_start)
        cut = np.empty(len(leaves), np.intp)
        cut[leaves] = np.cumsum(is_start) - 1
        last = min(_NEAREST_BLOCKS, count - 1)
        yield cut, np.sort(np.partition(gaps, last, axis=1)[:, : last + 1], axis=1)[:, 1:]


def _expected_distances(gaps: Floats, blocks: int, held_share: float) -> Floats:
    """Return the quantiles of the distance to training, over all the ways of dealing the blocks.

    It is the distance to the second nearest block if the nearest is held out too, and so on.
    """
    also_held = max(held_share * blocks - 1, 0) / (blocks - 1)
    order = np.argsort(gaps, axis=None)
    chances = np.cumsum(also_held ** (order % gaps.shape[1]))
    return np.asarray(gaps.ravel()[order[np.searchsorted(chances, SHARES * chances[-1])]])
