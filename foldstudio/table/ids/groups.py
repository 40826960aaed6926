"""Makes groups from ID columns: it settles blanks, combines the columns and follows links."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints, dense_ranks, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import GROUP, ROW, listing, percent, quoted
from foldstudio.table.cells.arrow import trimmed
from foldstudio.table.columns.headings import group_noun
from foldstudio.table.dataset import Groups
from foldstudio.table.ids.column import IdColumn, ids_as_written, read_id_column
from foldstudio.table.ids.damage import damage_findings, refuse_rounded_ids
from foldstudio.table.ids.links import connected_components, set_names
from foldstudio.table.ids.spelling_findings import look_alike_findings, placeholder_findings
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


def derive_groups(
    table: Table, names: tuple[str, ...], link: tuple[str, ...], blank_ids: str | None, exact: bool
) -> Groups:
    """Group the rows by the named ID columns and join them by `link`. Any of these may be a computed column."""
    ids = [read_id_column(table, name, exact, fill_down=blank_ids == "fill-down") for name in names]
    links = [read_id_column(table, name, exact) for name in link]
    for one in () if exact else (*ids, *links):
        refuse_rounded_ids(table, one)
    groups = groups_by_ids(table, ids, blank_ids) if ids else _by_row(table)
    if links:
        groups = _linked(groups, links)
    findings = list(groups.findings)
    for one in (*ids, *links):
        findings += damage_findings(table, one)
        findings += look_alike_findings(one, groups.codes)
        findings += placeholder_findings(one, groups.codes, table.settings.missing)
    return replace(groups, findings=tuple(findings))


def _by_row(table: Table) -> Groups:
    def names_of(rows: Ints) -> pa.Array:
        numbers = pa.array(table.row_numbers[rows]).cast(pa.string())
        if not table.parts:
            return numbers
        places = np.searchsorted([part.start for part in table.parts], rows, side="right") - 1
        return pc.binary_join_element_wise(numbers, pa.array([one.title for one in table.parts]).take(places), " of ")

    return Groups((), np.arange(len(table), dtype=np.int32), len(table), ROW, names_of)


def groups_by_ids(table: Table, ids: list[IdColumn], blank_ids: str | None) -> Groups:
    """Group the rows by these IDs, without looking for faults in them."""
    names = tuple(one.name for one in ids)
    codes = settle_blanks(table, names, combined_codes([one.codes for one in ids]), blank_ids)

    def names_of(chosen: Ints) -> pa.Array:
        parts = [trimmed(one.spelled(groups.first_rows[chosen])).cast(pa.string()) for one in ids]
        return pc.binary_join_element_wise(*(part.fill_null("(blank)") for part in parts), " / ")

    findings = blank_findings(table, ids, blank_ids)
    groups = Groups(tuple(ids), codes, int(codes.max(initial=-1)) + 1, group_noun(names), names_of, findings)
    return groups


def combined_codes(parts: Sequence[Ints]) -> Ints:
    """Number the combinations of an ID's parts, in their order. An ID with a blank part is blank."""
    codes = parts[0]
    for part in parts[1:]:
        whole = (codes >= 0) & (part >= 0)
        pairs = codes[whole] * np.int64(part.max() + 1) + part[whole]
        codes = np.full(len(codes), -1, np.int32)
        codes[whole] = dense_ranks(pairs)
    return codes


def _linked(single: Groups, links: list[IdColumn]) -> Groups:
    sets = connected_components(single.codes, single.count, [one.codes for one in links])
    codes = look_up(sets.astype(np.int32), single.codes, missing=-1)
    members = np.bincount(sets)
    names_of = set_names(single.names_of, sets, members, "linked")
    groups = Groups(
        single.ids or tuple(links), codes, len(members), GROUP, names_of, links=tuple(links), unlinked=single
    )
    return replace(groups, findings=(*single.findings, _link_finding(single, groups, members, links)))


def blame_link(groups: Groups) -> tuple[str, Remedy]:
    """Say which link joins the most groups on its own, and offer to do without it."""
    single = groups.unlinked
    assert single is not None
    counts = [int(connected_components(single.codes, single.count, [one.codes]).max()) + 1 for one in groups.links]
    link = groups.links[int(np.argmin(counts))]
    others = tuple(one.name for one in groups.links if one is not link)
    alone = f"Linking by {quoted(link.name)}{' alone' if others else ''}"
    sentence = f"{alone} turns {single.noun.counted(single.count)} into {GROUP.counted(min(counts))}."
    return sentence, Remedy(f"Do not link by {quoted(link.name)}", "link", others or None)


def _link_finding(single: Groups, groups: Groups, members: Ints, links: list[IdColumn]) -> Finding:
    largest = int(np.argmax(groups.sizes))
    share = groups.sizes[largest] / groups.sizes.sum()
    seen = (
        f"Linking by {listing([quoted(one.name) for one in links])} turns {single.noun.counted(single.count)} "
        f"into {GROUP.counted(groups.count)}. The largest holds {single.noun.counted(int(members[largest]))} "
        f"and {percent(share)} of the rows."
    )
    if share <= 0.5 or members[largest] == 1:
        return Finding("linked-groups", "info", seen, groups=(largest,))
    return Finding(
        "linked-groups",
        "warning",
        f"{seen} With most of the data in one group, no folds can be even. Look for a value that many "
        f"{single.noun.many} share, such as a placeholder, and make it blank, or link by a finer column.",
        remedies=(Remedy("Do not link", "link", None),),
        groups=(largest,),
    )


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
    blank = [one.ids[ids_as_written(table, one.name)[1].codes] < 0 for one in ids if (one.ids < 0).any()]
    if rule is None or not blank:
        return ()
    seen = _seen(table, tuple(one.name for one in ids), np.flatnonzero(np.logical_or.reduce(blank)))
    code = "rows-set-aside" if rule == "exclude" else "blank-ids"
    return (Finding(code, "info", f"{seen} {_OUTCOMES[rule]}"),)


def _columns(names: tuple[str, ...]) -> str:
    return listing([quoted(name) for name in names], last="or")


def _seen(table: Table, names: tuple[str, ...], blank: Ints) -> str:
    return f"{_columns(names)} is blank in {ROW.counted(len(blank))} ({table.rows_named(blank)})."
