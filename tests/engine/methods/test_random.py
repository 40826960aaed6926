import numpy as np

from tests.engine.problems import codes_of, group_parts, of_sizes


def test_folds_hold_like_numbers_of_groups():
    for count in range(7, 40):
        problem = of_sizes(range(1, count + 1), folds=7, seed=count)
        assert np.ptp(np.bincount(group_parts(problem, codes_of("random", problem)))) <= 1


def test_the_test_share_counts_rows():
    codes = codes_of("random", of_sizes([1, 9] * 100, test_share=0.25))
    assert abs(np.count_nonzero(codes == 5) - 250) <= 4


def test_free_groups_go_where_kept_ones_are_few():
    codes = codes_of("random", of_sizes([1] * 12, folds=3, pinned=np.array([0] * 6 + [1] + [-1] * 5)))
    assert list(np.bincount(codes)) == [6, 3, 3]
