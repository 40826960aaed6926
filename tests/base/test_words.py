import pytest

from foldstudio.base.words import figure, listing, percent


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (1247, "1,247"), (1234567.8, "1,234,568"), (0.0123456, "0.01235"), (-2.5, "-2.5"), (1e20, "1e+20")],
)
def test_figures_keep_their_whole_digits(value, text):
    assert figure(value) == text


@pytest.mark.parametrize(
    ("share", "text"), [(0.183, "18%"), (0.059, "5.9%"), (1e-5, "under 0.1%"), (0.9999, "over 99.9%"), (1, "100%")]
)
def test_a_part_is_never_rounded_to_none_or_all(share, text):
    assert percent(share) == text


def test_long_lists_end_in_a_count():
    assert listing(["a", "b"]) == "a and b"
    assert listing(["a", "b"], total=1002) == "a, b and 1,000 more"
