import numpy as np
import pytest

from foldstudio.engine.plan import TEST, TRAIN, VALIDATE, Labelling, Plan

ROWS = np.arange(6)
# Folds made elsewhere may differ in number from one repeat to the next.
K_FOLD = Plan("folds", (Labelling.of_folds(ROWS % 2, 2), Labelling.of_folds(ROWS % 4, 3, test_share=0.2)))
HOLDOUT = Plan("holdout", tuple(Labelling.of_parts(one % 3, (TRAIN, VALIDATE, TEST)) for one in (ROWS, ROWS + 1)))
BACK_TEST = Plan("splits", tuple(Labelling.of_split(end > ROWS, end == ROWS, 6) for end in (3, 4, 5)))


@pytest.mark.parametrize(
    ("plan", "answers", "part"),
    [
        (K_FOLD, (True, False, False, True), "fold 2"),
        (HOLDOUT, (False, True, False, True), "part 2"),
        (BACK_TEST, (False, False, True, False), "validation set 2"),
    ],
)
def test_a_plan_says_what_it_is_and_names_its_parts(plan, answers, part):
    assert (plan.is_k_fold, plan.is_holdout, plan.has_column_per_split, plan.is_partition) == answers
    assert (plan.part_named("2"), plan.part_named(TEST)) == (part, "the test part")


@pytest.mark.parametrize(
    ("plan", "repeat", "columns", "labels"),
    [
        (K_FOLD, 0, [0], ("1 (repeat 1)", "2 (repeat 1)")),
        (K_FOLD, 1, [1], ("1 (repeat 2)", "2 (repeat 2)", "3 (repeat 2)")),
        (HOLDOUT, 1, [1], ("validate (repeat 2)",)),
        (BACK_TEST, 0, [0, 1, 2], ("1", "2", "3")),
    ],
)
def test_a_repeat_has_its_own_columns_and_splits(plan, repeat, columns, labels):
    assert list(plan.columns_of(repeat)) == columns
    assert plan.split_labels[plan.splits_of(repeat)] == labels
    assert len(plan.split_labels) == plan.split_count == len(list(plan.splits()))


def test_stacked_repeats_of_one_split_each_are_repeated_holdouts():
    plan = Plan.of_stacked_repeats("splits", BACK_TEST.labellings, ("part", "repeat"), ROWS % 3)
    assert (plan.is_holdout, plan.repeats, plan.splits_per_repeat) == (True, 3, 1)
