"""Predictions that would give a misleading score are noticed, and sound ones are left in peace."""

import numpy as np
import pytest

from tests.scoring.builders import scores_of
from tests.table.builders import codes_of

GROUP = np.arange(600) // 2
FOLD = GROUP % 5


def chances(seed, shift=-1.5):
    random = np.random.default_rng(seed)
    p = 1 / (1 + np.exp(-shift - 1.5 * random.normal(size=600)))
    return p, (random.random(600) < p).astype(int)


def found(metric, fold=FOLD, **columns):
    return codes_of(scores_of(fold, metric, group=GROUP, **columns).findings)


@pytest.mark.parametrize("metric", ["log-loss", "auc"])
@pytest.mark.parametrize("fold", [FOLD, GROUP, np.arange(600)])
def test_the_other_class_is_offered_for_reversed_probabilities(metric, fold):
    p, y = chances(1)
    columns = {"y": np.where(y, "bad", "good"), "p": 1 - p}
    scores = scores_of(fold, metric, **columns)
    (remedy,) = next(one for one in scores.findings if one.code == "reversed-prediction").remedies
    assert (scores.positive, remedy.setting, remedy.value) == ("bad", "positive", "good")
    assert set(codes_of(scores_of(fold, metric, positive="good", **columns).findings)) <= {"pooling-bias"}


def test_a_reversed_number_is_noticed():
    y = np.random.default_rng(1).normal(size=600)
    assert found("rmse", y=y, p=-y / 2) == ["reversed-prediction"]


@pytest.mark.parametrize("seed", range(12))
def test_sound_weak_and_useless_models_raise_no_alarm(seed):
    p, y = chances(seed, shift=-seed / 6)
    random = np.random.default_rng(seed + 100)
    assert found("brier", y=y, p=p, noise=random.permutation(p)) == []
    assert found("brier", GROUP, y=y, p=(y.sum() - np.bincount(GROUP, y)[GROUP]) / 598) == []
    assert found("rmse", y=p * random.lognormal(-0.5, 1, 600), p=p) == []


def test_near_perfect_predictions_are_noticed():
    p, y = chances(2)
    assert found("log-loss", y=y, p=0.01 + 0.98 * y) == ["near-perfect-prediction"]
    assert found("error-rate", y=np.where(y, "a", "b"), p=np.where(y, "a", "b")) == ["near-perfect-prediction"]
    assert found("rmse", y=p, p=p.round(2)) == ["near-perfect-prediction"]


@pytest.mark.parametrize("factor", [0.001, 0.5, 2, 100])
def test_predictions_off_by_a_factor_are_noticed(factor):
    random = np.random.default_rng(3)
    mean = random.uniform(1, 5, 600)
    assert found("rmse", y=mean * random.exponential(size=600), p=mean * factor) == ["prediction-scale"]


def test_rates_scored_against_totals_are_noticed_until_the_exposure_is_named():
    random = np.random.default_rng(4)
    rate, exposure = random.uniform(1, 5, 600), random.uniform(0.1, 1, 600)
    y = random.poisson(rate * exposure)
    assert found("rmse", y=y, p=rate) == ["prediction-scale"]
    assert found("rmse", y=y, p=rate, exposure=exposure) == []


def test_a_group_that_has_not_shown_a_class_does_not_make_the_baseline_easy():
    scores = scores_of(np.arange(600) % 2, "log-loss", group=GROUP, y=np.arange(600) % 7 == 0)
    assert scores.baselines[1].is_clipped
    assert not scores.baseline.is_clipped


def test_zero_is_the_score_to_beat_by_mae_on_a_mostly_zero_outcome():
    y = np.where(np.arange(600) % 7, 0, np.arange(600))
    scores = scores_of(FOLD, "mae", group=GROUP, y=y)
    assert codes_of(scores.findings) == ["mae-rewards-zero"]
    assert (scores.baselines[-1].name, scores.baselines[-1].by_unit["record"].value) == (
        "zero",
        pytest.approx(y.mean()),
    )
    assert found("rmse", y=y) == found("mae", y=y + 1) == []
