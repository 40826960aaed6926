"""Joins the times of separate files, each read by itself, and doubts those that cannot be compared."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from foldstudio.base.errors import InputError
from foldstudio.base.words import quoted
from foldstudio.table.dataset import Times
from foldstudio.table.dates.calendar import ranked, widened, with_spacing
from foldstudio.table.table import Part, Table

# Numbers are on two scales if one file's exceed another's by this ratio, and by this many times their own ranges.
# Less is needed where only one file's numbers pass for dates.
_TWO_SCALES, _TWO_SCALES_BESIDE_DATES = (1.5, 10), (1.01, 1)
# Smaller numbers count visits or days, and may well jump.
_LEAST_CODE = 1000


def joined_times(table: Table, name: str, own: dict[Part, Times]) -> Times:
    """Rank the times of all parts together. `own` holds the parts that have any."""
    is_alike = len({(one.distinct.type, one.calendar and one.calendar.whole) for one in own.values()}) == 1
    calendars = {part: with_spacing(one.calendar, fewest=3) for part, one in own.items() if one.calendar}
    are_dates = len(calendars) == len(own)
    if are_dates and not is_alike:
        values = {part: pa.array(calendar.instants) for part, calendar in calendars.items()}
    elif len({one.distinct.type for one in own.values()}) == 1:
        values = {part: one.distinct for part, one in own.items()}
    else:
        return replace(_in_turn(table, name, own), doubt=_unlike(name, own, *_of_two_kinds(own)))
    times = ranked(name, _per_row(table, own, values))
    findings = tuple(part.placed(finding) for part, one in own.items() for finding in one.findings)
    if are_dates and (calendar := times.calendar):
        before, after = calendar.before.copy(), calendar.after.copy()
        for part, one in own.items():
            ranks, own_ranks = times.ranks[part.rows][one.ranks >= 0], one.ranks[one.ranks >= 0]
            before[ranks] = np.maximum(before[ranks], calendars[part].before[own_ranks])
            after[ranks] = np.maximum(after[ranks], calendars[part].after[own_ranks])
        times = replace(times, calendar=widened(calendar, before, after))
        doubt = _overlap(table, times)
    else:
        doubt = _on_two_scales(name, own)
    return replace(times, findings=findings, doubt=_own_doubt(own) or doubt)


def _per_row(table: Table, own: dict[Part, Times], values: dict[Part, pa.Array]) -> pa.Array:
    kind = next(iter(values.values())).type
    by_part = {part: pa.nulls(len(part.table), kind) for part in table.parts}
    for part, one in own.items():
        by_part[part] = values[part].take(pa.array(one.ranks, mask=one.ranks < 0))
    return pa.concat_arrays(list(by_part.values()))


def _in_turn(table: Table, name: str, own: dict[Part, Times]) -> Times:
    """Give times of unlike kinds some order, so that a stored project still opens and can say what is wrong."""
    labels = {part: one.distinct.cast(pa.string()) for part, one in own.items()}
    return replace(ranked(name, _per_row(table, own, labels)), calendar=None)


def _own_doubt(own: dict[Part, Times]) -> InputError | None:
    doubts = (
        InputError(f"{part.title}: {one.doubt.message}", *one.doubt.remedies) for part, one in own.items() if one.doubt
    )
    return next(doubts, None)


def _of_two_kinds(own: dict[Part, Times]) -> tuple[Part, Part]:
    undated = next(part for part, one in own.items() if one.calendar is None)
    return undated, next(part for part, one in own.items() if one.distinct.type != own[undated].distinct.type)


def _on_two_scales(name: str, own: dict[Part, Times]) -> InputError | None:
    """Doubt numbers such as a spreadsheet's day 45000 beside 20220101, or seconds beside milliseconds."""
    if not all(pa.types.is_floating(one.distinct.type) for one in own.values()):
        return None
    ranges = {part: (one.distinct[0].as_py(), one.distinct[-1].as_py()) for part, one in own.items()}
    for lower, upper in pairwise(sorted(ranges, key=ranges.__getitem__)):
        (least, below), (above, most) = ranges[lower], ranges[upper]
        ratio, times = _TWO_SCALES_BESIDE_DATES if own[lower].calendar or own[upper].calendar else _TWO_SCALES
        if above >= max(_LEAST_CODE, ratio * below) and above - below > times * (below - least + most - above):
            return _unlike(name, own, lower, upper)
    return None


def _unlike(name: str, own: dict[Part, Times], *parts: Part) -> InputError:
    first, second = (f"{own[part].label(0)} in {quoted(part.title)}" for part in parts)
    return _own_doubt(own) or InputError(
        f"{quoted(name)} holds times such as {first} and {second}, which cannot be compared. Write them in the same "
        "way in every file, such as 2021-03-25."
    )


def _overlap(table: Table, times: Times) -> InputError | None:
    """Doubt a month in one file beside a day of that month in another, since neither is the earlier."""
    assert times.calendar is not None
    lasts = times.calendar.instants + times.calendar.after
    starts = times.calendar.instants - times.calendar.before
    # A day is an hour shorter when the clocks go forward.
    slack = np.timedelta64(int((times.calendar.instants != times.calendar.local).any()), "h")
    overlaps = np.flatnonzero(lasts[:-1] - slack >= starts[1:])
    if not len(overlaps):
        return None
    ranks = (int(overlaps[0]), int(overlaps[0]) + 1)
    first, second = (
        f"{times.label(rank)} (row {table.row_name(int(np.argmax(times.ranks == rank)))})" for rank in ranks
    )
    return InputError(
        f"In {quoted(times.name)}, the periods of {first} and {second} overlap, so they cannot be compared. Write "
        "the times in the same way in every file: all as days, or all as months, for example."
    )
