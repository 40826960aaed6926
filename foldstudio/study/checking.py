"""Runs the checks that the target calls for."""

from foldstudio.audit.checks import check_groups, check_splits, check_times
from foldstudio.audit.results import Check
from foldstudio.engine.plan import Plan
from foldstudio.study.targets import Target
from foldstudio.table.dataset import Dataset


def check_plan(plan: Plan, data: Dataset, target: Target, expected_splits: int | None) -> tuple[Check, ...]:
    checks = [check_splits(plan, data, expected_splits)]
    if target.whole_groups and data.groups.columns:
        checks.append(check_groups(plan, data))
    if target.in_time_order and data.times:
        checks.append(check_times(plan, data.times))
    return tuple(checks)
