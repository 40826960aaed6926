"""These findings suggest that the ID column is the wrong one: it holds too few rows together, or too many."""

from collections.abc import Iterator

import numpy as np

from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.findings.inconsistent_columns import inconsistent_columns
from foldstudio.audit.findings.naming import GroupNamer, finding_about
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, listing, quoted
from foldstudio.table.ids.patterns import id_parts


def id_is_unique(context: PlanContext) -> Iterator[Finding]:
    plan, groups = context.plan, context.data.groups
    if groups.is_grouped and groups.sizes.max() == (1 if plan.repeat_of_row is None else plan.repeats):
        is_own_column = groups.id_names == groups.columns
        parts = id_parts(context.data.table, groups.columns[0]) if is_own_column else ()
        offers = (one.remedy for one in parts)
        way = "the column, or the part of this one, that says so" if parts else "the column that says so"
        yield Finding(
            "id-is-unique",
            "warning",
            f"Every row has its own {listing([quoted(name) for name in groups.id_names])}, so grouping by it holds "
            f"nothing together. If several rows belong to one person or firm, group by {way}.",
            remedies=(*offers, Remedy("Choose another group column", "group")),
        )


def inconsistent_groups(context: PlanContext) -> Iterator[Finding]:
    data = context.data
    if not data.groups.is_grouped:
        return
    not_traits = {*context.fold_columns, *([data.outcome.name] if data.outcome else [])}
    varying = {
        name: groups for name, groups in inconsistent_columns(data.table, data.groups).items() if name not in not_traits
    }
    if not varying:
        return
    noun, groups = data.groups.noun, np.unique(np.concatenate(list(varying.values())))
    columns = listing([quoted(name) for name in varying], most=3)

    def word(namer: GroupNamer) -> str:
        return (
            f"{columns} {agree(len(varying), 'stays', 'stay')} the same within nearly every {noun.one}, but "
            f"{agree(len(varying), 'varies', 'vary')} within {len(groups):,} ({namer.several(groups)}). Such an ID may "
            f"cover more than one {noun.one}. That does not leak, but check those rows."
        )

    yield finding_about(data, "inconsistent-group", "info", groups, word)
