"""The figures at a threshold, against scikit-learn and against outcomes that censoring has hidden."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from foldstudio import InputError, make_folds
from foldstudio.charts.data import chart_data
from tests.studies import study_of

RANDOM = np.random.default_rng(1)
RISK = RANDOM.integers(1, 10, 900) / 10
FRAME = pd.DataFrame({"id": RANDOM.integers(0, 200, 900), "event": 1 * (RANDOM.random(900) < RISK), "risk": RISK})
SCORED = {"group": "id", "outcome": "event", "prediction": "risk"}


def figures(frame, **settings):
    return make_folds(frame, **SCORED | settings).summary()["predictions"]["risk"]["thresholds"]


def counted(event, flagged, threshold, weights=None):
    passed, false, missed, hits = confusion_matrix(event, flagged, sample_weight=weights, normalize="all").ravel()
    odds = threshold / (1 - threshold)
    return {
        "threshold": threshold,
        "flagged": hits + false,
        "sensitivity": hits / (hits + missed),
        "specificity": passed / (passed + false),
        "ppv": hits / (hits + false),
        "npv": passed / (passed + missed),
        "net_benefit": hits - false * odds,
        "net_benefit_of_all": hits + missed - (false + passed) * odds,
    }


@pytest.mark.parametrize("unit", ["record", "group"])
@pytest.mark.parametrize("stored_as", ["float64", "float32"])
def test_a_risk_at_or_above_the_threshold_is_flagged(unit, stored_as):
    weights = 1 / FRAME.groupby("id")["id"].transform("size") if unit == "group" else None
    found = figures(FRAME.astype({"risk": stored_as}), threshold=[0.7, "25%"], unit=unit)
    assert found == [pytest.approx(counted(FRAME["event"], at <= RISK, at, weights)) for at in (0.7, 0.25)]


def test_a_share_of_no_rows_is_null():
    none, every = figures(FRAME, threshold=[0.95, 0.01])
    assert (none["ppv"], none["flagged"], none["net_benefit"]) == (None, 0, 0)
    assert every["npv"] is None and every["net_benefit"] == every["net_benefit_of_all"]


def test_weighting_recovers_the_figures_that_censoring_hid():
    random = np.random.default_rng(2)
    rate = np.exp(random.normal(-1, 0.8, 12_000))
    time, lost, risk = random.exponential(1 / rate), random.exponential(1.2, len(rate)), 1 - np.exp(-rate)
    frame = pd.DataFrame(
        {"id": range(len(rate)), "event": 1 * (time <= lost), "time": time.clip(max=lost), "risk": risk}
    )
    (found,) = figures(frame, follow_up="time", horizon=1, threshold=0.3)
    assert found == pytest.approx(counted(time <= 1, risk >= 0.3, 0.3), abs=0.02)
    assert counted(frame["event"] & (time <= 1), risk >= 0.3, 0.3)["ppv"] < found["ppv"] - 0.1


@pytest.mark.parametrize(
    "settings", [{"threshold": 1}, {"threshold": "ten"}, {"outcome_kind": "number"}, {"prediction": ()}]
)
def test_a_threshold_without_a_meaning_is_refused(settings):
    with pytest.raises(InputError, match="hreshold"):
        make_folds(FRAME, **SCORED | {"threshold": 0.2} | settings)


def test_risks_get_a_decision_curve_and_only_a_tariff_brings_double_lift():
    frame = FRAME.assign(other=RISK**2)
    charts = {one.key: one for one in chart_data(study_of(frame, **SCORED | {"prediction": ("risk", "other")}))}
    curves = pd.DataFrame(charts["scores:decision"].numbers).set_index("Threshold").loc[0.3]
    expected = counted(FRAME["event"], RISK >= 0.3, 0.3)
    assert curves["Net benefit: risk"] == pytest.approx(expected["net_benefit"])
    assert curves["Net benefit: treat all"] == pytest.approx(expected["net_benefit_of_all"])
    assert "scores:double-lift" not in charts
    assert "scores:double-lift" in {one.key for one in chart_data(study_of(frame, tariff="other", **SCORED))}
    assert "scores:decision" not in {one.key for one in chart_data(study_of(frame, outcome_kind="number", **SCORED))}
