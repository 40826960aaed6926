"""The parts that groups are assigned to, what they must keep, and the labels that rows get from them."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import FOLD, GROUP, Noun, agree
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.engine.problem import Problem

FOLD_SETTINGS = frozenset({"folds", "seed", "repeats", "test_share", "keep_folds", "keep_from"})
_PART = Noun("part", "parts")


def pins(problem: Problem, part_count: int) -> Ints:
    """The part that each group must keep, or -1. Refuses pins that would leave a part empty."""
    if problem.pinned is None:
        return np.full(problem.group_count, -1)
    pinned = problem.pinned.astype(np.int64)
    counts = np.bincount(pinned + 1, minlength=part_count + 1)
    free, empty = int(counts[0]), int(np.count_nonzero(counts[1:] == 0))
    if free >= empty:
        return pinned
    message = (
        f"The labels to keep leave {(_PART if problem.shares else FOLD).counted(empty)} empty, and "
        f"{f'only {GROUP.counted(free)}' if free else 'no group'} {agree(free or 1, 'is', 'are')} free to fill "
        f"{agree(empty, 'it', 'them')}."
    )
    most = problem.folds - (empty - free)
    if problem.shares or most < 2 or counts[1 + most : 1 + problem.folds].any():
        raise InputError(message)
    raise InputError(message, Remedy(f"Use {FOLD.counted(most)}", "folds", most))


def row_codes(problem: Problem, parts: Ints) -> Ints:
    """Each row's part, given each group's."""
    return np.append(parts, -1).astype(np.int32).take(problem.groups)


def folds_plan(problem: Problem, assignments: list[Ints], proved_best: bool = False) -> Plan:
    labellings = (
        Labelling.of_folds(row_codes(problem, parts), problem.folds, problem.test_share) for parts in assignments
    )
    return Plan("folds", tuple(labellings), proved_best)
