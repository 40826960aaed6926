"""Runs the checks that the target calls for."""

from dataclasses import replace

from foldstudio.audit.checks.checker import check_groups, check_inner_folds, check_splits
from foldstudio.audit.checks.time_limits import (
    check_gap,
    check_test_start,
    check_times,
    check_window,
    may_lack_a_fold,
)
from foldstudio.audit.results import Check
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.engine.plan import Plan
from foldstudio.settings.settings import Settings
from foldstudio.study.choices import Choices
from foldstudio.study.planning.time_limits import TimeLimits
from foldstudio.table.dataset import Dataset, Times


def splits_asked_for(settings: Settings, plan: Plan) -> int | None:
    """For a plan that was not made just now. None where the user gave no number of folds."""
    return settings.folds and settings.folds * plan.repeats


def only_test_part_is_later(plan: Plan, choices: Choices) -> bool:
    """Tell whether the plan is ordinary folds ahead of an out-of-time test part, so that its splits mix the times."""
    return plan.is_k_fold and choices.test_from is not None


def splits_keep_groups(plan: Plan, choices: Choices) -> bool:
    """Tell whether no group may be on both sides of a split. Folds that mix the times need that for later dates too."""
    return choices.target.whole_groups or (choices.target.in_time_order and only_test_part_is_later(plan, choices))


def check_plan(plan: Plan, data: Dataset, choices: Choices, expected_splits: int | None) -> tuple[Check, ...]:
    """Run each check that the target and the other choices call for."""
    target, limits, grouped = choices.target, TimeLimits.of(data, choices), data.groups.is_grouped
    excused = None
    if limits.test_from is not None and plan.is_k_fold:
        excused = may_lack_a_fold(plan, data, limits.test_from, bool(limits.gap or limits.window), target.whole_groups)
    checks = [check_splits(plan, data, expected_splits, excused)]
    if grouped and splits_keep_groups(plan, choices):
        checks.append(_with_time_offer(check_groups(plan, data, with_test_part=target.whole_groups), plan, data))
    if target.in_time_order and data.times and not only_test_part_is_later(plan, choices):
        checks.append(_with_dated_test_offer(check_times(plan, data.times), plan, data.times))
    if limits.test_from is not None:
        checks.append(check_test_start(plan, data, limits.test_from, str(choices.test_from), target.whole_groups))
    if limits.gap:
        checks.append(_unless_in_doubt(check_gap(plan, data, limits.calendar, limits.gap), limits.doubts.get("gap")))
    if limits.window and data.times:
        check = check_window(plan, data.times, limits.calendar, limits.window)
        checks.append(_unless_in_doubt(check, limits.doubts.get("window")))
    if plan.inner:
        keeps_groups = grouped and target.assigns_groups
        checks.append(check_inner_folds(plan, data.groups, keeps_groups, choices.inner_folds))
    return tuple(checks)


def _unless_in_doubt(check: Check, doubt: InputError | None) -> Check:
    if doubt is None:
        return check
    return replace(check, finding=Finding(check.code, "error", doubt.message, remedies=doubt.remedies))


def _with_time_offer(check: Check, plan: Plan, data: Dataset) -> Check:
    """Where folds are sound and only their test part shares groups with them, that part may be meant to be later."""
    if check.finding is None or data.times or not (plan.is_k_fold and plan.has_test_part):
        return check
    if not check_groups(plan, data, with_test_part=False).passed:
        return check
    offer = Remedy("If the test part is meant to be later, choose the time column", "time")
    return replace(check, finding=replace(check.finding, remedies=(*check.finding.remedies, offer)))


def _with_dated_test_offer(check: Check, plan: Plan, times: Times) -> Check:
    """Where folds mix the times but their test part comes after them all, offer to check that instead."""
    if check.finding is None or not (plan.is_k_fold and plan.has_test_part):
        return check
    labelling = plan.labellings[0]
    test = labelling.test_rows
    start = int(times.ranks[test].min(initial=times.count))
    if not times.ranks[(labelling.codes >= 0) & ~test].max(initial=-1) < start < times.count:
        return check
    offer = Remedy("Only the test part is meant to be later", "test_from", times.label(start))
    return replace(check, finding=replace(check.finding, remedies=(offer,)))
