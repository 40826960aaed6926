import numpy as np
import pytest
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, KFold

from foldstudio import make_folds
from tests.studies import finding_of, portfolio


def by_policy(n_rows, n_splits, frame, y):
    return GroupKFold(n_splits).split(frame, y, frame["policy"])


def custom(splitter, frame=None, **settings):
    frame = portfolio() if frame is None else frame
    return make_folds(frame, group="policy", outcome="loss", method="custom", splitter=splitter, **settings)


def test_a_partition_becomes_one_column_of_folds():
    plan = custom(by_policy)
    assert plan.columns == ("fold",)
    for (_, ours), (_, theirs) in zip(plan.split(), by_policy(0, 5, portfolio(), None), strict=True):
        assert np.array_equal(ours, theirs)


def test_other_splits_get_a_column_each():
    plan = custom(lambda n, k, frame, y: GroupShuffleSplit(k, random_state=0).split(frame, y, frame["policy"]), folds=2)
    assert plan.columns == ("split_1", "split_2")
    assert set(plan.labels.ravel()) == {"train", "validate"}


def test_excluded_rows_are_kept_from_the_splitter():
    frame = portfolio()
    frame.loc[3, "policy"] = None
    plan = custom(by_policy, frame, blank_ids="exclude")
    assert not finding_of(plan, "splitter-rejected")
    assert [position for position, label in enumerate(plan.labels) if label is None] == [3]


@pytest.mark.parametrize(
    ("splitter", "words"),
    [
        (lambda n, k, frame, y: None, "returned no splits"),
        (lambda n, k, frame, y: 1 / 0, "ZeroDivisionError"),
        (lambda n, k, frame, y: 7, "TypeError"),
        (lambda n, k, frame, y: [([0, 1], [1])] * k, "both trains and validates"),
        (lambda n, k, frame, y: KFold(k, shuffle=True, random_state=0).split(frame), "on both sides"),
        (lambda n, k, frame, y: by_policy(n, 3, frame, y), "3 splits, not 5"),
    ],
)
def test_a_failing_splitter_gives_way_to_the_default_which_keeps_groups_whole(splitter, words):
    plan = custom(splitter)
    assert words in finding_of(plan, "splitter-rejected").message
    assert plan.fingerprint == make_folds(portfolio(), group="policy", outcome="loss").fingerprint
