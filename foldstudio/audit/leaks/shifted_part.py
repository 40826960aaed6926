"""Searches for held-out rows that differ from the training rows in a column, or hold categories never trained on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foldstudio.audit.incidence import group_fold_pairs
from foldstudio.audit.leaks.columns.sample import Sample, sample_of
from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.words import listing, percent, quoted
from foldstudio.engine.plan import Plan
from foldstudio.table.columns.roles import Role
from foldstudio.table.columns.view import ColumnView

_LEAST_GAP = 0.2
_LEAST_UNSEEN_SHARE, _FEWEST_UNSEEN = 0.01, 5
_FEWEST_ROWS, _FEWEST_GROUPS = 20, 20
_MOST_CATEGORIES, _MOST_PARTS = 100, 12


class _Part(NamedTuple):
    name: str
    # Places in the sample.
    held: Ints
    train: Ints
    # What was dealt to the parts, for each of the sample's rows: its group, or else itself.
    units: Ints


class _Shift(NamedTuple):
    # The share of the part's rows that would have to change for it to be like the training rows.
    gap: float
    column: str
    words: str


def _search(context: LeakContext) -> SearchResult:
    plan = context.planned.plan
    if plan.is_k_fold and not plan.read_from and plan.labellings[0].trains.all():
        return SearchResult(unchecked="there is no test part, time window or audited fold", applies=False)
    sample = sample_of(context)
    parts = list(_held_out_parts(plan, sample))
    if not parts:
        return SearchResult(unchecked="the parts are too small to compare")
    compared = [parts[place] for place in np.unique(np.linspace(0, len(parts) - 1, _MOST_PARTS).astype(int))]
    is_later = context.in_time_order or context.planned.test_part_is_dated
    shifts: list[_Shift] = []
    for column in sample.columns.views(Role.PREDICTOR, Role.LINK, Role.OUTCOME, Role.EXPOSURE, Role.TIME):
        if not _only_marks_rows(sample, column, is_later):
            shifts += sorted(one for part in compared if (one := _shift(sample, column, part, len(compared))))[-1:]
    shifts.sort(key=lambda shift: -shift.gap)
    # Later rows and other sites are expected to differ, and a part that was drawn here differs only by chance.
    may_be_slip = bool(plan.read_from) and not is_later and sample.group_count >= _FEWEST_GROUPS
    notes = [sample.note, len(compared) < len(parts) and f"{len(compared)} of the {len(parts):,} parts were compared."]
    findings = (_finding(shifts, may_be_slip and shifts[0].gap >= _LEAST_GAP),) if shifts else ()
    return SearchResult(findings, note=" ".join(note for note in notes if note) or None)


def _held_out_parts(plan: Plan, sample: Sample) -> Iterator[_Part]:
    """Yield the first repeat's test part, and its validation parts unless they are folds that were balanced here."""
    for place in plan.columns_of(0):
        labelling = plan.labellings[place]
        codes = np.where(sample.by_group, labelling.codes[sample.rows], -1)
        for code, label in enumerate(labelling.labels):
            if labelling.trains[code] and not (plan.read_from and code in labelling.validated):
                continue
            held, train = codes == code, look_up(labelling.trains, codes, missing=False) & (codes != code)
            if min(held.sum(), train.sum()) >= _FEWEST_ROWS:
                is_window = plan.has_column_per_split and code in labelling.validated
                name = plan.part_named(plan.split_labels[place] if is_window else label)
                is_whole = not np.isin(sample.groups[held], sample.groups[train]).any()
                units = sample.groups if is_whole and sample.group_count >= _FEWEST_GROUPS else np.arange(len(codes))
                yield _Part(name, np.flatnonzero(held), np.flatnonzero(train), units)


def _only_marks_rows(sample: Sample, column: ColumnView, is_later: bool) -> bool:
    """Say whether a column is free text, a row number, or a clock that a plan in time order is bound to shift."""
    if column.count < 1 or (not column.is_ordered and column.count > _MOST_CATEGORIES):
        return True
    if is_later and sample.data.times and column.is_ordered:
        with np.errstate(all="ignore"):
            with_time = np.corrcoef(sample.data.times.ranks[sample.rows], column.codes)[0, 1]
        return column.kind == "date" or bool(with_time > 0.95)
    return bool((np.diff(column.codes) > 0).all()) and not column.has_fractions


def _shift(sample: Sample, column: ColumnView, part: _Part, part_count: int) -> _Shift | None:
    # Place 0 counts the blanks.
    held, train = (np.bincount(column.codes[rows] + 1, minlength=column.count + 1) for rows in (part.held, part.train))
    excess = held / len(part.held) - train / len(part.train)
    if column.is_ordered:
        # The Kolmogorov-Smirnov distance, with blanks lowest.
        marked, freedom, lone, unseen = np.arange(len(excess)) <= np.abs(np.cumsum(excess)).argmax(), 1, 0.0, 0.0
    else:
        # The total variation distance, whose choice of categories gives chance more room.
        marked, freedom = excess > 0, column.count - 1
        # New groups are expected to bring as many new values as belong to one group each (the Good-Turing estimate).
        holders = group_fold_pairs(sample.groups[part.train], column.codes[part.train] + 1, len(part.units), len(held))
        lone = train[np.bincount(holders[1], minlength=len(train)) == 1].sum() / len(part.train)
        unseen = held[1:][train[1:] == 0].sum() / len(part.held)
    gap = abs(float(excess[marked].sum()))
    if gap >= _LEAST_GAP and gap > 2 * unseen:
        # The standard error of the gap, were the units dealt to the two sides at random.
        rows = np.concatenate([part.held, part.train])
        is_marked = marked[column.codes[rows] + 1]
        totals = np.bincount(part.units[rows], is_marked - is_marked.mean())
        error = np.sqrt(totals @ totals / len(part.held) / len(part.train))
        if gap - lone >= (np.sqrt(2 * np.log(part_count * len(column.table.names)) + freedom) + 1) * error:
            return _Shift(gap, column.name, f"a gap of {percent(gap)} in {part.name}")
    if lone > 0.1 or unseen < max(_FEWEST_UNSEEN / len(part.held), _LEAST_UNSEEN_SHARE):
        return None
    how_often = "hardly ever" if sample.note else "never"
    return _Shift(unseen, column.name, f"{percent(unseen)} of {part.name} is in categories {how_often} trained on")


def _finding(shifts: list[_Shift], is_suspect: bool) -> Finding:
    listed = listing([f"{quoted(shift.column)} ({shift.words})" for shift in shifts])
    advice = "Was the split meant to be like that?" if is_suspect else "That is no leak."
    message = (
        f"The held-out rows differ from the training rows in {listed}. {advice} "
        "The score then shows how a model copes with this change, not how it does on rows like its training rows."
    )
    columns = tuple(shift.column for shift in shifts)
    return Finding("shifted-part", "warning" if is_suspect else "info", message, columns=columns)


SEARCH = Search("shifted-part", "Held-out rows that are unlike the training rows", _search, uses_plan=True)
