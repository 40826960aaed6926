"""Searches for held-out rows that differ from the training rows in a column, or hold categories never trained on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.leaks.columns.ordered import OrderedColumn
from foldstudio.audit.leaks.columns.sample import Sample, sample_of
from foldstudio.audit.leaks.search import LeakContext, Result, Search
from foldstudio.base.arrays import Bools, Ints, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.words import listing, percent, quoted
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.table.cells.arrow import flags, trimmed
from foldstudio.table.cells.spellings import spellings_of

_LEAST_GAP = 0.2
_LEAST_UNSEEN_SHARE, _FEWEST_UNSEEN = 0.01, 5
_FEWEST_ROWS, _FEWEST_GROUPS = 20, 20
_MOST_CATEGORIES = 100
_MOST_PARTS = 12


@dataclass(frozen=True, eq=False)
class _Part:
    name: str
    labelling: Labelling
    # For each label, whether the model that is scored on this part trains on it.
    trains: Bools
    # Places in the sample.
    held: Ints
    train: Ints


@dataclass(frozen=True)
class _Shift:
    column: str
    part: str
    # The share of the part's rows that would have to change for it to be like the training rows.
    gap: float
    is_unseen: bool

    @property
    def words(self) -> str:
        if self.is_unseen:
            return f"{quoted(self.column)} ({percent(self.gap)} of {self.part} is in categories never trained on)"
        return f"{quoted(self.column)} (a gap of {percent(self.gap)} in {self.part})"


def _search(context: LeakContext) -> Result:
    data, plan = context.data, context.planned.plan
    if plan.is_k_fold and not plan.read_from and plan.labellings[0].trains.all():
        return Result(unchecked="there is no test part, time window or audited fold")
    sample = sample_of(context)
    parts = list(_held_out_parts(plan, sample))
    if not parts:
        return Result(unchecked="the parts are too small to compare")
    compared = [parts[place] for place in np.unique(np.linspace(0, len(parts) - 1, _MOST_PARTS).astype(int))]
    skipped = (*context.ignored_columns, data.times.name if data.times and _holds_out_later_rows(context) else None)
    shifts = []
    for name, column in sample.columns(skipped):
        if not _only_marks_rows(context, sample, column):
            found = [shift for part in compared if (shift := _shift(sample, name, part, len(compared)))]
            shifts += sorted(found, key=lambda shift: -shift.gap)[:1]
    notes = [sample.note, len(compared) < len(parts) and f"{len(compared)} of the {len(parts):,} parts were compared."]
    note = " ".join(note for note in notes if note) or None
    return Result((_finding(context, sample, shifts),) if shifts else (), note=note)


def _holds_out_later_rows(context: LeakContext) -> bool:
    return context.in_time_order or context.planned.test_part_is_dated


def _held_out_parts(plan: Plan, sample: Sample) -> Iterator[_Part]:
    """Yield the first repeat's test part, and its validation parts unless they are folds that were balanced here."""
    for place in plan.columns_of(0):
        labelling = plan.labellings[place]
        codes = np.where(sample.by_group, labelling.codes[sample.rows], -1)
        for code, label in enumerate(labelling.labels):
            if labelling.trains[code] and not (plan.read_from and code in labelling.validated):
                continue
            trains = labelling.trains & (np.arange(len(labelling.labels)) != code)
            held, train = np.flatnonzero(codes == code), np.flatnonzero(look_up(trains, codes, missing=False))
            if min(len(held), len(train)) >= _FEWEST_ROWS:
                is_window = plan.has_column_per_split and code in labelling.validated
                name = plan.part_named(plan.split_labels[place] if is_window else label)
                yield _Part(name, labelling, trains, held, train)


def _only_marks_rows(context: LeakContext, sample: Sample, column: OrderedColumn) -> bool:
    """Say whether a column is free text, a row number, or a clock that a plan in time order is bound to shift."""
    if column.count < 1 or (column.kind == "text" and column.count > _MOST_CATEGORIES):
        return True
    steps = np.diff(column.codes)
    times = context.data.times
    if (steps > 0).all() and not column.has_fractions:
        return True
    if not _holds_out_later_rows(context) or times is None:
        return False
    if column.kind == "date":
        return True
    rows = column.filled & (times.ranks[sample.rows] >= 0)
    ranks, codes = times.ranks[sample.rows][rows], column.codes[rows]
    is_ordered = column.kind == "number" and len(codes) > 1 and np.ptp(codes) > 0 and np.ptp(ranks) > 0
    return bool(is_ordered and np.corrcoef(ranks, codes)[0, 1] > 0.95)


