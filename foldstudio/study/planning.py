"""Turns the columns in use and the choices into the engine's problem, and runs a method on it."""

import math
from dataclasses import replace

from foldstudio.audit.balance.imbalance import measure_balance
from foldstudio.audit.results import Balance
from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.remedy import Remedy
from foldstudio.base.words import ROW, agree
from foldstudio.engine.methods import METHODS
from foldstudio.engine.parts import pins
from foldstudio.engine.plan import Plan, fold_shares
from foldstudio.engine.problem import Problem
from foldstudio.engine.search.balancer import large_groups_in_folds
from foldstudio.engine.search.tallies import Tallies
from foldstudio.study.row_order import rows_in_content_order
from foldstudio.study.settings.choices import Choices
from foldstudio.table.dataset import Dataset

_RANDOM_TRIES = 5
_ROWS_WHERE_ONE_TRY_WILL_DO = 50_000


def groups_to_assign(data: Dataset, choices: Choices) -> tuple[Ints, int]:
    """The groups that a method assigns, as a code per row and a count. Where rows are split, each row is a group."""
    groups = data.groups
    if choices.target.whole_groups or choices.target.in_time_order or not groups.is_grouped:
        return groups.codes, groups.count
    key = ("rows in content order", groups, *(one.name for one in data.variables))
    return data.table.remember(key, lambda: rows_in_content_order(data)), int(groups.sizes.sum())


def problem_of(data: Dataset, choices: Choices, pinned: Ints | None = None) -> Problem:
    codes, count = groups_to_assign(data, choices)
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
        gap=choices.gap,
        new_groups=choices.target.whole_groups and choices.target.in_time_order,
    )


def make_plan(data: Dataset, choices: Choices, pinned: Ints | None = None) -> Plan:
    problem = problem_of(data, choices, pinned)
    if choices.target.whole_groups or not choices.target.in_time_order:
        _refuse_too_few(problem.group_count, data, choices)
    return METHODS[choices.method].make(problem)


def _refuse_too_few(count: int, data: Dataset, choices: Choices) -> None:
    noun = data.groups.noun if choices.target.whole_groups else ROW
    test_parts = choices.test_share is not None
    has_folds = "folds" in METHODS[choices.method].accepted_settings
    needed = (choices.folds if has_folds else len(choices.shares) or 2) + test_parts
    if count >= needed:
        return
    wanted = f"{choices.folds:,} folds" if has_folds else "this plan"
    message = (
        f"There {agree(count, 'is', 'are')} only {noun.counted(count)}, too few for {wanted}"
        f"{' and a test part' if test_parts else ''}, since each needs a {noun.one} of its own."
    )
    most = count - test_parts
    if has_folds and most >= 2:
        raise InputError(message, Remedy(f"Use {most:,} folds", "folds", most))
    raise InputError(message, *([Remedy("Choose another group column", "group")] if data.groups.is_grouped else []))


def random_reference(plan: Plan, data: Dataset, choices: Choices) -> Balance | None:
    """The middle one of a few random deals into the same folds."""
    folds = len(plan.labellings[0].validated)
    _, count = groups_to_assign(data, choices)
    has_test_part = not plan.labellings[0].trains.all()
    if not plan.is_k_fold or choices.method == "random" or not 2 <= folds < count - has_test_part:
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
