"""Defines the input of every method (`Problem`) and what a method must declare about itself (`Method`)."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, only_codes
from foldstudio.base.settings.durations import Calendar, Length
from foldstudio.base.variables import Variable
from foldstudio.engine.plan import Plan

SizeBy: TypeAlias = Literal["rows", "groups", "weight"]


@dataclass(frozen=True, eq=False)
class Problem:
    """Holds the rows' groups, the columns to balance and the settings from which a method makes a plan."""

    # Each row's group, numbered in an order free of row order; -1 for an excluded row.
    groups: Ints
    group_count: int
    folds: int
    seed: int
    repeats: int
    size_by: SizeBy
    gap: Length
    # Each row's exposure: positive, or 0.
    weights: Floats | None = None
    # The columns to even out, the outcome first.
    variables: tuple[Variable, ...] = ()
    # A holdout's parts, summing to 1.
    shares: tuple[float, ...] = ()
    test_share: float | None = None
    # The fold that each group must keep, from 0, with `folds` for the test part; -1 where it is free.
    pinned: Ints | None = None
    # Each row's place among the distinct times; -1 where it is missing.
    times: Ints | None = None
    # Whether a time plan must hold whole groups out as well.
    new_groups: bool = False
    # How much time a split may train on; None for all that is early enough.
    window: Length | None = None
    # The date of each distinct time, where the gap or the window is a duration.
    calendar: Calendar | None = None
    # The place among the distinct times at which an out-of-time test part starts.
    test_from: int | None = None
    # Whether these are one split's inner folds. A plan has many such problems, so each gets a short search.
    is_inner: bool = False

    def only(self, rows: Bools) -> Self:
        """Return the problem of dividing only the rows in a mask, with nothing pinned and the others excluded."""
        groups, occurs = only_codes(self.groups, rows, self.group_count)
        return replace(
            self,
            groups=groups,
            group_count=int(np.count_nonzero(occurs)),
            weights=None if self.weights is None else np.where(rows, self.weights, 0),
            variables=tuple(variable.only(rows) for variable in self.variables),
            pinned=None,
            test_from=None,
        )


@dataclass(frozen=True)
class Method:
    """Describes one way of making a plan: its names, its function and the settings that it accepts."""

    name: str
    title: str
    # One or two sentences on how it assigns, with {group} and {groups} for the user's own word.
    description: str
    make: Callable[[Problem], Plan]
    # Which of the settings that only some methods use it accepts. The others are hidden and refused.
    accepted_settings: frozenset[str]
    # Whether it evens out the outcome.
    stratifies: bool = False
