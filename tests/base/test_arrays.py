import numpy as np

from foldstudio.base.arrays import look_up


def test_a_code_of_minus_one_gives_the_missing_value_and_not_the_last():
    found = look_up(np.array([7, 8], np.int32), np.array([1, -1, 0]), missing=-1)
    assert found.tolist() == [8, -1, 7]
    assert found.dtype == np.int32


def test_missing_codes_can_be_looked_up_among_no_values():
    assert look_up(np.array([], bool), np.array([-1]), missing=True).tolist() == [True]
