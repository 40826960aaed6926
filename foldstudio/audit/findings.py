"""Gathers every finding about a plan."""

from foldstudio.audit.id_findings import duplicate_rows, id_is_unique, inconsistent_groups
from foldstudio.audit.outcome_findings import dominant_outcome, rare_classes
from foldstudio.audit.repeat_findings import identical_repeats
from foldstudio.audit.situation import Situation
from foldstudio.audit.size_findings import few_groups, oversized_groups, stratified_few_groups
from foldstudio.base.findings import Finding

_FINDERS = (
    id_is_unique,
    oversized_groups,
    rare_classes,
    dominant_outcome,
    few_groups,
    stratified_few_groups,
    identical_repeats,
    duplicate_rows,
    inconsistent_groups,
)


def plan_findings(situation: Situation) -> list[Finding]:
    return [finding for finder in _FINDERS for finding in finder(situation)]
