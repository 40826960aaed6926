"""Enumerates and costs every assignment, for problems that are small enough for exhaustive search."""

import numpy as np

from foldstudio.base.arrays import Bools, Ints
from foldstudio.engine.search.cost import Objective
from foldstudio.engine.search.search_space import SearchSpace
from foldstudio.engine.search.tallies import GROUPS

_MOST_ITEMS = 16
# Assignments times parts times columns.
_MOST_CELLS = 1_200_000


def every_assignment(space: SearchSpace, objective: Objective) -> Ints | None:
    """List all assignments of the items, one to a row, or return None if there are too many.

    Assignments that differ only in the numbering of interchangeable parts are listed once (symmetry breaking).
    """
    if len(space.vectors) > _MOST_ITEMS:
        return None
    # Of two empty parts with equal shares it does not matter which is filled first.
    blank, shares = space.pinned_totals[: space.open_parts, GROUPS] == 0, objective.shares[: space.open_parts]
    twins = np.flatnonzero(blank[1:] & blank[:-1] & (shares[1:] == shares[:-1])) + 1
    assignments = np.empty((1, 0), np.int64)
    used = np.zeros((1, space.open_parts), bool)
    for _ in space.vectors:
        allowed = np.ones_like(used)
        allowed[:, twins] = used[:, twins - 1]
        earlier, parts = np.nonzero(allowed)
        if len(parts) * space.pinned_totals.size > _MOST_CELLS:
            return None
        assignments, used = np.column_stack([assignments[earlier], parts]), used[earlier]
        used[np.arange(len(parts)), parts] = True
    return assignments


def costs_of(assignments: Ints, space: SearchSpace, objective: Objective) -> tuple[Ints, Bools]:
    """Return each assignment's total cost, and whether it gives every part at least one group."""
    parts = np.arange(len(space.pinned_totals))
    totals = (assignments[:, None] == parts[:, None]) @ space.vectors + space.pinned_totals
    return objective.costs(totals, parts).sum(axis=1), totals[..., GROUPS].min(axis=1) > 0
