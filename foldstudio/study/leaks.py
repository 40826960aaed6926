"""Runs the search for leaks on a study, and keeps what does not depend on the plan for the next one."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

from foldstudio.audit import leaks
from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.leaks.outcomes import SearchOutcome, run_searches
from foldstudio.audit.leaks.search import LeakContext
from foldstudio.settings.applicability import with_open_remedies
from foldstudio.settings.settings import Settings
from foldstudio.table.columns.roles import Columns


@dataclass(eq=False)
class SearchMemory:
    """Holds what the search has found. A study's copies share it, so none repeats a search that another has ended."""

    # The work that does not depend on the folds, by what the plan is meant to ensure.
    kept: dict[Hashable, dict[Hashable, Any]] = field(default_factory=dict)
    outcomes: tuple[SearchOutcome, ...] | None = None


def search_for_leaks(
    planned: PlanContext, columns: Columns, settings: Settings, memory: SearchMemory
) -> tuple[SearchOutcome, ...]:
    """Run every registered search, without regard to what the user has dismissed."""
    before_test = planned.in_time_order and planned.test_part_is_dated and planned.plan.is_k_fold
    before_test &= not planned.whole_groups
    kept = memory.kept.setdefault(
        (planned.whole_groups, planned.in_time_order, before_test, *columns.roles.values()), {}
    )
    excluded = tuple(columns.data.table.column(name).name for name in settings.exclude)
    planned = replace(planned, data=columns.data)
    context = LeakContext(columns, planned.whole_groups, planned.in_time_order, planned, kept, excluded, before_test)
    return run_searches(leaks.SEARCHES, context)


def with_usable_remedies(outcome: SearchOutcome, settings: Settings) -> SearchOutcome:
    """Drop the remedies that these settings rule out."""
    findings = tuple(with_open_remedies(finding, settings) for finding in outcome.result.findings)
    return replace(outcome, result=replace(outcome.result, findings=findings))
