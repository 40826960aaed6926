"""These findings suggest that the ID column is the wrong one: it holds too few rows together, or too many."""

from collections.abc import Iterator

import numpy as np

from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.findings.naming import GroupNamer, finding_about
from foldstudio.base.arrays import Bools, Ints, count_codes
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, listing, quoted
from foldstudio.table.cells.missing import missing_texts
from foldstudio.table.columns.headings import heading_of
from foldstudio.table.columns.within_groups import GroupSpellings, sampled_columns, whole_column
from foldstudio.table.dataset import Groups
from foldstudio.table.ids.patterns import id_parts
from foldstudio.table.table import Table

_FEWEST_GROUPS = 20
_MOST_VARYING = 0.05
# A column that is nearly always the same, such as a rare flag, is constant within groups by chance.
_MOST_ALIKE = 0.75


def id_is_unique(context: PlanContext) -> Iterator[Finding]:
    plan, groups = context.plan, context.data.groups
    copies = 1 if plan.repeat_of_row is None else plan.repeats
    if groups.ids and not groups.unblocked and groups.sizes.max() == copies:
        is_own_column = groups.id_names == groups.columns
        parts = id_parts(context.data.table, groups.columns[0]) if is_own_column else ()
        if not parts and is_own_column and len(groups.columns) == 1 and heading_of(groups.columns[0]).names_holder:
            message = f"Each {groups.noun.one} has one row, so the rows are split one by one."
            yield Finding("id-is-unique", "info", message)
            return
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
    if not data.groups.is_grouped or data.groups.unblocked:
        return
    not_traits = {*context.fold_columns, *([data.outcome.name] if data.outcome else [])}
    found = data.table.remember(("inconsistent columns", data.groups), lambda: _search(data.table, data.groups))
    varying = {name: groups for name, groups in found.items() if name not in not_traits}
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


def _search(table: Table, groups: Groups) -> dict[str, Ints]:
    """Map each column that is constant within nearly every group to the groups in which it varies."""
    repeated = int(np.count_nonzero(groups.sizes > 1))
    if repeated < _FEWEST_GROUPS:
        return {}
    found = {}
    for name, sample in sampled_columns(table, groups, fewest_rows=2):
        values, varies, several = _per_group(table, sample)
        shares = count_codes(values) / len(values)
        is_alike = shares @ shares + (1 - shares.sum()) ** 2 > _MOST_ALIKE
        # Twice the limit allows for the sample's error.
        if name not in groups.columns and not is_alike and varies.sum() <= 2 * _MOST_VARYING * several:
            varying = np.flatnonzero(_per_group(table, whole_column(table, groups, name))[1])
            if 0 < len(varying) <= _MOST_VARYING * repeated:
                found[name] = varying
    return found


def _per_group(table: Table, column: GroupSpellings) -> tuple[Ints, Bools, int]:
    return column.per_group(np.where(missing_texts(column.texts, table.settings), -1, np.arange(len(column.texts))))
