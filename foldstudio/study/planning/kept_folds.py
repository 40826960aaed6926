"""The folds that groups already have, in a column or an earlier lookup file, and must keep."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from foldstudio.audit.findings.naming import GroupNamer
from foldstudio.audit.incidence import group_fold_pairs
from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, agree, listing, quoted
from foldstudio.engine.plan import TEST, TRAIN, holdout_labels
from foldstudio.existing_folds.labels import read_labels, relabelled
from foldstudio.existing_folds.lookup import EarlierLookup, read_earlier_lookup
from foldstudio.settings.plan import MOST_FOLDS
from foldstudio.settings.settings import Settings
from foldstudio.study.choices import Choices
from foldstudio.study.planning.plan import groups_to_assign
from foldstudio.table.dataset import Dataset


@dataclass(frozen=True, eq=False)
class KeptFolds:
    # With the folds and shares that the labels imply, where the user gave none.
    choices: Choices
    labels: tuple[str, ...]
    # Each group's place in `labels`, or -1.
    pinned: Ints
    findings: tuple[Finding, ...]
    lookup_hash: str | None


def read_kept_folds(data: Dataset, settings: Settings, choices: Choices) -> KeptFolds:
    lookup = None
    if settings.keep_from:
        origin, lookup = quoted(Path(settings.keep_from).name), read_earlier_lookup(data, settings)
        codes, found, recorded = lookup.data_codes, lookup.labels, lookup.codes_of_ids
    else:
        column = data.table.column(str(settings.keep_folds))
        origin = f"the column {quoted(column.name)}"
        codes, found = read_labels(column.cells)
        recorded = codes[codes >= 0]
    shares = dict(zip(found, np.bincount(recorded, minlength=len(found)) / max(len(recorded), 1), strict=True))
    if choices.shares:
        choices, labels = _fit_holdout(shares, origin, settings, choices)
    else:
        choices, labels = _fit_folds(shares, origin, settings, choices)
    pinned = _pins(relabelled(codes, found, labels), labels, origin, data, choices)
    finding = _finding(pinned, origin, data, choices)
    if lookup is None:
        return KeptFolds(choices, labels, pinned, (finding,), None)
    if settings.join_matches and lookup.has_absent_ids and (pinned < 0).any():
        limit = "A lookup holds no traits, so the new IDs were compared with absent ones by their spelling only."
        finding = replace(finding, message=f"{finding.message} {limit}")
    finding = _with_link_warning(finding, lookup, data, settings)
    return KeptFolds(choices, labels, pinned, (finding, *_moved_folds(lookup, data)), lookup.absent_hash)


def _fit_folds(
    shares: dict[str, float], origin: str, settings: Settings, choices: Choices
) -> tuple[Choices, tuple[str, ...]]:
    """`shares` has each earlier label's share of the lookup's IDs, or of the column's labelled rows."""
    if TRAIN in shares:
        message = f"The labels in {origin} are a holdout's parts, not numbered folds."
        raise InputError(message, Remedy("Make a holdout", "method", "holdout"))
    folds = _fold_labels(tuple(label for label in shares if label != TEST), origin, settings, choices)
    test_share = choices.test_share
    if TEST in shares and test_share is None:
        test_share = float(np.clip(shares[TEST], 0.01, 0.99).round(2))
    labels = folds if test_share is None else (*folds, TEST)
    return replace(choices, folds=len(folds), test_share=test_share), labels


def _fold_labels(found: tuple[str, ...], origin: str, settings: Settings, choices: Choices) -> tuple[str, ...]:
    """The earlier plan's own labels, with any numbers that it has not used yet."""
    first, needed, numbered = 1, len(found), all(label.isdecimal() for label in found)
    if found and numbered:
        first = min(1, int(found[0]))
        needed = int(found[-1]) + 1 - first
    if needed > MOST_FOLDS or (not numbered and needed < 2):
        raise InputError(f"The labels in {origin} ({listing([quoted(label) for label in found])}) are not folds.")
    is_complete = 2 <= needed == len(found)
    count = settings.folds or (needed if is_complete else max(needed, choices.folds))
    if count < needed or (not numbered and count != needed):
        message = f"The labels in {origin} stand for {needed:,} folds, not {count:,}."
        raise InputError(message, Remedy(f"Use {needed:,} folds", "folds", needed))
    return tuple(map(str, range(first, first + count))) if numbered else found


