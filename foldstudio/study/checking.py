"""Runs the checks that the target calls for."""

from foldstudio.audit.checks.checker import check_groups, check_splits, check_times
from foldstudio.audit.results import Check
from foldstudio.engine.plan import Plan
from foldstudio.study.settings.settings import Settings
from foldstudio.study.settings.targets import Target
from foldstudio.table.dataset import Dataset


def splits_asked_for(settings: Settings, plan: Plan) -> int | None:
    """For a plan that was not made just now. None where the user gave no number of folds."""
    return settings.folds and settings.folds * plan.repeats


def check_plan(plan: Plan, data: Dataset, target: Target, expected_splits: int | None) -> tuple[Check, ...]:
    checks = [check_splits(plan, data, expected_splits)]
    if target.whole_groups and data.groups.is_grouped:
        checks.append(check_groups(plan, data))
    if target.in_time_order and data.times:
        checks.append(check_times(plan, data.times))
    return tuple(checks)
