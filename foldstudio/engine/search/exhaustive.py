"""Tries every assignment, where there are few enough."""

import numpy as np

from foldstudio.base.arrays import Bools, Ints
from foldstudio.engine.search.cost import Goal
from foldstudio.engine.search.pool import Pool
from foldstudio.engine.search.tallies import GROUPS

_MOST_ITEMS = 16
# Assignments times parts times columns.
_MOST_CELLS = 1_200_000


def every_assignment(pool: Pool, goal: Goal) -> Ints | None:
    """Each item's part in every distinct assignment, one to a row; None if there are too many."""
    if len(pool.vectors) > _MOST_ITEMS:
        return None
    # Of two empty parts with equal shares it does not matter which is filled first.
    blank, shares = pool.held[: pool.open_parts, GROUPS] == 0, goal.shares[: pool.open_parts]
    twins = np.flatnonzero(blank[1:] & blank[:-1] & (shares[1:] == shares[:-1])) + 1
    assignments = np.empty((1, 0), np.int64)
    used = np.zeros((1, pool.open_parts), bool)
    for _ in pool.vectors:
        allowed = np.ones_like(used)
        allowed[:, twins] = used[:, twins - 1]
        earlier, parts = np.nonzero(allowed)
        if len(parts) * pool.held.size > _MOST_CELLS:
            return None
        assignments, used = np.column_stack([assignments[earlier], parts]), used[earlier]
        used[np.arange(len(parts)), parts] = True
    return assignments


def costs_of(assignments: Ints, pool: Pool, goal: Goal) -> tuple[Ints, Bools]:
    """Each assignment's cost, and whether it leaves no part empty."""
    parts = np.arange(len(pool.held))
    totals = (assignments[:, None] == parts[:, None]) @ pool.vectors + pool.held
    return goal.costs(totals, parts).sum(axis=1), totals[..., GROUPS].min(axis=1) > 0
