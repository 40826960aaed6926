"""These checks hold a plan to the order in time, the start of its test part, its gap and its window."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np

from foldstudio.audit.results import Check
from foldstudio.base.arrays import Bools, Ints, count_codes, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.settings.durations import Calendar, Duration, Length, length_in_words
from foldstudio.base.words import ROW, SPLIT, agree, quoted
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.table.dataset import Dataset, Times


def check_times(plan: Plan, times: Times) -> Check:
    """Check that training comes before validation in every split, and that both come before any test part."""
    training = np.hstack([_late_training_rows(one, times) for one in plan.labellings])
    validation, undated = np.hstack([_misplaced_validation_rows(one, times) for one in plan.labellings])
    problems = []
    if times.doubt:
        problems.append(f"The order in time cannot be checked. {times.doubt.message}")
    if training.any():
        problems.append(
            f"{_in_splits(training, 'used for training')} not earlier, by {quoted(times.name)}, than the rows held "
            "out. The model then learns from the future, which can flatter it."
        )
    if undated.any():
        problems.append(
            f"{_in_splits(undated, 'used for validation')} without a time in {quoted(times.name)}, so nothing shows "
            "that the training rows are earlier."
        )
    if validation.any():
        problems.append(
            f"{_in_splits(validation, 'used for validation')} later, by {quoted(times.name)}, than the start of the "
            "test part. The model is then chosen with knowledge of the future, which can flatter its test score."
        )
    finding = (
        Finding("time-leak", "error", " ".join([*problems, "Make new folds in time order."])) if problems else None
    )
    claim = "Every training row is earlier than every row that it is validated on"
    counted = "rows out of time order" if (validation + undated).any() else "training rows that are not earlier"
    return Check("time-leak", claim, counted, training + validation + undated, finding)


def _in_splits(faults: Ints | list[int], use: str, verbs: tuple[str, str] = ("is", "are")) -> str:
    most = int(max(faults))
    return (
        f"In {np.count_nonzero(faults):,} of {SPLIT.counted(len(faults))}, up to {ROW.counted(most)} "
        f"{use} {agree(most, *verbs)}"
    )


def _misplaced_validation_rows(labelling: Labelling, times: Times) -> list[Ints]:
    """Count each split's validation rows that come after a test part's first row, and those that have no time."""
    start = times.ranks[labelling.set_aside & (times.ranks >= 0)].min(initial=times.count)
    masks = (times.ranks > start, times.ranks < 0)
    return [count_codes(labelling.codes[rows], len(labelling.labels))[labelling.validated] for rows in masks]


def _late_training_rows(labelling: Labelling, times: Times) -> Ints:
    """Count each split's training rows that are not earlier than all of its held-out rows.

    A training row without a time counts as late, since nothing shows that it is earlier.
    """
    labelled = labelling.codes >= 0
    labels = labelling.codes[labelled]
    ranks = np.where(times.ranks < 0, times.count, times.ranks)[labelled]
    earliest = np.full(len(labelling.labels), times.count)
    np.minimum.at(earliest, labels, ranks)
    # A test part is held out too, so training has to come before it as well.
    start = np.minimum(earliest, earliest[~labelling.trains].min(initial=times.count))
    training = labelling.trains[labels]
    from_rank_on = np.bincount(ranks[training], minlength=times.count + 1)[::-1].cumsum()[::-1]
    own_rows = np.bincount(labels[training], minlength=len(labelling.labels))
    late: Ints = (from_rank_on[start] - own_rows)[labelling.validated]
    return late


def check_test_start(plan: Plan, data: Dataset, start: int, typed: str, new_groups: bool) -> Check:
    """Check that the test part holds the rows from the time of rank `start` on, and that no other part holds any.

    With `new_groups`, a later row may be left out if its group also has earlier rows.
    """
    assert data.times is not None
    ranks, groups = data.times.ranks, data.groups
    is_later, is_earlier = (ranks >= start) & groups.included, (ranks >= 0) & (ranks < start)
    faults, is_known, missed = [], np.zeros(groups.count, bool), np.zeros(len(ranks), bool)
    for labelling in plan.labellings:
        test = labelling.test_rows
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
    test = labelling.test_rows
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
                starts, lasts = calendar.periods(gap)
                too_late += int((lasts[earlier] >= _back_from(starts[later].min().item(), gap)).sum())
            else:
                between = np.searchsorted(distinct, later.min()) - np.searchsorted(distinct, earlier, side="right")
                too_late += int((between < gap).sum())
        faults.append(too_late)
    length = length_in_words(gap, data.times.name)
    fault = f"within the gap of {length} before the rows held out"
    if isinstance(gap, Duration) and calendar is not None and (calendar.before + calendar.after).any():
        fault += ", counting each time to the end of its period"
    claim = f"A gap of {length} comes before the rows held out"
    return _limit_check("gap-too-short", claim, "rows within the gap", faults, fault)


def check_window(plan: Plan, times: Times, calendar: Calendar | None, window: Length) -> Check:
    """Check that no split's training rows cover more time than the window."""
    faults = []
    for train, _ in plan.splits():
        ranks = times.ranks[train]
        if not len(ranks := ranks[ranks >= 0]):
            faults.append(0)
        elif isinstance(window, Duration):
            assert calendar is not None
            starts, lasts = calendar.periods(window)
            last = lasts[ranks].max()
            # People count 28 days back from the last day, not from its end.
            if window.days:
                last = max(starts[ranks].max(), last.astype("M8[D]").astype(last.dtype))
            limit = _back_from(last.item(), window)
            # The last days of a long month all lead back to one day, so months are held to the day.
            if window.months:
                limit = limit.astype("M8[D]")
            faults.append(int(np.count_nonzero(starts[ranks] < limit)))
        else:
            faults.append(int(np.count_nonzero(ranks < np.unique(ranks)[-window:][0])))
    length = length_in_words(window, times.name)
    fault = f"before the training window of {length}"
    claim = f"Training covers at most {length}"
    return _limit_check("window-too-long", claim, "training rows before the window", faults, fault)


def _sides_in_order(plan: Plan, times: Times) -> Iterator[list[tuple[Ints, Ints]]]:
    """Yield, for each split, the ranks of each pair of sides of which the first must come before the second."""
    for labelling in plan.labellings:
        test = times.ranks[labelling.test_rows]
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


def _limit_check(code: str, claim: str, counted: str, faults: list[int], fault: str) -> Check:
    message = f"{_in_splits(faults, 'in use', ('lies', 'lie'))} {fault}. Make new folds."
    return Check(code, claim, counted, np.array(faults), Finding(code, "error", message) if any(faults) else None)
