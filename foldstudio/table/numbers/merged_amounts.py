"""An amount in a merged cell counts once, on its first row, as it does in the sheet's own sums."""

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.words import quoted
from foldstudio.table.table import Table


def counted_once(table: Table, name: str, values: Floats) -> tuple[Floats, tuple[Finding, ...]]:
    covered = _covered(table, name, values)
    if not covered:
        return values, ()
    once = values.copy()
    once[covered] = np.nan
    message = (
        f"{quoted(name)} has merged cells. Each amount counts once, on its first row, and is missing in "
        f"{table.rows_named(np.array(covered))}. If it holds for each row, unmerge the cells and fill them in."
    )
    return once, (Finding("merged-amounts", "warning", message),)


def refuse_unlike_merges(table: Table, outcome: str, exposure: str) -> None:
    if table.column(outcome).merged != table.column(exposure).merged:
        raise InputError(
            f"{quoted(outcome)} and {quoted(exposure)} are not merged over the same rows, so nobody can tell which "
            "exposure goes with which amount. Unmerge the cells and give each row its own figures."
        )


def _covered(table: Table, name: str, values: Floats) -> list[int]:
    runs = table.column(name).merged
    return [row for first, last in runs if not np.isnan(values[first]) for row in range(first + 1, last + 1)]
