"""Joins groups that share a value, and those that share a value with them, and so on."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress


def connected_components(groups: Ints, group_count: int, values: list[Ints]) -> Ints:
    """Give each group its connected component, by union-find, numbered in the order of their first groups.

    `groups` and each of `values` hold one code per row; -1 links nothing.
    """
    ends = [_edges(groups, group_count, one) for one in values]
    return sets_of_pairs(np.concatenate(ends, axis=1), group_count)


def sets_of_pairs(pairs: Ints, group_count: int) -> Ints:
    """Give each group its connected component, where each column of `pairs` ties two groups."""
    left, right = pairs
    roots = np.arange(group_count)
    while (apart := left != right).any():
        report_progress("Linking groups")
        left, right = left[apart], right[apart]
        np.minimum.at(roots, np.maximum(left, right), np.minimum(left, right))
        roots = _flattened(roots)
        left, right = roots[left], roots[right]
    set_of_root: Ints = np.cumsum(roots == np.arange(group_count)) - 1
    return set_of_root[roots]


def set_names(names: Callable[[Ints], pa.Array], sets: Ints, members: Ints, how: str) -> Callable[[Ints], pa.Array]:
    """Return a function that names sets of groups by their first, as in "P012 and 2 linked"."""
    firsts = np.unique(sets, return_index=True)[1]

    def names_of(chosen: Ints) -> pa.Array:
        first, others = names(firsts[chosen]), members[chosen] - 1
        joined = pc.binary_join_element_wise(first, "and", pa.array(others).cast(pa.string()), how, " ")
        return pc.if_else(others > 0, joined, first)

    return names_of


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
