"""Defines the input of every method (`Problem`) and what a method must declare about itself (`Method`)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from foldstudio.base.arrays import Floats, Ints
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
    gap: int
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


@dataclass(frozen=True)
class Method:
    """Describes one way of making a plan: its names, its function and the settings that it accepts."""

    name: str
    title: str
    # One or two sentences on how it assigns, with {group} and {groups} for the user's own word.
    description: str
    make: Callable[[Problem], Plan]
    # Which of folds, seed, repeats, size_by, balance, shares, test_share, keep_folds, keep_from, time and gap
    # it accepts. The form shows only these, and the others are refused.
    accepted_settings: frozenset[str]
    # Whether it evens out the outcome.
    stratifies: bool = False
