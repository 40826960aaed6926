"""Proves an assignment optimal: by lower bounds on the cost, which also let a search stop early, or by listing all."""

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.engine.search.cost import IMBALANCE, VIOLATIONS, Objective
from foldstudio.engine.search.search_space import SearchSpace
from foldstudio.engine.search.tallies import GROUPS

_MOST_ITEMS = 16
# Assignments times parts times columns.
_MOST_CELLS = 1_200_000


def lower_bound(space: SearchSpace, objective: Objective, of_groups: bool = False) -> Ints:
    """Return a lower bound on each component of the total cost, by balancing each column independently.

    The bound holds for any assignment of the items. With `of_groups` it holds even if batches are broken up.
    """
    counted = slice(objective.columns.amounts.stop)
    amounts = space.vectors[:, counted].astype(np.int64)
    steps = np.maximum(np.gcd.reduce(amounts, axis=0), 1)
    is_batch = amounts[:, GROUPS] > 1
    group_amounts = amounts[~is_batch]
    if of_groups and is_batch.any():
        steps[:] = 1
    best = np.zeros_like(space.pinned_totals)
    if space.pinned_totals.any() or np.ptp(objective.shares) > 0:
        best[:, counted] = _nearest_to_targets(
            space.pinned_totals[:, counted], objective.targets[:, counted], steps, space.open_parts
        )
    else:
        best[:, counted] = _most_even_totals(group_amounts // steps, amounts.sum(axis=0) // steps, len(best)) * steps
    least: Ints = objective.costs(best, np.arange(len(best))).sum(axis=0)
    least[VIOLATIONS] = _fewest_violations(space, objective)
    return least


def is_proved_best(space: SearchSpace, objective: Objective, cost: Ints) -> bool:
    """Tell whether the imbalance meets its lower bound, so that no assignment of the groups is more even."""
    return bool(cost[IMBALANCE] <= lower_bound(space, objective, of_groups=True)[IMBALANCE])


def _fewest_violations(space: SearchSpace, objective: Objective) -> int:
    """Count the violations that cannot be avoided, because fewer items have a class than there are parts."""
    holders = np.count_nonzero(space.pinned_totals[:, objective.required], axis=0)
    holders += np.count_nonzero(space.vectors[:, objective.required], axis=0)
    return int(np.maximum(len(space.pinned_totals) - holders, 0) @ objective.violation_weights)


def _nearest_to_targets(held: Floats, targets: Floats, steps: Ints, open_parts: int) -> Floats:
    """Return the totals nearest to each part's targets that adding multiples of `steps` to `held` can reach."""
    added = np.maximum(np.rint((targets - held) / steps), 0)
    added[open_parts:] = 0
    return held + added * steps


def _most_even_totals(group_amounts: Ints, column_totals: Ints, part_count: int) -> Ints:
    """Return the most even totals that equal parts could have in each column, by water-filling.

    A group that is over the fair share fills a part alone, and the rest is spread evenly over the other parts.
    """
    padded = np.vstack([group_amounts, np.zeros((part_count, len(column_totals)), np.int64)])
    largest = np.sort(padded, axis=0)[::-1][:part_count]
    places = np.arange(part_count)[:, None]
    left = column_totals - (np.cumsum(largest, axis=0) - largest)
    alone = largest * (part_count - places) > left
    level, extra = np.divmod(column_totals - (largest * alone).sum(axis=0), part_count - alone.sum(axis=0))
    return np.where(alone, largest, level + (places >= part_count - extra))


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
