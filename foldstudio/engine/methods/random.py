"""Makes random folds by shuffling the groups and dealing them out in turn, with no attempt at balance."""

import numpy as np

from foldstudio.base.arrays import Ints, count_codes, sum_by_code
from foldstudio.base.progress import report_progress
from foldstudio.engine.parts import FOLD_SETTINGS, folds_plan, is_new, pins
from foldstudio.engine.plan import Plan, fold_shares
from foldstudio.engine.problem import Method, Problem
from foldstudio.engine.reproducible import RandomStream
from foldstudio.engine.search.dealing import capacities, deal, fill_empty_parts

_DEALS_PER_REPEAT = 50


def _random_folds(problem: Problem) -> Plan:
    rng = RandomStream(problem.seed)
    pinned = pins(problem, len(fold_shares(problem.folds, problem.test_share)))
    if problem.test_share is not None:
        pinned = _with_test_part(problem, problem.test_share, pinned, rng)
    repeats: list[Ints] = []
    for done in range(problem.repeats):
        report_progress("Dealing the folds", done / problem.repeats)
        for _ in range(_DEALS_PER_REPEAT):
            parts = _deal_free_groups(pinned, problem.folds, rng)
            if is_new(parts, repeats):
                break
        repeats.append(parts)
    return folds_plan(problem, repeats)


def _with_test_part(problem: Problem, share: float, pinned: Ints, rng: RandomStream) -> Ints:
    """Pin randomly chosen groups to the test part until it is as near as it gets to its share of the rows."""
    rows = count_codes(problem.groups)
    to_deal = rng.shuffled(np.flatnonzero(pinned < 0))
    held = sum_by_code(pinned, rows, problem.folds + 1)
    reached = held[-1] + np.append(0, np.cumsum(rows[to_deal]))
    fewest, most = int(held[-1] == 0), len(to_deal) - np.count_nonzero(held[:-1] == 0)
    taken = np.clip(np.abs(reached - share * rows.sum()).argmin(), fewest, most)
    pinned = pinned.copy()
    pinned[to_deal[:taken]] = problem.folds
    return pinned


def _deal_free_groups(pinned: Ints, folds: int, rng: RandomStream) -> Ints:
    """Assign the unpinned groups at random, so that the folds hold nearly equal numbers of groups."""
    parts = pinned.copy()
    to_deal = rng.shuffled(np.flatnonzero(pinned < 0))
    held = count_codes(pinned, folds)[:folds].astype(np.float64)
    parts[to_deal] = deal(len(to_deal), capacities(held, np.ones(folds), len(to_deal)), rng)
    fill_empty_parts(parts, folds, spare=to_deal)
    return parts


RANDOM = Method(
    name="random",
    title="Random",
    description="The {groups} are shuffled and dealt into the folds in turn, whatever their size or outcome.",
    make=_random_folds,
    accepted_settings=FOLD_SETTINGS,
)