def _fit_holdout(
    shares: dict[str, float], origin: str, settings: Settings, choices: Choices
) -> tuple[Choices, tuple[str, ...]]:
    if settings.shares is None and len(shares) in (2, 3) and shares.keys() == set(holdout_labels(len(shares))):
        held_out = [float(max(1, round(100 * shares[label]))) for label in holdout_labels(len(shares))[1:]]
        choices = replace(choices, shares=(max(1.0, 100 - sum(held_out)), *held_out))
    labels = holdout_labels(len(choices.shares))
    if strange := [quoted(label) for label in shares if label not in labels]:
        raise InputError(
            f"The labels in {origin} include {listing(strange)}, but this holdout's parts are {listing(labels)}.",
            Remedy("Give the holdout's shares", "shares"),
            Remedy("Make numbered folds", "method", None),
        )
    return choices, labels


def _pins(codes: Ints, labels: tuple[str, ...], origin: str, data: Dataset, choices: Choices) -> Ints:
    groups, count = groups_to_assign(data, choices)
    labelled = (codes >= 0) & (groups >= 0)
    group, label = group_fold_pairs(groups[labelled], codes[labelled], count, len(labels))
    torn = np.unique(group[1:][group[1:] == group[:-1]])
    if len(torn):
        namer, noun = GroupNamer(data, show_ids=True), data.groups.noun
        own = listing([labels[code] for code in label[group == torn[0]]])
        others = f" The same goes for {namer.others(torn[1:])}." if len(torn) > 1 else ""
        are_matched = data.groups.matched_rows is not None and torn[0] in groups[data.groups.matched_rows]
        raise InputError(
            f"In {origin}, {namer.one(int(torn[0]))} has more than one fold: {own}.{others} A {noun.one} has to "
            "stay whole, so give it one label or clear its labels.",
            *([Remedy("Do not keep matching IDs together", "join_matches", None)] if are_matched else []),
        )
    pinned = np.full(count, -1, dtype=np.int32)
    pinned[group] = label
    return pinned


def _finding(pinned: Ints, origin: str, data: Dataset, choices: Choices) -> Finding:
    noun = data.groups.noun if choices.target.whole_groups else ROW
    kept = int(np.count_nonzero(pinned >= 0))
    new = len(pinned) - kept
    if not kept:
        message = f"No {noun.one} has a fold in {origin}, so all were assigned afresh. Check that it is the right one."
        return Finding("kept-folds", "warning", message)
    return Finding(
        "kept-folds",
        "info",
        f"{noun.counted(kept)} kept {agree(kept, 'its', 'their')} fold from {origin}, and {new:,} new "
        f"{noun.of(new)} {agree(new, 'was', 'were')} assigned.",
    )


def _moved_folds(lookup: EarlierLookup, data: Dataset) -> Iterator[Finding]:
    """Says where an ID may have got another fold than it had."""
    noun = data.groups.noun
    advice = {
        "lookup": "Run the earlier data with this lookup to write one that holds the labels.",
        "data": "Use a file that holds the labels.",
    }
    for name, side in lookup.only_codes.items():
        message = (
            f"The {side} seems to hold only codes for {quoted(name)}, without their value labels. If the codes were "
            f"made afresh, as by Stata's encode, {noun.many} have been given the folds of others. {advice[side]}"
        )
        yield Finding("moved-folds", "warning", message)
    if count := len(lookup.renamed):
        rows = data.table.rows_named(np.sort(data.groups.first_rows[lookup.renamed]))
        message = (
            f"{noun.counted(count)} may have been renamed ({rows}): but for a prefix, a suffix or leading zeros, "
            f"{agree(count, 'its', 'each')} ID is one that only the lookup has. If so, "
            f"{agree(count, 'it', 'they')} may have changed fold."
        )
        remedy = Remedy("Keep their earlier folds", "join_matches", True)
        yield Finding("moved-folds", "warning", message, remedies=(remedy,))


def _with_link_warning(finding: Finding, lookup: EarlierLookup, data: Dataset, settings: Settings) -> Finding:
    """Adds where a new ID could not follow the IDs that it is linked with."""
    linking = [data.table.column(name).name for name in settings.link]
    offered = [data.table.column(name).name for name in lookup.links if data.table.find(name) is not None]
    if unrecorded := [quoted(name) for name in linking if name not in offered]:
        message = (
            f"{finding.message} The lookup has no column {listing(unrecorded)}, so a new ID cannot follow a linked "
            "one that is absent from this data. Run the earlier data with this lookup to write one that has it."
        )
        return replace(finding, severity="warning", message=message)
    if unused := [name for name in offered if name not in linking]:
        message = (
            f"{finding.message} The lookup also records {listing([quoted(name) for name in unused])}. If that linked "
            "the earlier groups, link by it again, or new IDs may be parted from those that they belong with."
        )
        remedy = Remedy("Link by it", "link", (*linking, *unused))
        return replace(finding, severity="warning", message=message, remedies=(remedy,))
    return finding
