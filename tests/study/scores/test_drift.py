"""The test part's calibration and gain, and the warning that its level has moved."""

import numpy as np
import pandas as pd
import pytest

from foldstudio import make_folds
from tests.studies import study_of

DATED = {"group": "policy", "outcome": "claims", "time": "year", "test_from": 2024, "score_test": True}


def book(seed, change=1.0, loading=1.0, policies=2000):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"policy": np.repeat(range(policies), 3), "year": np.tile([2022, 2023, 2024], policies)})
    rate = random.uniform(0.2, 1.5, len(frame))
    actual = rate * random.gamma(4, 1 / 4, policies)[frame["policy"]] * np.where(frame["year"] == 2024, change, 1)
    return frame.assign(claims=random.poisson(actual), model=rate * loading)


def warns(frame, **settings):
    return any(one.code == "test-drift" for one in study_of(frame, **DATED, **settings).scores.findings)


def test_the_test_part_has_its_own_calibration_and_gain():
    frame = book(0, change=0.8)
    summary = make_folds(frame, prediction="model", metric="mse", **DATED).summary()
    test, earlier = frame[frame["year"] == 2024], frame[frame["year"] < 2024]
    found, ratio = summary["predictions"]["model"]["test"], test["claims"].sum() / test["model"].sum()
    errors = [((test["claims"] - one) ** 2).sum() for one in (test["model"], earlier["claims"].mean())]
    assert found["calibration"]["actual_over_expected"] == pytest.approx(ratio)
    assert found["calibration"]["slope"] == pytest.approx(np.polyfit(test["model"], test["claims"], 1)[0])
    assert found["gain"] == pytest.approx(100 * (1 - errors[0] / errors[1]))
    assert f"{ratio:.2f} on the test part" in next(
        f["message"] for f in summary["findings"] if f["code"] == "test-drift"
    )


def test_a_steady_loading_is_no_drift_and_does_not_hide_one():
    assert not warns(book(1, loading=1.4), tariff="model") and not warns(book(1, loading=1.4), prediction="model")
    assert warns(book(1, change=1.4, loading=1.4), tariff="model")


def test_a_steady_book_is_seldom_warned_of():
    assert sum(warns(book(seed, policies=100), prediction="model") for seed in range(40)) <= 3
