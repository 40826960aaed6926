"""These findings suggest that the ID column is the wrong one: it holds too few rows together, or too many."""

from collections.abc import Iterator
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.findings.naming import GroupNamer, finding_about
from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.findings import Finding
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, listing, quoted
from foldstudio.table.cells.arrow import flags, one_array
from foldstudio.table.cells.as_text import cell_text
from foldstudio.table.cells.selection import few_cells
from foldstudio.table.cells.spellings import Spellings
from foldstudio.table.columns.headings import heading_of
from foldstudio.table.dataset import Groups
from foldstudio.table.ids.patterns import id_parts
from foldstudio.table.table import Table

_FEWEST_GROUPS, _SAMPLE_ROWS = 20, 2000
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
    first_of_row = np.where(groups.included, groups.first_rows.take(groups.codes), np.arange(len(table)))
    later = np.flatnonzero(first_of_row != np.arange(len(table)))
    later = later[:: -(-len(later) // _SAMPLE_ROWS)]
    sampled, places = np.unique([later, first_of_row[later]], return_inverse=True)
    own_places, first_places = places.reshape(2, -1)
    firsts = cache(lambda: _distinct(first_of_row))
    found = {}
    for position, name in enumerate(table.names):
        report_progress("Checking the other columns", position / len(table.names))
        if name in groups.columns:
            continue
        cells = table.columns[position].cells
        sample = one_array(_comparable(few_cells(cells, sampled)))
        # Twice the limit, since large groups weigh more in a sample of rows.
        is_steady = _differ(sample.take(own_places), sample.take(first_places)).mean() <= 2 * _MOST_VARYING
        if is_steady and np.square(Spellings.of(pa.chunked_array([sample])).counts / len(sample)).sum() <= _MOST_ALIKE:
            values = _comparable(cells)
            may_have_blanks = values.null_count or pa.types.is_floating(values.type)
            rows, place_of_row = _distinct(_first_filled(values, groups)) if may_have_blanks else firsts()
            # Gathered in two steps, the cells that are fetched at random lie close together, which is faster.
            varying = np.unique(groups.codes[_differ(values, few_cells(values, rows).take(place_of_row))])
            if 0 < len(varying) <= _MOST_VARYING * repeated:
                found[name] = varying
    return found


def _comparable(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    is_plain = pa.types.is_integer(cells.type) or pa.types.is_float64(cells.type) or pa.types.is_timestamp(cells.type)
    return cells if is_plain else cell_text(cells)


def _distinct(rows: Ints) -> tuple[Ints, Ints]:
    """Take a row for each row of the table, and return what np.unique does with `return_inverse`, without sorting."""
    is_named = np.zeros(len(rows), np.bool_)
    is_named[rows] = True
    return np.flatnonzero(is_named), (np.cumsum(is_named, dtype=np.int32) - 1).take(rows)


def _first_filled(values: pa.ChunkedArray, groups: Groups) -> Ints:
    """Return, for each row, its group's first row that has a value. A blank one would hide any variation."""
    rows = np.arange(len(values))
    filled = rows[groups.included & flags(pc.equal(values, values).fill_null(False))]
    first = np.full(groups.count, len(values) - 1)
    np.minimum.at(first, groups.codes[filled], filled)
    return np.where(groups.included, first.take(groups.codes), rows)


def _differ(own: pa.ChunkedArray, first: pa.ChunkedArray) -> Bools:
    """Compare cells pairwise. A blank or a NaN never counts as different."""
    if not pa.types.is_floating(own.type):
        return flags(pc.not_equal(own, first).fill_null(False))
    return flags(pc.or_(pc.less(own, first), pc.greater(own, first)).fill_null(False))
