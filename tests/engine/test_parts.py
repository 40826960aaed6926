import numpy as np
import pytest

from foldstudio.base.errors import InputError
from tests.engine.problems import codes_of, of_sizes


@pytest.mark.parametrize("method", ["greedy", "random"])
def test_too_few_free_groups_are_refused_with_the_folds_that_would_work(method):
    pinned = np.array([0, 0, 0, 1, 1, -1])
    with pytest.raises(InputError, match="leave 3 folds empty, and only 1 group is free") as refusal:
        codes_of(method, of_sizes([2] * 6, folds=5, pinned=pinned))
    assert [(remedy.setting, remedy.value) for remedy in refusal.value.remedies] == [("folds", 3)]
    assert set(codes_of(method, of_sizes([2] * 6, folds=3, pinned=pinned))) == {0, 1, 2}


def test_fewer_folds_are_not_offered_where_a_kept_label_needs_them_all():
    with pytest.raises(InputError, match="leave 1 fold empty, and no group is free") as refusal:
        codes_of("greedy", of_sizes([2] * 4, folds=3, pinned=np.array([0, 0, 2, 2])))
    assert not refusal.value.remedies
