"""Applies the four rules for rows that have no ID."""

import numpy as np

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, listing, quoted
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.ids.column import IdColumn
from foldstudio.table.table import Table

_OFFERS = {
    "exclude": "Leave these rows out",
    "own": "Make each its own group",
    "together": "Make them one group",
    "fill-down": "Use the ID above",
}
_OUTCOMES = {
    "exclude": "Such rows are left out: they get no fold and are in no training set.",
    "own": "Each such row is its own group. If some belong to one entity, that can leak.",
    "together": "Such rows are kept together as one group.",
    "fill-down": "Each such row takes the ID above it, so the order of the rows matters.",
}


def settle_blanks(table: Table, names: tuple[str, ...], codes: Ints, rule: str | None) -> Ints:
    """Give blank rows their groups, numbered after the others. Filling down has been done by now."""
    blank = np.flatnonzero(codes < 0)
    if len(blank) == len(codes):
        raise InputError(f"{_columns(names)} is blank in every row. Choose the column that holds the IDs.")
    if not len(blank) or rule == "exclude":
        return codes
    if rule in (None, "fill-down"):
        problem = "Choose what to do with rows that have no ID." if rule is None else "There is no ID above."
        raise InputError(
            f"{_seen(table, names, blank)} {problem}",
            *(Remedy(label, "blank_ids", offer) for offer, label in _OFFERS.items() if offer != rule),
        )
    settled = codes.copy()
    settled[blank] = codes.max() + 1 + (np.arange(len(blank)) if rule == "own" else 0)
    return settled


def blank_findings(table: Table, ids: list[IdColumn], rule: str | None) -> tuple[Finding, ...]:
    blank = [one.ids[spellings_of(table, one.column).codes] < 0 for one in ids if (one.ids < 0).any()]
    if rule is None or not blank:
        return ()
    seen = _seen(table, tuple(one.name for one in ids), np.flatnonzero(np.logical_or.reduce(blank)))
    code = "rows-set-aside" if rule == "exclude" else "blank-ids"
    return (Finding(code, "info", f"{seen} {_OUTCOMES[rule]}"),)


def _columns(names: tuple[str, ...]) -> str:
    return listing([quoted(name) for name in names], last="or")


def _seen(table: Table, names: tuple[str, ...], blank: Ints) -> str:
    return f"{_columns(names)} is blank in {ROW.counted(len(blank))} ({table.rows_named(blank)})."
