"""Searches for another column that names an entity, such as a patient or a centre, whose rows cross folds."""

from dataclasses import replace

import numpy as np

from foldstudio.audit.leaks.columns.entities import FEWEST_CODES, MANY_VALUES, WEAK, Entity, find_entities
from foldstudio.audit.leaks.columns.sample import sample_of
from foldstudio.audit.leaks.duplicate_rows import copies_of
from foldstudio.audit.leaks.matching_ids import matches_of
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Ints, has_several
from foldstudio.base.findings import Finding, Severity
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import COLUMN, Noun, agree, percent, quoted
from foldstudio.table.columns.headings import Meaning
from foldstudio.table.columns.vocabulary import PEOPLE
from foldstudio.table.ids.links import connected_components
from foldstudio.table.matches.joining import joined

_SPLITS_COUNTED = 10
# A value that more groups than this share is a site or a category, which new data will hold too.
_FEW_GROUPS = 12
_VALUE = Noun("value", "values")


def _search(context: LeakContext) -> SearchResult:
    if not context.holds_out_new_units:
        return SearchResult(unchecked="the plan is not meant to keep groups whole", applies=False)
    sample = sample_of(context)
    # Copies and matches share many values, and have warnings of their own. Matches have none if groups may be parted.
    pairs = [copies_of(context).pairs, *([matches_of(context).rows] if context.folds_keep_groups else [])]
    units = joined(context.data.groups, np.hstack(pairs)).codes
    entities, left = context.keep(("entities", len(pairs)), lambda: find_entities(sample, units[sample.rows]))
    # A column draws one finding, for the likeliest of its parts.
    findings: dict[str, Finding] = {}
    for one in sorted(entities, key=lambda one: not _is_suspect(one)):
        is_due = one.column.name not in findings and (one.clustering or _is_suspect(one))
        if is_due and (crossing := _count_crossing(context, one.codes, units)):
            findings[one.column.name] = _finding(one, crossing)
    notes = [sample.note, left and f"{COLUMN.counted(left)} that may name an entity had to be left out."]
    return SearchResult(tuple(findings.values()), note=" ".join(note for note in notes if note) or None)


def _is_suspect(entity: Entity) -> bool:
    """Say whether a model is likely to meet new values of it, so that scores on the known ones would mislead."""
    groups, heading = entity.data.groups, entity.column.heading
    is_named = entity.part is None and entity.is_declared
    is_owner = is_named and heading.suggests(Meaning.OWNER) and not heading.names_level
    # However many visits a patient has, a model that knows some of them is not scored on a new patient.
    if is_owner and entity.clustering:
        return True
    is_site = is_named and (heading.is_site or heading.is_category)
    is_by_row = groups.sizes.max() == 1 and groups.noun.one not in PEOPLE
    is_small = entity.groups_each <= _FEW_GROUPS
    is_finer = is_by_row or entity.count > groups.count
    # Few values are levels, and so are those that most groups hold, such as the numbers of visits.
    if entity.count < MANY_VALUES or entity.groups_each > 0.7 * groups.count:
        stands_for_group = is_by_row and is_named and not is_site and entity.count >= FEWEST_CODES
        is_id = entity.is_code and (stands_for_group or entity.part is not None)
        return is_finer and entity.is_shown and (is_owner or is_id)
    if is_site:
        # People's households and schools are a choice of target, and no slip.
        is_above = round(entity.count * entity.groups_each) <= groups.count and groups.noun.one not in PEOPLE
        # In a long table, every region differs beyond chance, and new rows come from the same ones.
        least = WEAK if heading.names_level and not is_small else 0
        return (is_finer and entity.clustering > least) or (is_above and is_small and entity.is_shown)
    if is_finer and (entity.is_declared or (entity.is_code and entity.clustering > 0)):
        return True
    return is_small and (entity.is_shown or is_owner or not is_named)


def _count_crossing(context: LeakContext, codes: Ints, units: Ints) -> int:
    """Count the values that lie in several parts of the first repeat, unless most of those are of one unit each."""
    plan = context.planned.plan
    crosses = np.zeros(codes.max() + 1, bool)
    for place in plan.columns_of(0)[:_SPLITS_COUNTED]:
        report_progress("Looking for other entities")
        parts = plan.labellings[place].codes
        rows = (codes >= 0) & (parts >= 0)
        if context.whole_before_test and plan.has_test_part:
            rows &= parts < len(plan.labellings[place].labels) - 1
        crosses |= has_several(codes[rows], parts[rows], len(crosses))
    is_shared = has_several(codes[codes >= 0], units[codes >= 0], len(crosses))
    return int(crosses.sum()) if 2 * np.sum(crosses & is_shared) > crosses.sum() else 0


def _finding(entity: Entity, crossing: int) -> Finding:
    data, name = entity.data, entity.column.name
    noun = (entity.column.heading.noun if entity.part is None else None) or _VALUE
    where = quoted(name) if entity.part is None else f"a part of {quoted(name)}"
    message = (
        f"{crossing:,} of the {noun.counted(entity.count)} in {where} {agree(crossing, 'lies', 'lie')} in more than "
        "one fold. "
    )
    if entity.clustering and data.outcome:
        message += (
            f"{quoted(data.outcome.name)} clusters in them: they account for {percent(entity.clustering)} of its "
            f"variation between {data.groups.noun.many} (the intraclass correlation). The scores hold for these "
            f"{noun.many}, and may be too good for new ones."
        )
    else:
        message += (
            "If rows that share one are of the same person or thing, a model is scored on what it was trained on."
        )
    severity: Severity = "warning" if _is_suspect(entity) else "info"
    return Finding("crossing-column", severity, message, remedies=_remedies(entity), columns=(name,))


def _remedies(entity: Entity) -> tuple[Remedy, ...]:
    """Offer only what keeps each value in one fold, and still leaves groups enough to make folds of."""
    groups, name = entity.data.groups, entity.column.name
    as_group = (("group", (name,)), ("no_group", False))
    has_blanks = (groups.included & (entity.codes < 0)).any()
    if entity.part is not None:
        return (replace(entity.part.remedy, also=(*as_group, ("blank_ids", "own")) if has_blanks else as_group),)
    remedies = []
    if not has_blanks:
        remedies.append(Remedy(f"Group by {quoted(name)}", *as_group[0], (as_group[1], ("group_pattern", None))))
    sets = connected_components(groups.codes, groups.count, [entity.codes])
    if (groups.is_grouped or not remedies) and 2 * np.bincount(sets).max() <= groups.count:
        links = (link.name for link in groups.links if link.column.computed_from is None)
        remedies.append(Remedy(f"Link by {quoted(name)}", "link", (*links, name), (("no_group", False),)))
    return tuple(remedies)


SEARCH = Search("crossing-column", "Another entity that crosses folds", _search, uses_plan=True)
