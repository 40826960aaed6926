"""Joins groups that share a value, and those that share a value with them, and so on."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress


def connected_components(groups: Ints, group_count: int, values: list[Ints]) -> Ints:
    """Give each group its connected component, by union-find, numbered in the order of their first groups.

    `groups` and each of `values` hold one code per row; -1 links nothing.
    """
    ends = [_edges(groups, group_count, one) for one in values]
    left, right = np.concatenate([end[0] for end in ends]), np.concatenate([end[1] for end in ends])
    roots = np.arange(group_count)
    while (apart := left != right).any():
        report_progress("Linking groups")
        left, right = left[apart], right[apart]
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        roots = _flattened(roots)
        left, right = roots[left], roots[right]
    set_of_root: Ints = np.cumsum(roots == np.arange(group_count)) - 1
    return set_of_root[roots]


def _edges(groups: Ints, group_count: int, values: Ints) -> tuple[Ints, Ints]:
    """Ties each row's group to the first group that has the row's value."""
    linking = (groups >= 0) & (values >= 0)
    groups, values = groups[linking], values[linking]
    first = np.full(values.max(initial=-1) + 1, group_count, groups.dtype)
    np.minimum.at(first, values, groups)
    return groups, first[values]


def _flattened(parents: Ints) -> Ints:
    """Point each group at its root by pointer jumping, which halves even the longest chain at each step."""
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents
