"""Gathers every finding about a plan."""

from foldstudio.audit.id_findings import duplicate_rows, id_is_unique, inconsistent_groups
from foldstudio.audit.outcome_findings import dominant_outcome, rare_classes
from foldstudio.audit.situation import Situation
from foldstudio.audit.size_findings import few_groups, oversized_groups, stratified_few_groups
from foldstudio.audit.split_findings import (
    identical_repeats,
    identical_splits,
    missed_test_share,
    reused_test_rows,
    unused_rows,
)
from foldstudio.base.findings import Finding

_FINDERS = (
    id_is_unique,
    reused_test_rows,
    unused_rows,
    oversized_groups,
    missed_test_share,
    rare_classes,
    dominant_outcome,
    few_groups,
    stratified_few_groups,
    identical_repeats,
    identical_splits,
    duplicate_rows,
    inconsistent_groups,
)


def plan_findings(situation: Situation) -> list[Finding]:
    return [finding for finder in _FINDERS for finding in finder(situation)]
