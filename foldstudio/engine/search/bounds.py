"""How even the parts could be at best, so that a search can stop and a plan can be called the best possible."""

import numpy as np

from foldstudio.base.arrays import Floats, Ints
from foldstudio.engine.search.cost import IMBALANCE, LACKS, Goal
from foldstudio.engine.search.pool import Pool
from foldstudio.engine.search.tallies import GROUPS


def least_cost(pool: Pool, goal: Goal, of_groups: bool = False) -> Ints:
    """A lower bound on each figure of the whole cost, found by taking each column alone.

    It holds for any assignment of the pool's items, or with `of_groups` for any of the groups in them.
    """
    counted = slice(goal.columns.amounts.stop)
    amounts = pool.vectors[:, counted].astype(np.int64)
    steps = np.maximum(np.gcd.reduce(amounts, axis=0), 1)
    is_clump = amounts[:, GROUPS] > 1
    lumps = amounts[~is_clump]
    if of_groups and is_clump.any():
        steps[:] = 1
    best = np.zeros_like(pool.held)
    if pool.held.any() or np.ptp(goal.shares) > 0:
        best[:, counted] = _nearest_to_fair(pool.held[:, counted], goal.fair[:, counted], steps, pool.open_parts)
    else:
        best[:, counted] = _levelled(lumps // steps, amounts.sum(axis=0) // steps, len(best)) * steps
    least: Ints = goal.costs(best, np.arange(len(best))).sum(axis=0)
    least[LACKS] = _least_lacks(pool, goal)
    return least


def is_proved_best(pool: Pool, goal: Goal, cost: Ints) -> bool:
    return bool(cost[IMBALANCE] <= least_cost(pool, goal, of_groups=True)[IMBALANCE])


def _least_lacks(pool: Pool, goal: Goal) -> int:
    holders = np.count_nonzero(pool.held[:, goal.needs], axis=0)
    holders += np.count_nonzero(pool.vectors[:, goal.needs], axis=0)
    return int(np.maximum(len(pool.held) - holders, 0) @ goal.need_weights)


def _nearest_to_fair(held: Floats, fair: Floats, steps: Ints, open_parts: int) -> Floats:
    """The nearest that whole steps bring each part to its fair share."""
    added = np.maximum(np.rint((fair - held) / steps), 0)
    added[open_parts:] = 0
    return held + added * steps


def _levelled(lumps: Ints, wholes: Ints, part_count: int) -> Ints:
    """Equal parts' evenest totals, where a lump above the others' level gets a part to itself."""
    padded = np.vstack([lumps, np.zeros((part_count, len(wholes)), np.int64)])
    largest = np.sort(padded, axis=0)[::-1][:part_count]
    places = np.arange(part_count)[:, None]
    left = wholes - (np.cumsum(largest, axis=0) - largest)
    alone = largest * (part_count - places) > left
    level, extra = np.divmod(wholes - (largest * alone).sum(axis=0), part_count - alone.sum(axis=0))
    return np.where(alone, largest, level + (places >= part_count - extra))
