"""Each measure agrees with scikit-learn, SciPy or a formula written out here, under each unit."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LinearRegression, LogisticRegression

from foldstudio.report.sections.answer import ranking_sentence
from foldstudio.scoring.measures.values import Evidence
from tests.studies import study_of

ROWS = 1200
UNITS = ("record", "group", "fold", "weight")


def book(seed=1):
    random = np.random.default_rng(seed)
    group = (300 * random.random(ROWS) ** 1.3).astype(int)
    risk, exposure = random.normal(size=ROWS), random.uniform(0.2, 1, ROWS)
    return pd.DataFrame(
        {
            "policy": [f"P{one}" for one in group],
            "fold": group % 4 + 1,
            "region": np.array(["east", "north", "west"])[group % 3],
            "exposure": exposure,
            "count": random.poisson(3 * np.exp(risk / 2) * exposure),
            "rate": 2.5 * np.exp(risk / 3),
            "noisy": 3 * np.exp(risk / 2 + random.normal(size=ROWS) / 2),
            "claim": (random.random(ROWS) < 1 / (1 + np.exp(1 - risk))).astype(int),
            "chance": 1 / (1 + np.exp(1.2 - 1.5 * risk)),
        }
    )


BOOK = book()
RATES = (BOOK["count"] / BOOK["exposure"]).to_numpy()


def scores(outcome, prediction, frame=BOOK, **settings):
    usual = {"group": "policy", "fold_column": "fold", "weight": "exposure"}
    return study_of(frame, outcome=outcome, prediction=prediction, **usual | settings).scores


def weights(unit, frame=BOOK):
    return {
        "record": np.ones(len(frame)),
        "group": 1 / frame.groupby("policy")["fold"].transform("size").to_numpy(),
        "fold": (frame["exposure"] / frame.groupby("fold")["exposure"].transform("sum")).to_numpy(),
        "weight": frame["exposure"].to_numpy(),
    }[unit]


@pytest.mark.parametrize("unit", UNITS)
def test_calibration_of_numbers_is_a_weighted_regression(unit):
    calibration = scores("count", "rate", unit=unit).measures.models["rate"].calibration
    weight = weights(unit)
    assert calibration.actual_over_expected.value == pytest.approx(weight @ RATES / (weight @ BOOK["rate"]))
    assert calibration.slope.value == pytest.approx(LinearRegression().fit(BOOK[["rate"]], RATES, weight).coef_[0])
    assert [one.share for one in calibration.bins] == pytest.approx([0.1] * 10, abs=0.005)
    assert sum(one.share * one.actual for one in calibration.bins) == pytest.approx(np.average(RATES, weights=weight))


@pytest.mark.parametrize("unit", UNITS)
def test_the_slope_of_probabilities_is_a_logistic_regression_on_their_log_odds(unit):
    log_odds, weight = stats.logistic.ppf(BOOK[["chance"]]), weights(unit)
    peer = LogisticRegression(C=1e12, tol=1e-10).fit(log_odds, BOOK["claim"], weight / weight.mean())
    slope = scores("claim", "chance", unit=unit).measures.models["chance"].calibration.slope
    assert slope.value == pytest.approx(peer.coef_[0, 0], rel=1e-5)


def test_bins_and_the_roc_curve_are_scikit_learns():
    own = scores("claim", "chance", unit="record").measures.models["chance"]
    actual, expected = calibration_curve(BOOK["claim"], BOOK["chance"], n_bins=10, strategy="quantile")
    assert [one.actual for one in own.calibration.bins] == pytest.approx(actual)
    assert [one.expected for one in own.calibration.bins] == pytest.approx(expected)
    x, y, _ = metrics.roc_curve(BOOK["claim"], BOOK["chance"], drop_intermediate=False)
    points = set(zip(own.curve.x.round(9), own.curve.y.round(9), strict=True))
    assert {(0, 0), (1, 1)} < points <= set(zip(x.round(9), y.round(9), strict=True))
    assert 100 < len(points) <= 201


def test_the_lorenz_curve_is_ordered_by_rate_and_counts_exposure():
    curve = scores("count", "rate").measures.models["rate"].curve
    ordered = BOOK.sort_values("rate")[["exposure", "count"]]
    x, y = (ordered.cumsum() / ordered.sum()).to_numpy().T
    assert curve.y[1:] == pytest.approx(np.interp(curve.x[1:], x, y))


def test_double_lift_sorts_by_the_ratio_of_the_best_two():
    lift = scores("count", ["noisy", "rate"], unit="record").measures.double_lift
    frame = BOOK.assign(actual=RATES)
    means = frame.groupby(pd.qcut(frame[lift.first] / frame[lift.second], 10))[["actual", lift.first, lift.second]]
    assert np.allclose([(one.actual, one.first, one.second) for one in lift.bins], means.mean())


@pytest.mark.parametrize("power", [1, 1.3, 1.9])
def test_the_gain_is_the_share_of_the_baselines_deviance_that_is_explained(power):
    others = BOOK[["count", "exposure"]].sum() - BOOK.groupby("fold")[["count", "exposure"]].transform("sum")
    own, baseline = (
        metrics.mean_tweedie_deviance(RATES, one, sample_weight=BOOK["exposure"], power=power)
        for one in (BOOK["rate"], others["count"] / others["exposure"])
    )
    gain = scores("count", "rate", metric="tweedie-deviance", tweedie_power=power).measures.models["rate"].gain
    assert gain.value == pytest.approx(100 * (1 - own / baseline))


def test_the_gini_of_two_classes_and_its_limits_follow_from_the_auc():
    auc, gini = (scores("claim", "chance", metric=metric).predictions[0] for metric in ("auc", "gini"))
    assert gini.by_unit["weight"].value == pytest.approx(2 * auc.by_unit["weight"].value - 1)
    assert gini.interval.bounds == pytest.approx([2 * limit - 1 for limit in auc.interval.bounds])


def test_the_limits_of_actual_over_expected_are_near_a_bootstrap_of_the_groups():
    totals = BOOK.groupby("policy")[["claim", "chance"]].sum().to_numpy().T
    peer = stats.bootstrap(
        totals, lambda a, b, axis: a.sum(axis) / b.sum(axis), paired=True, n_resamples=2000, random_state=1
    ).confidence_interval
    ratio = scores("claim", "chance", unit="record").measures.models["chance"].calibration.actual_over_expected
    assert ratio.interval.bounds == pytest.approx(tuple(peer), abs=0.01)


@pytest.mark.parametrize("unit", ["group", "weight"])
def test_a_segment_is_scored_as_its_rows_alone_are(unit):
    segments = scores("count", "rate", by="region", metric="mae", unit=unit).measures.models["rate"].segments
    assert [one.label for one in segments] == ["east", "north", "west"]
    for segment in segments:
        rows = BOOK[BOOK["region"] == segment.label]
        actual, weight = RATES[rows.index], weights(unit, rows)
        assert (segment.rows, segment.groups) == (len(rows), rows["policy"].nunique())
        assert segment.score.value == pytest.approx(
            metrics.mean_absolute_error(actual, rows["rate"], sample_weight=weight)
        )
        assert segment.actual_over_expected.value == pytest.approx(weight @ actual / (weight @ rows["rate"]))
        alone = scores("count", "rate", rows, metric="mae", unit=unit).predictions[0]
        assert segment.score.interval.bounds == pytest.approx(alone.interval.bounds)


def test_measures_are_the_means_of_the_repeats():
    frame = BOOK.assign(again=BOOK["policy"].str[1:].astype(int) % 5, p_r1=BOOK["rate"], p_r2=BOOK["noisy"])
    both = scores("count", "p", frame, fold_column=["fold", "again"]).measures.models["p"].calibration
    each = [one.calibration for one in scores("count", ["rate", "noisy"]).measures.models.values()]
    assert both.slope.value == pytest.approx(np.mean([one.slope.value for one in each]))
    assert both.actual_over_expected.value == pytest.approx(np.mean([one.actual_over_expected.value for one in each]))
    assert sum(one.rows for one in both.bins) == pytest.approx(ROWS, abs=10)


@pytest.mark.parametrize("metric", ["auc", "gini"])
def test_halved_probabilities_lose_to_sound_ones_that_rank_alike(metric):
    sound = BOOK["chance"] * BOOK["claim"].sum() / BOOK["chance"].sum() / 1.05
    # Rounding leaves the halved column a hair ahead.
    frame = BOOK.assign(halved=sound.clip(0, 1) / 2 + BOOK["claim"] * 1e-6, sound=sound.clip(0, 1).round(3))
    scored = scores("claim", ["halved", "sound"], frame, metric=metric)
    ranking = scored.measures.ranking
    assert (ranking.order, ranking.can_tell) == (("sound", "halved"), False)
    assert 'predictions of "halved" are too low' in ranking_sentence(scored)


def test_the_ranking_names_a_winner_only_where_the_comparison_does():
    frame = BOOK.assign(flat=0.3, twin=BOOK["chance"] * np.where(BOOK.index % 2, 0.999, 1))
    clear, close = (
        scores("claim", [name, "chance"], frame, metric="brier").measures.ranking for name in ("flat", "twin")
    )
    assert (clear.best, clear.can_tell, clear.beats_baseline) == ("chance", True, True)
    assert not close.can_tell
    assert (clear.lead.over, clear.lead.evidence, close.lead.evidence) == (
        "flat",
        Evidence.CLEAR,
        Evidence.COULD_BE_CHANCE,
    )
    assert "could be chance" in ranking_sentence(scores("claim", ["twin", "chance"], frame, metric="brier"))


def test_a_model_does_not_win_by_skipping_the_hard_rows():
    errors = (BOOK["rate"] - RATES).abs()
    frame = BOOK.assign(picky=(BOOK["rate"] + 0.5 * np.sign(BOOK["rate"] - RATES)).where(errors < 1))
    scored = scores("count", ["picky", "rate"], frame)
    assert scored.predictions[0].by_unit["weight"].value < scored.predictions[1].by_unit["weight"].value
    assert scored.measures.ranking.best == "rate"
