"""Computes lower bounds on the cost, so that a search can stop early and a plan can be proved optimal."""

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.search.cost import IMBALANCE, VIOLATIONS, Objective
from foldstudio.engine.search.search_space import SearchSpace
from foldstudio.engine.search.tallies import GROUPS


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
