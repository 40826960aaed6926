import numpy as np
import pytest

from tests.scoring.builders import scores_of
from tests.scoring.uncertainty.false_winners import PAIRS, least_gains, share_with_a_winner


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize("metric", ["rmse", "tweedie-deviance"])
def test_equal_models_seldom_get_a_winner_under_a_heavy_tail(pair, metric):
    assert share_with_a_winner("rare Pareto 2.2", pair, metric, 100, runs=50) <= 0.08


def test_a_real_gain_is_found_under_a_heavy_tail():
    assert share_with_a_winner("inverse gamma 1.8", None, "poisson-deviance", 200, runs=40) >= 0.85


def test_a_gain_under_a_heavy_tail_gets_a_lower_limit_that_is_of_use_and_seldom_wrong():
    true, lows = least_gains("Weibull 0.4", "poisson-deviance", 1200, runs=40)
    assert np.median(lows) > true / 4
    assert np.mean(lows > true) <= 0.05


def test_two_confident_mistakes_do_not_make_a_near_perfect_model_a_matter_of_chance():
    y = np.arange(300) % 2
    sharp = np.where((y == 1) != (np.arange(300) < 2), 0.998, 0.002)
    (comparison,) = scores_of(np.arange(300) % 5, "log-loss", y=y, sharp=sharp, flat=np.full(300, 0.5)).comparisons
    assert comparison.better == "sharp"
