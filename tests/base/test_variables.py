import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldstudio.base.variables import Classes, Numbers


@given(st.lists(st.integers(0, 39), min_size=1, max_size=200))
def test_few_values_get_a_band_each(values):
    expected = np.unique(values, return_inverse=True)[1]
    assert Numbers("y", np.append(values, np.nan)).strata.tolist() == [*expected, -1]


def test_cuts_lie_at_quantiles_and_at_halvings_of_both_tails():
    tails = [5, 10, 20, 40]
    expected = sorted([*range(50, 4001, 50), *tails, *(4000 - rows for rows in tails)])
    numbers = Numbers("y", np.arange(4000.0, 0, -1))
    assert numbers.band_tops.tolist() == expected
    assert numbers.band_tops[:-1][numbers.cut_weights > numbers.cut_weights.min()].tolist() == [*range(400, 4000, 400)]
    assert numbers.cut_weights.sum() == pytest.approx(1)


def test_a_heavy_tie_has_a_band_to_itself_and_uses_up_no_quantiles():
    others = np.append(np.arange(-40.0, 0), np.arange(1, 121))
    tops = Numbers("y", np.append(np.zeros(5000), others)).band_tops
    assert tops.tolist() == [*range(-39, 0, 2), 0, *range(2, 121, 2)]


def test_every_row_of_a_long_column_lies_in_its_band():
    numbers = Numbers("y", np.random.default_rng(0).standard_t(2, 70_000).round(2))
    assert np.array_equal(numbers.strata, np.searchsorted(numbers.band_tops, numbers.values))


def test_equal_totals_stay_equal_whatever_the_exposure():
    exposure = np.arange(1, 500) / 365
    assert Numbers("claims", 3 / exposure, exposure).totals.band_tops.tolist() == [3]


def test_a_class_seen_only_on_excluded_rows_is_dropped():
    classes = Classes("y", np.array([0, 1, 2, -1]), ("a", "b", "c")).only(np.array([True, False, True, True]))
    assert (classes.codes.tolist(), classes.labels) == ([0, -1, 1, -1], ("a", "c"))
