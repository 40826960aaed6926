"""Checks, compares and converts assignments of groups to parts, for the methods that make them.

A part is a fold, the test part or one side of a holdout. An assignment is an array that gives each group's part.
"""

from collections.abc import Iterable

import numpy as np

from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import FOLD, GROUP, Noun, agree
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.engine.problem import Problem

PARTITION_SETTINGS = frozenset({"inner_folds", "test_from"})
FOLD_SETTINGS = PARTITION_SETTINGS | {"folds", "seed", "repeats", "test_share", "keep_folds", "keep_from"}
_PART = Noun("part", "parts")


def pins(problem: Problem, part_count: int) -> Ints:
    """Return the part that each group must keep, or -1 if it is free. Raise InputError if a part would stay empty."""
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
    """Return each row's part, given each group's part. An excluded row gets -1."""
    return look_up(parts.astype(np.int32), problem.groups, missing=-1)


def folds_plan(problem: Problem, assignments: list[Ints], proved_best: bool = False) -> Plan:
    """Build a k-fold plan that has one repeat for each assignment of the groups."""
    labellings = (
        Labelling.of_folds(row_codes(problem, parts), problem.folds, problem.test_share) for parts in assignments
    )
    return Plan("folds", tuple(labellings), proved_best)


def is_new(parts: Ints, earlier: Iterable[Ints]) -> bool:
    """Tell whether an assignment differs from every earlier one by more than how its parts are numbered."""
    return not any(_is_renumbered(parts, other) for other in earlier)


def _is_renumbered(parts: Ints, other: Ints) -> bool:
    # Both fill the same number of parts, so it is enough that each of one lies within a part of the other.
    counterpart = np.empty(parts.max() + 1, other.dtype)
    counterpart[parts] = other
    return np.array_equal(counterpart[parts], other)
