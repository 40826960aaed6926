import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from foldstudio.base.variables import Classes, Numbers


@given(st.lists(st.integers(0, 40), min_size=1, max_size=200))
def test_bands_are_deciles_with_ties_together_or_the_few_values_themselves(values):
    values = np.array(values, dtype=float)
    cuts = np.unique(values)
    if len(cuts) > 10:
        cuts = np.unique(np.quantile(values, np.arange(1, 10) / 10, method="lower"))
    expected = np.unique(np.searchsorted(cuts, values), return_inverse=True)[1]
    assert Numbers("y", np.append(values, np.nan)).strata.tolist() == [*expected, -1]


def test_a_class_seen_only_on_excluded_rows_is_dropped():
    classes = Classes("y", np.array([0, 1, 2, -1]), ("a", "b", "c")).only(np.array([True, False, True, True]))
    assert (classes.codes.tolist(), classes.labels) == ([0, -1, 1, -1], ("a", "c"))
