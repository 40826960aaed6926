"""Names the columns of labels that are added to a table."""

from collections.abc import Callable, Iterable
from itertools import chain, count

from foldstudio.engine.plan import Plan
from foldstudio.table.table import Table


def new_column_names(plan: Plan, table: Table) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Name a plan's own columns and those of its inner folds, so that none clashes with one of the user's."""
    numbers = range(1, len(plan.labellings) + 1)
    if plan.has_column_per_split:
        stem, endings = "split", [f"_{number}" for number in numbers]
    else:
        stem, endings = "fold", [f"_r{number}" for number in numbers] if plan.repeats > 1 else [""]

    def names(mark: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple(stem + mark + ending for ending in endings), inner_column_names(plan, mark) if plan.inner else ()

    return names(free_mark(table, lambda mark: chain(*names(mark))))


def free_mark(table: Table, names_with: Callable[[str], Iterable[str]]) -> str:
    """Return the first of "", "_new", "_new2" and so on with which none of the names is in the table."""
    # Spreadsheets and SQL take names that differ only in case for the same.
    taken = {name.strip().casefold() for name in table.names}
    marks = chain(("", "_new"), (f"_new{number}" for number in count(2)))
    return next(mark for mark in marks if taken.isdisjoint(map(str.casefold, names_with(mark))))


def inner_column_names(plan: Plan, mark: str) -> tuple[str, ...]:
    """Name the inner folds of each split inner_1, inner_2 and so on, or inner_r1_1 and so on if there are repeats."""
    repeats = [f"_r{repeat}" for repeat in range(1, plan.repeats + 1)] if plan.repeats > 1 else [""]
    return tuple(f"inner{mark}{repeat}_{split + 1}" for repeat in repeats for split in range(plan.splits_per_repeat))
