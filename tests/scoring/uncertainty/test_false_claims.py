"""Claims of "beyond chance" are seldom false, and real gains are still found."""

import pytest

from foldstudio.scoring.uncertainty import comparisons
from tests.scoring.uncertainty.false_claims import WEAK_SIGNALS, group_level_claims, share


@pytest.mark.parametrize(
    ("case", "runs", "most_false", "least_found"),
    [
        ("12 periods", 200, 0.07, 0.5),
        ("36 periods", 200, 0.07, 0.9),
        ("20 agents", 200, 0.07, 0.9),
        ("best of 20", 60, 0.05, 0.9),
        ("pair of 20", 30, 0.07, 0.8),
    ],
)
def test_equals_seldom_get_a_winner_and_a_real_gain_is_found(case, runs, most_false, least_found):
    assert share(case, runs, is_real=False) <= most_false
    assert share(case, 40, is_real=True) >= least_found
    # The case is a hard one: a test by group alone, with no correction, often fails it.
    assert share(case, 40, is_real=False, is_allowed_for=False) >= 0.15


def test_allowing_for_the_fit_halves_the_false_claims_of_group_level_predictors(monkeypatch):
    false, _, _ = group_level_claims(1000, WEAK_SIGNALS)
    _, found, real = group_level_claims(100, (0.9,))
    monkeypatch.setattr(comparisons, "_GROUPS_OF_DOUBLED_VARIANCE", 0)
    assert false <= min(group_level_claims(1000, WEAK_SIGNALS)[0] / 2, 7)
    assert found >= 0.9 * real
