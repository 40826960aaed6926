import numpy as np

from foldstudio.models.curves import find_curves
from foldstudio.models.family import NORMAL
from foldstudio.models.linear import fit_linear
from foldstudio.models.training import NumberTraining

GROUPS, TIMES = np.repeat(np.arange(60), 20), np.tile(np.arange(20), 60)


def training(x, y, times=None):
    return NumberTraining(x[:, None], np.array([False]), y, 1, np.ones(len(y)), NORMAL, GROUPS, times, False)


def share_with_a_curve(bend):
    """Both the predictor and most of the noise belong to the group, so that rows would seem to prove a curve."""
    found = []
    for seed in range(200):
        random = np.random.default_rng(seed)
        x = random.uniform(-1, 1, 60)[GROUPS]
        errors = bend * x**2 + random.normal(size=60)[GROUPS] + random.normal(0, 0.5, len(x))
        found.append(bool(find_curves(training(x, errors), [(errors, np.ones(len(x)))])))
    return np.mean(found)


def test_the_noise_of_groups_is_seldom_taken_for_a_curve_and_a_real_one_is_found():
    assert share_with_a_curve(0) <= 0.03
    assert share_with_a_curve(4) >= 0.9


def test_a_steep_end_of_a_curve_is_not_carried_into_the_future():
    days = TIMES * 30.5
    outcome = np.maximum(TIMES - 10, 0) ** 3 / 100 + np.random.default_rng(0).normal(0, 0.1, len(days))
    last, later, far = fit_linear(training(days, outcome, TIMES))(np.array([[19], [29], [39]]) * 30.5)[:, 0]
    assert abs(last - 7.29) < 0.3
    assert np.isclose(far - later, later - last)
    assert 0 <= later - last <= 10 * 7.29 / 19
