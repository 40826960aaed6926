"""This is the registry of findings: the warnings and notes about a plan that do not fail it.

To add one, write a function that takes a PlanContext and yields Finding values, as `id_is_unique` in id_choice.py does,
and add a line for it to FINDERS. Describe its code in docs/findings.md.
"""

from collections.abc import Callable, Iterable

from foldstudio.audit.findings import distorted_folds, group_sizes, id_choice, splits, uneven_outcome
from foldstudio.audit.findings.context import PlanContext
from foldstudio.base.findings import Finding

FINDERS: tuple[Callable[[PlanContext], Iterable[Finding]], ...] = (
    id_choice.id_is_unique,
    splits.reused_test_rows,
    splits.unused_rows,
    group_sizes.oversized_groups,
    splits.missed_test_share,
    uneven_outcome.rare_classes,
    uneven_outcome.few_events,
    uneven_outcome.dominant_outcome,
    distorted_folds.distorted_folds,
    group_sizes.few_groups,
    group_sizes.stratified_few_groups,
    group_sizes.sizes_only,
    splits.identical_repeats,
    splits.identical_splits,
    id_choice.inconsistent_groups,
)


def plan_findings(context: PlanContext) -> list[Finding]:
    """Run every registered finder on a plan, in the order of the registry."""
    return [finding for finder in FINDERS for finding in finder(context)]
