"""These checks hold a plan to the start of its test part, its gap and its window, from its labels and times alone."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np

from foldstudio.audit.results import Check
from foldstudio.base.arrays import Bools, Ints, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.settings.durations import Calendar, Duration, Length, length_in_words
from foldstudio.base.words import ROW, SPLIT, agree, quoted
from foldstudio.engine.plan import TEST, Labelling, Plan
from foldstudio.table.dataset import Dataset, Times


def rows_in_test_part(labelling: Labelling) -> Bools:
    return look_up(np.array([label == TEST for label in labelling.labels]), labelling.codes, missing=False)


def check_test_start(plan: Plan, data: Dataset, start: int, typed: str, new_groups: bool) -> Check:
    """Check that the test part holds the rows from the time of rank `start` on, and that no other part holds any.

    With `new_groups`, a later row may be left out if its group also has earlier rows.
    """
    assert data.times is not None
    ranks, groups = data.times.ranks, data.groups
    is_later, is_earlier = (ranks >= start) & groups.included, (ranks >= 0) & (ranks < start)
    faults, is_known, missed = [], np.zeros(groups.count, bool), np.zeros(len(ranks), bool)
    for labelling in plan.labellings:
        test = rows_in_test_part(labelling)
        others = (labelling.codes >= 0) & ~test
        misplaced = np.count_nonzero(test & ~is_later) + np.count_nonzero(others & ~is_earlier)
        faults += [misplaced + (not test.any())] * len(labelling.validated)
        missed |= is_later & ~test
    if new_groups:
        is_known[groups.codes[is_earlier & groups.included]] = True
        missed &= ~look_up(is_known, groups.codes, missing=False)
    counts = np.maximum(faults, np.count_nonzero(missed))
    most, column = int(counts.max()), quoted(data.times.name)
    message = (
        f"By {column}, the test part should hold the rows from {quoted(typed)} on, and the other parts only earlier "
        f"rows, but {ROW.counted(most)} {agree(most, 'is', 'are')} not where that puts {agree(most, 'it', 'them')}. "
        "The test score then does not show how a model does on later rows. Make new folds."
    )
    claim = f"The test part holds the rows from {typed} on"
    if groups.is_grouped:
        claim += f", of new {groups.noun.many} only" if new_groups else f", of known {groups.noun.many} too"
    if doubt := data.times.doubt:
        message = f"The order in time cannot be checked. {doubt.message}"
    finding = Finding("test-part-leak", "error", message) if most or doubt else None
    return Check("test-part-leak", claim, "rows on the wrong side of that time", counts, finding)


def may_lack_a_fold(plan: Plan, data: Dataset, start: int, is_limited: bool, new_groups: bool) -> Bools:
    """Mark the rows that folds ahead of an out-of-time test part may leave out.

    These are rows without a time, later rows (which `check_test_start` judges), earlier rows of the test part's groups
    if those must be new, and, if a gap or a window applies, rows outside the times that the folds cover.
    """
    assert data.times is not None
    ranks, labelling = data.times.ranks, plan.labellings[0]
    test = rows_in_test_part(labelling)
    excused = (ranks < 0) | (ranks >= start)
    if new_groups:
        excused |= np.isin(data.groups.codes, data.groups.codes[test])
    if is_limited and len(folded := ranks[(labelling.codes >= 0) & ~test]):
        excused |= (ranks < folded.min()) | (ranks > folded.max())
    return excused


def check_gap(plan: Plan, data: Dataset, calendar: Calendar | None, gap: Length) -> Check:
    """Check that the gap lies between training and validation, and between every other part and the test part."""
    assert data.times is not None
    ranks = data.times.ranks
    distinct = np.unique(ranks[data.groups.included])
    faults = []
    for sides in _sides_in_order(plan, data.times):
        too_late = 0
        for earlier, later in sides:
            if isinstance(gap, Duration):
                assert calendar is not None
                moments = calendar.on_clock_of(gap)
                too_late += int((moments[earlier] >= _back_from(moments[later.min()].item(), gap)).sum())
            else:
                between = np.searchsorted(distinct, later.min()) - np.searchsorted(distinct, earlier, side="right")
                too_late += int((between < gap).sum())
        faults.append(too_late)
    length = length_in_words(gap, data.times.name)
    fault = f"within the gap of {length} before the rows held out"
    finding = Finding("gap-too-short", "error", _message(faults, fault)) if any(faults) else None
    claim = f"A gap of {length} comes before the rows held out"
    return Check("gap-too-short", claim, "rows within the gap", np.array(faults), finding)


def check_window(plan: Plan, times: Times, calendar: Calendar | None, window: Length) -> Check:
    """Check that no split's training rows cover more time than the window."""
    faults = []
    for train, _ in plan.splits():
        ranks = times.ranks[train]
        if not len(ranks := ranks[ranks >= 0]):
            faults.append(0)
        elif isinstance(window, Duration):
            assert calendar is not None
            moments = calendar.on_clock_of(window)[ranks]
            limit = _back_from(moments.max().item(), window)
            # The last days of a long month all lead back to one day, so months are held to the day.
            if window.months:
                limit = limit.astype("M8[D]")
            faults.append(int(np.count_nonzero(moments < limit)))
        else:
            faults.append(int(np.count_nonzero(ranks < np.unique(ranks)[-window:][0])))
    length = length_in_words(window, times.name)
    fault = f"before the training window of {length}"
    finding = Finding("window-too-long", "error", _message(faults, fault)) if any(faults) else None
    claim = f"Training covers at most {length}"
    return Check("window-too-long", claim, "training rows before the window", np.array(faults), finding)


def _sides_in_order(plan: Plan, times: Times) -> Iterator[list[tuple[Ints, Ints]]]:
    """Yield, for each split, the ranks of each pair of sides of which the first must come before the second."""
    for labelling in plan.labellings:
        test = times.ranks[rows_in_test_part(labelling)]
        for train, validate in labelling.splits():
            trained, validated = times.ranks[train], times.ranks[validate]
            pairs = [] if plan.is_k_fold and len(test) else [(trained, validated)]
            if labelling.has_test_part:
                pairs.append((np.append(trained, validated), test))
            yield [(first[first >= 0], second[second >= 0]) for first, second in pairs if (second >= 0).any()]


def _back_from(moment: datetime, duration: Duration) -> np.datetime64:
    year, month = divmod(moment.year * 12 + moment.month - 1 - duration.months, 12)
    try:
        moment = moment.replace(year=year, month=month + 1, day=min(moment.day, monthrange(year, month + 1)[1]))
        return np.datetime64(moment - timedelta(days=duration.days, minutes=duration.minutes))
    except (ValueError, OverflowError):
        return np.datetime64(datetime.min)


def _message(faults: list[int], fault: str) -> str:
    most = max(faults)
    return (
        f"In {np.count_nonzero(faults):,} of {SPLIT.counted(len(faults))}, up to {ROW.counted(most)} in use "
        f"{agree(most, 'lies', 'lie')} {fault}. Make new folds."
    )