def _shift(sample: Sample, name: str, part: _Part, part_count: int) -> _Shift | None:
    column = sample.column(name)
    # Where many training values belong to one group each, new ones are no surprise. Where most do, they are names.
    lone = _share_in_lone_categories(sample, column, part.train) if column.kind == "text" else 0.0
    if lone > 0.5:
        return None
    # Place 0 counts the blanks.
    held, train = (np.bincount(column.codes[rows] + 1, minlength=column.count + 1) for rows in (part.held, part.train))
    excess = held / len(part.held) - train / len(part.train)
    unseen = _unseen_share(sample, name, part, held, train) if column.kind == "text" and lone <= 0.1 else 0.0
    if column.kind == "text":
        # The total variation distance, whose choice of categories gives chance more room.
        marked, freedom = excess > 0, column.count - 1
    else:
        # The Kolmogorov-Smirnov distance, with blanks lowest.
        marked, freedom = np.arange(len(excess)) <= np.abs(np.cumsum(excess)).argmax(), 1
    gap = abs(float(excess[marked].sum()))
    if gap >= _LEAST_GAP and gap > 2 * unseen:
        tests = part_count * len(sample.data.table.names)
        error = _standard_error(sample, part, marked[column.codes + 1])
        # New groups are expected to bring about that share of new values (the Good-Turing estimate).
        if gap - lone >= (np.sqrt(2 * np.log(tests) + freedom) + 1) * error:
            return _Shift(name, part.name, gap, is_unseen=False)
    return _Shift(name, part.name, unseen, is_unseen=True) if unseen else None


def _standard_error(sample: Sample, part: _Part, marked: Bools) -> float:
    """Return the standard error of the gap in the share of marked rows, which is cluster-robust if groups are many."""
    rows = np.concatenate([part.held, part.train])
    signs = np.repeat([1 / len(part.held), -1 / len(part.train)], [len(part.held), len(part.train)])
    residuals = marked[rows] - marked[rows].mean()
    independent = residuals.var() * (signs @ signs)
    if sample.group_count < _FEWEST_GROUPS:
        return float(np.sqrt(independent))
    # The spread within each side leaves the gap itself out of its own error.
    within = np.concatenate([marked[side] - marked[side].mean() for side in (part.held, part.train)])
    clustered = np.square(np.bincount(sample.groups[rows], within * signs)).sum()
    # A part of a few groups can look uniform by luck, so the design effect of all rows is a floor.
    effect = np.square(np.bincount(sample.groups[rows], within)).sum() / max(within @ within, 1e-12)
    is_whole = not np.isin(sample.groups[part.held], sample.groups[part.train]).any()
    return float(np.sqrt(max(clustered, independent * (max(effect, 1) if is_whole else 1))))


def _unseen_share(sample: Sample, name: str, part: _Part, held: Ints, train: Ints) -> float:
    """Return the share of the part's rows in categories that no training row has, or 0 if they are too few."""
    column = sample.column(name)
    unseen, least = (held[1:] > 0) & (train[1:] == 0), max(_FEWEST_UNSEEN, _LEAST_UNSEEN_SHARE * len(part.held))
    if held[1:][unseen].sum() < least:
        return 0.0
    if sample.note is not None:
        table = sample.data.table
        spellings = spellings_of(table, table.column(name))
        trained = np.bincount(spellings.codes[look_up(part.trains, part.labelling.codes, missing=False)])
        texts = trimmed(spellings.texts.take(pa.array(np.flatnonzero(trained))))
        unseen &= ~flags(pc.is_in(column.texts, texts))
    count = held[1:][unseen].sum()
    return float(count / len(part.held)) if count >= least else 0.0


def _share_in_lone_categories(sample: Sample, column: OrderedColumn, rows: Ints) -> float:
    """Return the share of these rows whose category only one group among them has."""
    filled = rows[column.filled[rows]]
    codes = column.codes[filled]
    pairs = np.unique(sample.groups[filled] * np.int64(column.count) + codes)
    return np.count_nonzero(np.bincount(pairs % column.count)[codes] == 1) / len(rows)


def _finding(context: LeakContext, sample: Sample, shifts: list[_Shift]) -> Finding:
    shifts = sorted(shifts, key=lambda shift: -shift.gap)
    # Later rows and other sites are expected to differ, and a part that was drawn here differs only by chance.
    is_suspect = (
        bool(context.planned.plan.read_from)
        and not _holds_out_later_rows(context)
        and sample.group_count >= _FEWEST_GROUPS
        and shifts[0].gap >= _LEAST_GAP
    )
    advice = "Was the split meant to be like that?" if is_suspect else "That is no leak."
    message = (
        f"The held-out rows differ from the training rows in {listing([shift.words for shift in shifts])}. {advice} "
        "The score then shows how a model copes with this change, not how it does on rows like its training rows."
    )
    columns = tuple(shift.column for shift in shifts)
    return Finding("shifted-part", "warning" if is_suspect else "info", message, columns=columns)


SEARCH = Search("shifted-part", "Held-out rows that are unlike the training rows", _search, uses_plan=True)
