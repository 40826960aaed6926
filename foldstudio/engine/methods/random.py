"""Shuffled groups dealt into folds, with no attempt at balance."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.progress import report_progress
from foldstudio.engine.parts import FOLD_SETTINGS, folds_plan, pins
from foldstudio.engine.plan import Plan, fold_shares
from foldstudio.engine.problem import Method, Problem
from foldstudio.engine.random_stream import Chance
from foldstudio.engine.repeats import is_new
from foldstudio.engine.search.dealing import deal, fill_empty_parts, rooms

_DEALS_PER_REPEAT = 50


def _random_folds(problem: Problem) -> Plan:
    chance = Chance(problem.seed)
    pinned = pins(problem, len(fold_shares(problem.folds, problem.test_share)))
    if problem.test_share is not None:
        pinned = _with_test_part(problem, problem.test_share, pinned, chance)
    repeats: list[Ints] = []
    for done in range(problem.repeats):
        report_progress("Dealing the folds", done / problem.repeats)
        for _ in range(_DEALS_PER_REPEAT):
            parts = _dealt(pinned, problem.folds, chance)
            if is_new(parts, repeats):
                break
        repeats.append(parts)
    return folds_plan(problem, repeats)


def _with_test_part(problem: Problem, share: float, pinned: Ints, chance: Chance) -> Ints:
    """Pins shuffled groups to the test part until it is nearest to its share of the rows."""
    rows = np.bincount(problem.groups + 1)[1:]
    pack = chance.shuffled(np.flatnonzero(pinned < 0))
    held = np.bincount(pinned + 1, rows, problem.folds + 2)[1:]
    reached = held[-1] + np.append(0, np.cumsum(rows[pack]))
    fewest, most = int(held[-1] == 0), len(pack) - np.count_nonzero(held[:-1] == 0)
    taken = np.clip(np.abs(reached - share * rows.sum()).argmin(), fewest, most)
    pinned = pinned.copy()
    pinned[pack[:taken]] = problem.folds
    return pinned


def _dealt(pinned: Ints, folds: int, chance: Chance) -> Ints:
    """Deals the free groups so that the folds hold like numbers of groups."""
    parts = pinned.copy()
    pack = chance.shuffled(np.flatnonzero(pinned < 0))
    held = np.bincount(pinned + 1, minlength=folds + 1)[1 : folds + 1].astype(np.float64)
    parts[pack] = deal(len(pack), rooms(held, np.ones(folds), len(pack)), chance)
    fill_empty_parts(parts, folds, spare=pack)
    return parts


RANDOM = Method(
    name="random",
    title="Random",
    description="The {groups} are shuffled and dealt into the folds in turn, whatever their size or outcome.",
    make=_random_folds,
    accepted_settings=FOLD_SETTINGS,
)
