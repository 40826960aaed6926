"""Gathers every finding about a plan."""

from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.findings.distorted_folds import distorted_folds
from foldstudio.audit.findings.group_sizes import few_groups, oversized_groups, stratified_few_groups
from foldstudio.audit.findings.id_choice import duplicate_rows, id_is_unique, inconsistent_groups
from foldstudio.audit.findings.splits import (
    identical_repeats,
    identical_splits,
    missed_test_share,
    reused_test_rows,
    unused_rows,
)
from foldstudio.audit.findings.uneven_outcome import dominant_outcome, rare_classes
from foldstudio.base.findings import Finding

_FINDERS = (
    id_is_unique,
    reused_test_rows,
    unused_rows,
    oversized_groups,
    missed_test_share,
    rare_classes,
    dominant_outcome,
    distorted_folds,
    few_groups,
    stratified_few_groups,
    identical_repeats,
    identical_splits,
    duplicate_rows,
    inconsistent_groups,
)


def plan_findings(context: PlanContext) -> list[Finding]:
    return [finding for finder in _FINDERS for finding in finder(context)]
