import numpy as np
import pytest

from foldstudio.engine.methods.custom import plan_from_pairs


@pytest.mark.parametrize(
    ("pairs", "shape"),
    [
        ([([2, 3], [0, 1]), ([0, 1], [2, 3])], "folds"),
        ([([3], [0, 1]), ([0, 1], [3])], "folds"),
        ([([2], [0, 1]), ([0, 1], [2, 3])], "splits"),
        ([([0], [1]), ([0, 1], [2, 3])], "splits"),
        ([([2, 3], [0, 1]), ([0], [1, 2, 3])], "splits"),
        ([([3], [0]), ([3], [1])], "splits"),
        ([([0, 1, 2], [3])], "splits"),
    ],
)
def test_only_a_partition_becomes_folds_and_the_splits_are_kept(pairs, shape):
    plan = plan_from_pairs([(np.array(train), np.array(validate)) for train, validate in pairs], 4)
    assert plan.shape == shape
    assert [(list(train), list(validate)) for train, validate in plan.splits()] == pairs
