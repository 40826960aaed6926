"""Turns the columns in use and the choices into the engine's problem, and runs a method on it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from foldstudio.audit.balance.imbalance import measure_balance
from foldstudio.audit.results import Balance
from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, SPLIT, Noun, agree
from foldstudio.engine.methods import METHODS
from foldstudio.engine.nesting import with_inner_folds
from foldstudio.engine.parts import pins
from foldstudio.engine.plan import Plan, fold_shares
from foldstudio.engine.problem import Problem
from foldstudio.engine.search.balancer import large_groups_in_folds
from foldstudio.engine.search.tallies import Tallies
from foldstudio.engine.time.out_of_time import out_of_time_plan
from foldstudio.study.choices import Choices
from foldstudio.study.planning.time_limits import TimeLimits
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.dataset import Dataset
from foldstudio.table.dates.times import read_times
from foldstudio.table.ids.groups import blame_link
from foldstudio.table.ids.normalise import keys_of, ranks_of
from foldstudio.table.table import Table

_MOST_NESTED_SPLITS = 500
_RANDOM_TRIES = 5
_ROWS_WHERE_ONE_TRY_WILL_DO = 50_000


def groups_to_assign(data: Dataset, choices: Choices) -> tuple[Ints, int]:
    """The groups that a method assigns, as a code per row and a count. Where rows are split, each row is a group."""
    groups = data.groups
    if choices.target.assigns_groups or not groups.is_grouped:
        return groups.codes, groups.count
    key = ("rows in content order", groups, *data.variable_columns)
    return data.table.remember(key, lambda: rows_in_content_order(data)), int(groups.sizes.sum())


def problem_of(data: Dataset, choices: Choices, pinned: Ints | None = None) -> Problem:
    codes, count = groups_to_assign(data, choices)
    limits = TimeLimits.of(data, choices)
    for doubt in limits.doubts.values():
        raise doubt
    return Problem(
        groups=codes,
        group_count=count,
        folds=choices.folds,
        seed=choices.seed,
        repeats=choices.repeats,
        size_by=choices.size_by,
        weights=data.exposure,
        variables=data.variables if choices.stratifies else (),
        shares=tuple(share / math.fsum(choices.shares) for share in choices.shares),
        test_share=choices.test_share,
        pinned=pinned,
        times=data.times.ranks if data.times else None,
        gap=limits.gap,
        new_groups=choices.target.whole_groups and (choices.target.in_time_order or limits.test_from is not None),
        window=limits.window,
        calendar=limits.calendar,
        test_from=limits.test_from,
    )


def make_plan(data: Dataset, choices: Choices, pinned: Ints | None = None) -> Plan:
    """Run the chosen method, on the rows before the test part if that is out of time."""
    problem, method = problem_of(data, choices, pinned), METHODS[choices.method]
    is_back_test = "time" in method.accepted_settings

    def divide(rows: Problem) -> Plan:
        if choices.target.whole_groups or not is_back_test:
            _refuse_too_few(rows.group_count, data, choices)
        return method.make(rows)

    if problem.test_from is None:
        return divide(problem)
    return out_of_time_plan(problem, None if "shares" in method.accepted_settings else divide, is_back_test)


def nested(plan: Plan, data: Dataset, choices: Choices) -> Plan:
    """Add the inner folds, if any are asked for. They are balanced as the outer ones are, or random if those are."""
    if (folds := choices.inner_folds) is None:
        return plan
    do_without = Remedy("Do without them", "inner_folds", None)
    if plan.split_count > _MOST_NESTED_SPLITS:
        message = f"Inner folds need a column for each split, and {SPLIT.counted(plan.split_count)} are too many."
        raise InputError(f"{message} The limit is {_MOST_NESTED_SPLITS}.", do_without)

    def divide(rows: Problem) -> Plan:
        if (count := rows.group_count) < folds:
            raise InputError(
                f"A split trains on {_assigned(data, choices).counted(count)}, too few for {folds:,} inner folds.",
                Remedy(f"Use {count:,} inner folds", "inner_folds", count) if count >= 2 else do_without,
            )
        return METHODS["random" if choices.method == "random" else "stratified"].make(rows)

    problem = problem_of(data, choices)
    # These methods may have left the outcome out of the outer plan, but the inner folds can be balanced on it.
    if choices.method in ("leave-one-out", "custom", "holdout"):
        problem = replace(problem, variables=data.variables)
    return with_inner_folds(plan, problem, folds, divide)


def _assigned(data: Dataset, choices: Choices) -> Noun:
    return data.groups.noun if choices.target.assigns_groups else ROW


def _refuse_too_few(count: int, data: Dataset, choices: Choices) -> None:
    noun = _assigned(data, choices)
    test_parts = choices.test_share is not None
    has_folds = "folds" in METHODS[choices.method].accepted_settings
    needed = (choices.folds if has_folds else len(choices.shares) or 2) + test_parts
    if count >= needed:
        return
    wanted = f"{choices.folds:,} folds" if has_folds else "this plan"
    before = " before the test part" if choices.test_from else ""
    message = (
        f"There {agree(count, 'is', 'are')} only {noun.counted(count)}{before}, too few for {wanted}"
        f"{' and a test part' if test_parts else ''}, since each needs a {noun.one} of its own."
    )
    most, groups = count - test_parts, data.groups
    remedies = [Remedy(f"Use {most:,} folds", "folds", most)] if has_folds and most >= 2 else []
    if noun is groups.noun and groups.links and groups.unlinked and groups.unlinked.count > groups.count:
        cause, unlink = blame_link(groups)
        raise InputError(f"{message} {cause}", unlink, *remedies)
    if groups.is_grouped and not remedies:
        remedies.append(Remedy("Choose another group column", "group"))
    raise InputError(message, *remedies)


def random_reference(plan: Plan, data: Dataset, choices: Choices) -> Balance | None:
    """The middle one of a few random deals into the same folds."""
    folds = len(plan.labellings[0].validated)
    _, count = groups_to_assign(data, choices)
    has_test_part = plan.has_test_part
    if not plan.is_k_fold or choices.method == "random" or choices.test_from or not 2 <= folds < count - has_test_part:
        return None
    shares = plan.labellings[0].shares
    problem = replace(
        problem_of(data, choices),
        folds=folds,
        variables=(),
        test_share=float(shares[-1]) if has_test_part and shares is not None else None,
        repeats=1 if len(data.table) > _ROWS_WHERE_ONE_TRY_WILL_DO else _RANDOM_TRIES,
    )
    if problem.test_share is not None:
        # The search keeps large groups out of the test part, so a fair comparison does too.
        free, sizes = pins(problem, folds + 1), Tallies(problem).sizes
        problem = replace(problem, pinned=large_groups_in_folds(free, sizes, fold_shares(folds, problem.test_share)))
    dealt = METHODS["random"].make(problem)
    tries = [measure_balance(dealt, i, data, choices.size_by) for i in range(dealt.repeats)]
    return sorted(tries, key=lambda balance: balance.imbalance)[len(tries) // 2]


def rows_in_content_order(data: Dataset) -> Ints:
    """Number the rows by group and then by their cells, so that no fold depends on the file's order; -1 if excluded."""
    places: Ints = data.groups.codes.astype(np.int64)
    for ranks in _tie_breakers(data):
        distinct, places = np.unique(places * (len(ranks) + 1) + ranks + 1, return_inverse=True)
        if len(distinct) == len(places):
            break
    excluded = np.count_nonzero(~data.groups.included)
    codes = np.empty(len(places), dtype=np.int32)
    codes[np.argsort(places, kind="stable")] = np.maximum(np.arange(len(places)) - excluded, -1)
    return codes


def _tie_breakers(data: Dataset) -> Iterator[Ints]:
    in_use = data.variable_columns
    others = [name for name in data.table.names if name not in (*in_use, *data.groups.columns)]
    return (_ranks(data.table, name) for name in (*in_use, *others))


def _ranks(table: Table, name: str) -> Ints:
    """By value where the cells have one, since the same number or date is spelled in many ways."""
    if contents_of(table, name) in ("number", "date"):
        with suppress(InputError):
            return read_times(table, name).ranks
    spellings = Spellings.of(table.column(name).cells)
    return ranks_of(keys_of(spellings.texts, exact=False))[spellings.codes]
