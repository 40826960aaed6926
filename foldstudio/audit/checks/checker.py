"""These checks pass or fail a plan. They read only its labels, and share no logic with the methods that made it."""

from collections.abc import Iterator

import numpy as np

from foldstudio.audit.findings.naming import GroupNamer, finding_about, largest_first
from foldstudio.audit.incidence import group_fold_pairs, rows_per_side
from foldstudio.audit.results import Check
from foldstudio.base.arrays import Bools, Floats, Ints, has_several
from foldstudio.base.findings import Finding
from foldstudio.base.words import ROW, SPLIT, agree, percent, quoted
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.table.dataset import Dataset, Groups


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
        lacking = np.array([one.codes < 0 for one in plan.labellings])
        # In long form, a row belongs to one repeat only.
        unlabelled = (lacking.any(axis=0) if plan.repeat_of_row is None else lacking.all(axis=0)) & data.groups.included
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
        codes = groups.codes if with_test_part else np.where(labelling.test_rows, -1, groups.codes)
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
    group, label = group_fold_pairs(codes, labels, count, len(labelling.labels))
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


def check_inner_folds(plan: Plan, groups: Groups, keeps_groups: bool, expected_folds: int | None) -> Check:
    """Check that each split's inner folds hold all of its training rows and no others, and keep groups whole."""
    outside, unlabelled, divided, miscounted = counts = np.zeros((4, plan.split_count), np.int64)
    for split, ((train, _), inner) in enumerate(zip(plan.splits(), plan.inner, strict=True)):
        labels = inner.codes[train]
        outside[split] = np.count_nonzero(inner.codes >= 0) - np.count_nonzero(labels >= 0)
        unlabelled[split] = np.count_nonzero(labels < 0)
        filled = np.count_nonzero(np.bincount(labels[labels >= 0]))
        miscounted[split] = filled < 2 or expected_folds not in (None, filled)
        if keeps_groups:
            group, label = groups.codes[train][labels >= 0], labels[labels >= 0]
            divided[split] = np.count_nonzero(has_several(group, label, groups.count))
    problems = (
        "the inner folds hold rows that the split does not train on, so a model is tuned on rows that it is scored on",
        "some training rows have no inner fold",
        f"some {groups.noun.many} are in two inner folds",
        f"the number of inner folds is {f'not {expected_folds:,}' if expected_folds else 'below 2'}",
    )
    found = [
        f"In {np.count_nonzero(faults):,} of {SPLIT.counted(plan.split_count)}, {problem}."
        for faults, problem in zip(counts, problems, strict=True)
        if faults.any()
    ]
    finding = Finding("inner-leak", "error", " ".join([*found, "Make new folds."])) if found else None
    claim = f"Inner folds hold only {f'whole training {groups.noun.many}' if keeps_groups else 'training rows'}"
    return Check("inner-leak", claim, "faults in the inner folds", counts.sum(axis=0), finding)


def same_in_each_repeat(groups: Groups, repeat_of_row: Ints, values: Ints | Floats) -> bool:
    """Return whether each group has the same values, equally often, in every repeat."""
    rows = np.flatnonzero(groups.included & (repeat_of_row >= 0))
    sizes = np.bincount(repeat_of_row[rows])
    if sizes.min() != sizes.max():
        return False
    keys = [values[rows], *([groups.codes[rows]] if groups.is_grouped else [])]
    order = np.lexsort([*keys, repeat_of_row[rows]])
    by_repeat = (key[order].reshape(len(sizes), -1) for key in keys)
    return all(np.array_equal(key[1:], key[:-1], equal_nan=True) for key in by_repeat)


def unlike_repeats(plan: Plan, data: Dataset) -> Iterator[str]:
    """Report repeats that do not hold the same rows.

    Each repeat is checked separately, which would hide a leak if the repeats were really different records.
    """
    if plan.repeat_of_row is None:
        return
    outcome = data.outcome
    if not same_in_each_repeat(data.groups, plan.repeat_of_row, np.zeros_like(plan.repeat_of_row)):
        each = f" of each {data.groups.noun.one}" if data.groups.is_grouped else ""
        yield f"The repeats do not hold the same number of rows{each}."
    elif outcome is not None and not same_in_each_repeat(data.groups, plan.repeat_of_row, outcome.row_keys):
        yield f"The repeats do not hold the same rows: {quoted(outcome.name)} differs between them."
