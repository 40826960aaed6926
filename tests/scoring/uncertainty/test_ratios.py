"""The intervals of the measures seldom miss the truth."""

import pytest

from tests.scoring.uncertainty.measure_coverage import simulate


@pytest.mark.parametrize(
    ("shape", "unit"), [("normal", "weight"), ("lognormal 1.25", "record"), ("even classes", "group")]
)
def test_limits_are_seldom_wrong(shape, unit):
    for name, shares in simulate(shape, (100, 4), 100, unit, population=40_000).items():
        # The target is 5%, and 100 runs can miss it by chance.
        assert shares["wrong"] <= 0.1, name
        assert shares["any"] >= 0.95 or name in ("slope", "top bin"), name
