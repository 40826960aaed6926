"""Tells an outcome that is missing from one that is recorded in only some of each group's rows by design."""

import numpy as np

from foldstudio.base.arrays import Bools, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.words import ROW, agree, percent, quoted
from foldstudio.table.dataset import Dataset

# With fewer groups to show it, a pattern may be chance.
_FEWEST_GROUPS = 10


def outcome_by_design(data: Dataset, name: str, known: Bools) -> tuple[Finding, ...]:
    """Return findings for an outcome that each group has once or lacks equally often, and otherwise none."""
    groups = data.groups
    if not groups.is_grouped or known.all():
        return ()
    values = groups.totals(known).astype(np.int64)
    has_any = values > 0
    blanks = (groups.sizes - values)[has_any]
    if np.count_nonzero(blanks) < max(_FEWEST_GROUPS, len(blanks) / 2) or (values.max() > 1 and np.ptp(blanks)):
        return ()
    noun = groups.noun
    pattern = "recorded once" if values.max() == 1 else f"blank in {ROW.counted(int(blanks[0]))}"
    note = Finding(
        "sparse-outcome",
        "info",
        f"{quoted(name)} is {pattern} for each {noun.one}{'' if has_any.all() else ' that has it'}. Balance and "
        f"scores use the {ROW.counted(int(values.sum()))} with a value, and the others still get a fold.",
    )
    if has_any.all():
        return (note,)
    lacking = int(np.count_nonzero(~has_any))
    rows = np.flatnonzero(look_up(~has_any, groups.codes, missing=False))
    message = (
        f"{quoted(name)} is missing for {noun.counted(lacking)} ({percent(lacking / groups.count)}; "
        f"{data.table.rows_named(rows)}). {agree(lacking, 'It still gets', 'They still get')} a fold, but "
        f"{agree(lacking, 'counts', 'count')} for nothing in the outcome's balance or in scores."
    )
    return Finding("missing-outcome", "warning", message), note
