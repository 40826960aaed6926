"""Searches for another column that names an entity, such as a patient or a centre, whose rows cross folds."""

import numpy as np

from foldstudio.audit.incidence import has_several
from foldstudio.audit.leaks.columns.entities import Entity, entity_within_id, shared_entities
from foldstudio.audit.leaks.columns.sample import sample_of
from foldstudio.audit.leaks.search import LeakContext, Result, Search
from foldstudio.base.arrays import Ints
from foldstudio.base.findings import Finding, Severity
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import COLUMN, agree, percent, quoted
from foldstudio.table.dataset import Dataset

_SPLITS_COUNTED = 10
_IF_THE_SAME = "If rows that share one are of the same person or thing, a model is scored on what it was trained on."


def _search(context: LeakContext) -> Result:
    data = context.data
    if not context.folds_keep_groups and (data.groups.is_grouped or context.in_time_order):
        return Result(unchecked="the plan is not meant to keep groups whole")
    sample = sample_of(context)
    entities, left = context.keep("crossing-column", lambda: shared_entities(sample, context.ignored_columns))
    findings = [_finding(data, one, crossing) for one in entities if (crossing := _count_crossing(context, one.codes))]
    if not any(one.severity == "warning" for one in findings):
        findings += _about_id_part(context)
    notes = [sample.note, left and f"{COLUMN.counted(left)} with the name of an ID had to be left out."]
    return Result(tuple(findings), note=" ".join(note for note in notes if note) or None)


def _count_crossing(context: LeakContext, codes: Ints) -> int:
    """Count the values that lie in several parts of the first repeat, or on both sides of one of the first splits."""
    plan = context.planned.plan
    crosses = np.zeros(codes.max() + 1, bool)
    for place in plan.columns_of(0)[:_SPLITS_COUNTED]:
        report_progress("Looking for other entities")
        parts = plan.labellings[place].codes
        rows = (codes >= 0) & (parts >= 0)
        if context.whole_before_test and plan.has_test_part:
            rows &= parts < len(plan.labellings[place].labels) - 1
        crosses |= has_several(codes[rows], parts[rows], len(crosses))
    return int(crosses.sum())


def _about_id_part(context: LeakContext) -> list[Finding]:
    data = context.data
    found = context.keep("entity within the ID", lambda: entity_within_id(data))
    if found is None or not (crossing := _count_crossing(context, found[1])):
        return []
    part, name = found[0], data.groups.columns[0]
    message = (
        f"A part of {quoted(name)} repeats, and {crossing:,} of its {part.groups:,} values "
        f"{agree(crossing, 'lies', 'lie')} in more than one fold. {_IF_THE_SAME} Group by that part."
    )
    return [Finding("crossing-column", "warning", message, remedies=(part.remedy,), columns=(name,))]


def _finding(data: Dataset, entity: Entity, crossing: int) -> Finding:
    name, groups = quoted(entity.name), data.groups
    total = int(np.count_nonzero(np.bincount(entity.codes + 1)[1:]))
    seen = (
        f"{crossing:,} of the {entity.noun.counted(total)} in {name} {agree(crossing, 'lies', 'lie')} in more than "
        "one fold."
    )
    severity: Severity = "warning" if entity.is_finer else "info"
    if entity.is_finer or entity.clustering is None or data.outcome is None:
        why = _IF_THE_SAME
    else:
        why = (
            f"{quoted(data.outcome.name)} clusters in them: they account for {percent(entity.clustering)} of its "
            f"variation between {groups.noun.many} (the intraclass correlation). The scores hold for these "
            f"{entity.noun.many}, and may be too good for new ones."
        )
    # The pattern that takes the ID from its column would be applied to this one.
    has_pattern = any(part.column.computed_from is not None for part in groups.ids)
    remedies = [] if has_pattern else [Remedy(f"Group by {name}", "group", (entity.name,))]
    if groups.is_grouped:
        links = (link.name for link in groups.links if link.column.computed_from is None)
        remedies.append(Remedy(f"Link by {name}", "link", (*links, entity.name)))
    return Finding("crossing-column", severity, f"{seen} {why}", remedies=tuple(remedies), columns=(entity.name,))


SEARCH = Search("crossing-column", "Another entity that crosses folds", _search, uses_plan=True)
