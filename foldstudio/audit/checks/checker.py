"""These checks pass or fail a plan. They read only its labels, and share no logic with the methods that made it."""

import numpy as np

from foldstudio.audit.balance.split_sizes import rows_per_side
from foldstudio.audit.checks.repeated_records import unlabelled_rows, unlike_repeats
from foldstudio.audit.checks.time_limits import rows_in_test_part
from foldstudio.audit.findings.naming import GroupNamer, finding_about, largest_first
from foldstudio.audit.incidence import distinct_pairs
from foldstudio.audit.results import Check
from foldstudio.base.arrays import Bools, Ints, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.words import ROW, SPLIT, agree, percent, quoted
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.table.dataset import Dataset, Times


def check_splits(plan: Plan, data: Dataset, expected_splits: int | None, excused: Bools | None = None) -> Check:
    """Check that no split has an empty side, that k folds label every row not `excused`, and the number of splits."""
    empty_sides = np.concatenate([(np.array(rows_per_side(one)) == 0).sum(axis=0) for one in plan.labellings])
    problems = list(unlike_repeats(plan, data))
    if (twice := plan.twice_labelled) is not None and len(twice):
        marked = f"{ROW.counted(len(twice))} {agree(len(twice), 'is', 'are')} marked in more than one column"
        problems.append(f"{marked} ({data.table.rows_named(twice)}).")
    if empty_sides.any():
        splits = SPLIT.counted(int(np.count_nonzero(empty_sides)))
        problems.append(f"In {splits} there is nothing to train on or nothing to validate.")
    if expected_splits not in (None, plan.split_count):
        problems.append(f"The plan has {SPLIT.counted(plan.split_count)}, not {expected_splits:,}.")
    if plan.is_k_fold:
        unlabelled = unlabelled_rows(plan) & data.groups.included
        if excused is not None:
            unlabelled &= ~excused
        if unlabelled.any():
            rows = np.flatnonzero(unlabelled)
            problems.append(
                f"{ROW.counted(len(rows))} {agree(len(rows), 'has no fold, so it is', 'have no fold, so they are')} "
                f"never validated ({data.table.rows_named(rows)})."
            )
    message = " ".join([*problems, "Scores from this plan do not cover the data as they should. Make new folds."])
    claim = "Every split has rows to train on and other rows to validate"
    if plan.is_k_fold and excused is None:
        claim += ", and no row is left without a label"
    finding = Finding("invalid-plan", "error", message) if problems else None
    return Check("invalid-plan", claim, "empty sides", empty_sides, finding)


def check_groups(plan: Plan, data: Dataset, with_test_part: bool = True) -> Check:
    """Check that no group has rows on both sides of a split, counting the test part if `with_test_part`."""
    groups = data.groups
    leaks = np.zeros(groups.count, dtype=bool)
    faults = []
    for labelling in plan.labellings:
        codes = groups.codes if with_test_part else np.where(rows_in_test_part(labelling), -1, groups.codes)
        divided, per_split = divided_groups(labelling, codes, groups.count)
        leaks[divided] = True
        faults.append(per_split)
    finding = _group_leak(data, np.flatnonzero(leaks)) if leaks.any() else None
    claim = f"No {groups.noun.one} is on both sides of a split"
    return Check("group-leak", claim, f"{groups.noun.many} on both sides", np.concatenate(faults), finding)


def divided_groups(labelling: Labelling, codes: Ints, count: int) -> tuple[Ints, Ints]:
    """Return the groups that have more than one label, counting the test part's, and how many each split has."""
    labels = labelling.codes
    if min(labels.min(), codes.min()) < 0:
        labelled = (labels >= 0) & (codes >= 0)
        codes, labels = codes[labelled], labels[labelled]
    group, label = distinct_pairs(codes, labels, count, len(labelling.labels))
    is_divided = np.bincount(group, minlength=count) > 1
    divided = np.flatnonzero(is_divided)
    if len(labelling.validated) == 1:
        return divided, np.array([len(divided)])
    per_label = np.bincount(label[is_divided[group]], minlength=len(labelling.labels))
    return divided, per_label[labelling.validated]


def _group_leak(data: Dataset, leaking: Ints) -> Finding:
    groups = data.groups
    worst = largest_first(leaking, groups.sizes)
    rows = int(groups.sizes[leaking].sum())

    def word(namer: GroupNamer) -> str:
        return (
            f"{len(leaking):,} of {groups.noun.counted(groups.count)} {agree(len(leaking), 'is', 'are')} on both "
            f"sides of a split ({namer.several(worst)}), with {ROW.counted(rows)}, "
            f"{percent(rows / groups.sizes.sum())} of the data. A model is then scored on {groups.noun.many} "
            f"it has already seen, which can flatter it. Make new folds that keep each {groups.noun.one} whole."
        )

    return finding_about(data, "group-leak", "error", worst, word)


def check_times(plan: Plan, times: Times) -> Check:
    """Check that training comes before validation in every split, and that both come before any test part."""
    counters = (_late_training_rows, _validation_rows_after_test, _undated_validation_rows)
    training, validation, undated = np.hstack([[count(one, times) for count in counters] for one in plan.labellings])
    problems = []
    if times.doubt:
        problems.append(f"The order in time cannot be checked. {times.doubt.message}")
    if training.any():
        problems.append(
            f"{_in_splits(training, 'training')} not earlier, by {quoted(times.name)}, than the rows held out. "
            "The model then learns from the future, which can flatter it."
        )
    if undated.any():
        problems.append(
            f"{_in_splits(undated, 'validation')} without a time in {quoted(times.name)}, so nothing shows that "
            "the training rows are earlier."
        )
    if validation.any():
        problems.append(
            f"{_in_splits(validation, 'validation')} later, by {quoted(times.name)}, than the start of the test part. "
            "The model is then chosen with knowledge of the future, which can flatter its test score."
        )
    finding = (
        Finding("time-leak", "error", " ".join([*problems, "Make new folds in time order."])) if problems else None
    )
    claim = "Every training row is earlier than every row that it is validated on"
    counted = "rows out of time order" if (validation + undated).any() else "training rows that are not earlier"
    return Check("time-leak", claim, counted, training + validation + undated, finding)


def _in_splits(faults: Ints, use: str) -> str:
    most = int(faults.max())
    return (
        f"In {np.count_nonzero(faults):,} of {SPLIT.counted(len(faults))}, up to {ROW.counted(most)} "
        f"used for {use} {agree(most, 'is', 'are')}"
    )


def _validation_rows_after_test(labelling: Labelling, times: Times) -> Ints:
    """Count each split's validation rows that are later than the first row of a test part that is set aside."""
    is_aside = ~labelling.trains
    is_aside[labelling.validated] = False
    start = times.ranks[look_up(is_aside, labelling.codes, missing=False) & (times.ranks >= 0)].min(initial=times.count)
    return _per_split(labelling, times.ranks > start)


def _undated_validation_rows(labelling: Labelling, times: Times) -> Ints:
    return _per_split(labelling, times.ranks < 0)


def _per_split(labelling: Labelling, rows: Bools) -> Ints:
    """Count the marked rows that each split validates."""
    return np.bincount(labelling.codes[rows] + 1, minlength=len(labelling.labels) + 1)[labelling.validated + 1]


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
