"""Scores of a time to an event. The figures are from R, with survival 3.8.12 and riskRegression 2026.3.11."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldstudio import InputError, audit_folds, make_folds
from foldstudio.base.survival import FollowUp
from foldstudio.base.words import GROUP
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.forecast import SurvivalForecast
from foldstudio.scoring.measures.hazard_slope import hazard_slope
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.uncertainty.intervals import score_interval
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.scoring.weighting.weights import ScoredRows, Weighting
from tests.trial import TRIAL, trial

TIES = pd.read_csv(Path(__file__).with_name("survival_ties.csv")).assign(fold=lambda rows: rows["family"] % 5 + 1)
AUDIT = {"group": "family", "fold_column": "fold", "follow_up": "time", "horizon": 24}
NAMES = ("c-index", "uno-c", "auc", "brier")
ALL = Weighting(len(TIES))


def forecast(status="event", risk="risk"):
    return SurvivalForecast(FollowUp(TIES["time"].to_numpy(float), TIES[status].to_numpy()), TIES[risk].to_numpy(), 24)


def scores(model):
    return {name: by_unit["record"].value for name, by_unit in model.by_metric.items()}


def test_one_kind_of_event_is_scored_as_in_r():
    folds = audit_folds(TIES, **AUDIT, outcome="event", prediction="risk")
    expected = dict(zip(NAMES, (0.6199251637044, 0.6224378201695, 0.6757437410713, 0.2238979960389), strict=True))
    assert (folds.scores.metric, scores(folds.scores.predictions[0])) == ("brier", pytest.approx(expected, abs=1e-9))
    calibration = folds.scores.measures.models["risk"].calibration
    assert calibration.actual_over_expected.value == pytest.approx(1.028888152282, abs=1e-9)
    assert calibration.slope.value == pytest.approx(0.6348732046444, abs=1e-7)
    assert folds.summary()["observed_risk"] == pytest.approx(0.5557710835911, abs=1e-9)
    assert folds.scores.baseline.by_unit["record"].value == pytest.approx(0.2468895862351, abs=0.003)


def test_competing_events_are_scored_as_in_r():
    folds = audit_folds(TIES, **AUDIT, outcome="cause", positive="1", prediction="risk_cause1")
    own = scores(folds.scores.predictions[0])
    assert (own["auc"], own["brier"]) == pytest.approx((0.7903265970104, 0.1819380936849), abs=1e-9)
    assert folds.summary()["observed_risk"] == pytest.approx(0.3900903513749, abs=1e-9)


def test_standard_errors_are_r_s():
    harrell, uno, auc, brier = (METRICS[name].measure(forecast()).influence(ALL) for name in NAMES)
    exact = [np.linalg.norm(one) for one in (harrell, np.bincount(TIES["family"], harrell), uno)]
    assert exact == pytest.approx([0.02128997836147, 0.01938601953616, 0.02184850430767], abs=1e-9)
    assert np.linalg.norm([auc, brier], axis=1) == pytest.approx([0.03506674573064, 0.01114520616151], rel=0.01)


@pytest.mark.parametrize("name", ["c-index", "auc", "brier", "slope"])
def test_a_row_s_influence_is_the_effect_of_its_weight(name):
    competing = forecast("cause", "risk_cause1")

    def measured(weights):
        if name == "slope":
            return hazard_slope(competing, weights / weights.sum())
        bound, weighting = METRICS[name].measure(competing), Weighting(len(weights), weights)
        return bound.scores(weighting)[0], bound.influence(weighting)

    value, influence = measured(np.ones(len(TIES)))
    effects = [(measured(1 + 1e-4 * (TIES.index == row))[0] - value) / 1e-4 for row in range(30)]
    assert effects == pytest.approx(influence[:30], abs=0.03 * influence.std() if name == "slope" else 1e-7)


def test_a_competing_event_is_never_followed_by_the_event():
    competing = forecast("cause", "risk_cause1")
    times, status = competing.rows.times, competing.rows.status
    endless = replace(competing, rows=FollowUp(np.where(status == 2, 1e9, times), status % 2))
    first, second = (METRICS["c-index"].measure(one).scores(ALL) for one in (competing, endless))
    assert first == pytest.approx(second)


@pytest.mark.parametrize("name", NAMES[:3])
def test_a_back_test_ranks_within_splits_so_that_their_levels_do_not_matter(name):
    periods = TIES["fold"].to_numpy() % 2
    plain = replace(forecast("cause"), periods=periods)
    shifted = replace(plain, predicted=plain.predicted / (1 + 9 * periods))
    first, second, pooled = (METRICS[name].measure(one) for one in (plain, shifted, replace(shifted, periods=None)))
    assert first.scores(ALL) == pytest.approx(second.scores(ALL))
    assert first.influence(ALL) == pytest.approx(second.influence(ALL))
    assert pooled.scores(ALL) < first.scores(ALL) - 0.03
    alone, usual = (METRICS[name].measure(replace(plain, periods=one)) for one in (0 * periods, None))
    assert alone.scores(ALL) == pytest.approx(usual.scores(ALL))
    assert alone.influence(ALL) == pytest.approx(usual.influence(ALL))


def test_the_baseline_of_a_back_test_ranks_no_better_or_worse_than_guessing():
    settings = TRIAL | {"target": "later", "time": "Enrolled", "folds": 3, "horizon": 12, "metric": "c-index"}
    assert make_folds(trial(400), **settings).scores.baselines[0].by_unit["record"].value == pytest.approx(0.5)


def test_a_brier_interval_is_as_wide_as_the_score_varies():
    random, rows = (
        np.random.default_rng(1),
        ScoredRows(np.arange(300), np.zeros(300, int), 1, np.arange(300) // 10, None),
    )
    values, widths = [], []
    for _ in range(200):
        rates = 0.4 * np.exp(random.normal(size=300))
        events, losses = random.exponential(1 / rates), random.exponential(2, 300)
        drawn = SurvivalForecast(FollowUp(np.minimum(events, losses), 1 * (events < losses)), 1 - np.exp(-rates), 1)
        evaluation = Evaluation(rows, drawn, METRICS["brier"])
        values.append(evaluation.score(UNITS["record"]).value)
        widths.append(np.ptp(score_interval([evaluation], UNITS["record"], GROUP).bounds))
    assert np.mean(widths) / (2 * 1.96 * np.std(values)) == pytest.approx(1.05, abs=0.12)


def test_a_fold_is_weighted_by_its_own_censoring():
    fold = TIES["fold"].to_numpy() - 1
    for name in NAMES:
        together = METRICS[name].measure(forecast()).scores(Weighting(len(fold), None, fold, 5))
        alone = METRICS[name].measure(forecast().only(fold == 2)).scores(Weighting(int((fold == 2).sum())))
        assert together[2] == pytest.approx(alone[0])


def test_rows_that_are_all_lost_before_the_horizon_have_no_score():
    early = forecast().only((TIES["time"] < 20).to_numpy() | (TIES["event"] == 0) & (TIES["time"] < 24))
    assert np.isnan(METRICS["brier"].measure(early).scores(Weighting(len(early.predicted)))).all()


def test_a_study_that_ends_at_the_horizon_is_scored_as_two_classes():
    frame = TIES.assign(event=(TIES["time"] < 24) * 1, time=TIES["time"].clip(upper=24))
    survival = scores(audit_folds(frame, **AUDIT, outcome="event", prediction="risk").scores.predictions[0])
    plain = audit_folds(frame, group="family", fold_column="fold", outcome="event", prediction="risk").scores
    assert [survival[name] for name in NAMES[2:]] == pytest.approx(
        [scores(plain.predictions[0])[one] for one in NAMES[2:]]
    )


def test_a_score_that_is_no_risk_is_only_ranked():
    frame = TIES.assign(points=np.log(TIES["risk"]))
    found = audit_folds(frame, **AUDIT, outcome="event", tariff="points", prediction="risk").scores
    risk, points = map(scores, found.predictions)
    assert (found.metric, points) == ("c-index", {name: risk[name] for name in NAMES[:3]})
    assert found.measures.models["points"].calibration is None
    with pytest.raises(InputError, match="needs a risk"):
        audit_folds(frame, **AUDIT, outcome="event", tariff="points", metric="brier")
    with pytest.raises(InputError, match="no account of censoring"):
        audit_folds(frame, **AUDIT, outcome="event", metric="log-loss")


@pytest.mark.parametrize("competing", [False, True])
def test_the_models_rank_and_predict_the_incidence(competing):
    found = make_folds(trial(900, 1, competing), **TRIAL, positive="Died", folds=3, fit=["linear", "trees"]).scores
    for model in found.predictions:
        assert scores(model)["c-index"] > 0.6
        assert scores(model)["brier"] < found.baseline.by_unit["record"].value
        assert found.measures.models[model.name].calibration.actual_over_expected.value == pytest.approx(1, abs=0.08)


def test_a_back_test_learns_nothing_from_after_the_cut():
    rows, settings = trial(400), TRIAL | {"target": "later", "time": "Enrolled", "folds": 2, "horizon": 12}
    before = make_folds(rows, **settings, fit="linear", predictor=["Age", "Stage"])
    train, _ = next(before.split())
    is_late = rows.index.isin(train) & (before.censored["censored_time_split_1"] < rows["Months"])
    assert is_late.sum() > 20
    changed = rows.assign(Status=rows["Status"].mask(is_late, "Died"), Months=rows["Months"] + 5 * is_late)
    after = make_folds(changed, **settings, fit="linear", predictor=["Age", "Stage"])
    for one, other in (
        (before.scores.baselines, after.scores.baselines),
        (before.scores.predictions, after.scores.predictions),
    ):
        assert one[0].by_split[0] == pytest.approx(other[0].by_split[0], abs=1e-12)
        assert one[0].by_split[1] != other[0].by_split[1]
