"""Looks for rows that are equal but for their ID and lie in different folds: one record, entered twice."""

from collections.abc import Iterator

import numpy as np

from foldstudio.audit.findings.copied_rows import copied_rows
from foldstudio.audit.incidence import has_several
from foldstudio.audit.leaks.search import LeakContext
from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.findings import Finding
from foldstudio.base.words import ROW


def _varies(values: Ints, copy_sets: Ints) -> Bools:
    """Return, for each row, whether the values differ within its set of copies."""
    return has_several(copy_sets, values, copy_sets.max(initial=0) + 1)[copy_sets]


def duplicate_rows(context: LeakContext) -> Iterator[Finding]:
    """Yield the suspicion, if the plan is meant to keep groups whole and yet parts some copies."""
    data = context.data
    if not context.folds_keep_groups:
        return
    added = (name for name in context.ignored_columns if name not in context.tariff_columns)
    ignored = (*data.groups.columns, *added, *context.earlier_folds)
    rows, copy_sets = context.keep("copied rows", lambda: copied_rows(data.table, ignored, data.groups))
    if not len(rows):
        return
    owners = data.groups.codes[rows]
    divided = np.zeros(len(rows), dtype=bool)
    for labelling in context.planned.plan.labellings:
        labels = labelling.codes[rows]
        held = labels >= 0
        # Copies under one ID can lie apart only through a leak, which has a finding of its own.
        divided[held] |= _varies(labels[held], copy_sets[held]) & _varies(owners[held], copy_sets[held])
    if not divided.any():
        return
    example = rows[copy_sets == copy_sets[divided][0]]
    but_for = " but for their ID" if data.groups.is_grouped else ""
    yield Finding(
        "duplicate-rows",
        "warning",
        f"{ROW.counted(int(divided.sum()))} are the same as another row{but_for}, and lie in different folds (such as "
        f"{data.table.rows_named(example)}). If they record the same thing twice, a model can learn from one copy "
        "and be scored on the other. Remove the copies, or give them one ID.",
        groups=tuple(np.unique(data.groups.codes[rows[divided]]).tolist()),
        columns=data.groups.columns,
    )
