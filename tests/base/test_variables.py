import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foldstudio.base.variables import Classes, Numbers


@given(st.lists(st.integers(0, 39), min_size=1, max_size=80))
def test_a_short_column_gets_a_band_for_each_value(values):
    expected = np.unique(values, return_inverse=True)[1]
    assert Numbers("y", np.append(values, np.nan)).strata.tolist() == [*expected, -1]


def test_cuts_lie_at_quantiles_and_at_halvings_of_both_tails():
    tails = [5, 10, 20, 40]
    expected = sorted([*range(50, 4001, 50), *tails, *(4000 - rows for rows in tails)])
    numbers = Numbers("y", np.arange(4000.0, 0, -1))
    assert numbers.band_tops.tolist() == expected
    assert numbers.cut_weights.sum() == pytest.approx(1)


def weights_by_cut(values):
    """Each cut's weight beside the lightest one's, by the largest value below the cut."""
    numbers = Numbers("y", values)
    return dict(zip(numbers.band_tops, (numbers.cut_weights / numbers.cut_weights.min()).round(9), strict=False))


def test_deciles_and_the_top_fifth_count_more():
    weights = weights_by_cut(np.arange(1.0, 4001))
    expected = {5: 1, 50: 1, 400: 6, 2800: 6, 3150: 1, 3200: 12, 3250: 2, 3600: 12, 3995: 2}
    assert {cut: weights[cut] for cut in expected} == expected


def test_a_cut_among_equal_values_moves_to_the_nearer_end_and_a_decile_to_both():
    values = np.arange(1.0, 4001)
    values[45:70], values[380:410] = 70, 410
    weights = weights_by_cut(values)
    assert {cut: weight for cut, weight in weights.items() if 40 < cut < 100 or 350 < cut < 450} == {
        45: 1,
        380: 3,
        410: 3,
    }


def test_one_stray_value_does_not_outweigh_the_heavy_ties():
    assert weights_by_cut(np.append(np.arange(300.0) % 3, 55)) == {0: 1, 1: 1, 2: 1}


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
