"""Under the default settings a model meets a fair baseline, a fair metric and the right reading of its column."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_tweedie_deviance, roc_auc_score

from foldstudio import make_folds
from foldstudio.base.errors import InputError
from foldstudio.base.growth import seems_to_be
from foldstudio.cli.text import study_text
from foldstudio.project.project import open_project
from foldstudio.report.summary.summary import study_summary
from foldstudio.settings.settings import Settings
from foldstudio.study.revise import revise_study
from tests.studies import finding_of, study_of


def book(rows=6000, seed=0, shortest=0.05, longest=1):
    random = np.random.default_rng(seed)
    rate, years = 0.3 * np.exp(0.6 * random.normal(size=rows)), random.uniform(shortest, longest, rows)
    claims = random.poisson(rate * years)
    loss = random.gamma(np.maximum(claims, 1), 1000) * (claims > 0)
    columns = {"rate": rate, "years": years, "expected": rate * years, "claims": claims, "loss": loss.round()}
    return pd.DataFrame({"policy": np.arange(rows) // 2, **columns, "premium": 1600 * rate * years})


BOOK = book()


def study(frame=BOOK, **settings):
    return study_of(frame, group="policy", method=settings.pop("method", "random"), **settings)


def said(made):
    return " ".join(study_text(made, verbose=True).split())


def score_of(made):
    return made.scores.predictions[0].by_unit[made.choices.unit].value


def panel(drift):
    random = np.random.default_rng(1)
    level = random.normal(size=(80, 1)) + drift * random.normal(size=(80, 8)).cumsum(axis=1)
    y = level + (1 - drift) * random.normal(size=(80, 8))
    weak = np.repeat(level.mean(axis=1) / 6, 8)
    return {
        "policy": np.repeat(np.arange(80), 8),
        "year": np.tile(np.arange(2010, 2018), 80),
        "y": y.ravel(),
        "p": weak,
    }


@pytest.mark.parametrize(("drift", "name"), [(0, "credibility-mean"), (1, "group-latest")])
def test_a_back_test_is_held_against_each_groups_history(drift, name):
    frame = pd.DataFrame(panel(drift))
    made = study(frame, outcome="y", prediction="p", target="later", time="year", method="time", folds=7)
    scores = {one.name: one.by_unit["record"].value for one in made.scores.baselines}
    assert scores["group-latest"] == pytest.approx(np.sqrt((frame.groupby("policy")["y"].diff() ** 2).mean()))
    assert made.scores.baseline.name == study_summary(made)["baseline"] == name
    assert scores[name] < score_of(made) < scores["overall-mean"]
    assert not made.scores.measures.ranking.beats_baseline
    assert made.scores.baseline.title in study_summary(made)["ranking"]["sentence"]


def drifting(kind="number"):
    random = np.random.default_rng(5)
    year = np.tile(np.arange(8), 100)
    frame = pd.DataFrame({"policy": np.arange(800) // 8, "year": 2010 + year, "x": random.normal(size=800)})
    return frame.assign(y=random.normal(year) if kind == "number" else random.binomial(1, 0.08 + year / 8.5))


@pytest.mark.parametrize(
    ("kind", "metric", "average"), [("number", "rmse", "mean"), ("number", "mae", "median"), ("class", None, "mean")]
)
def test_last_years_average_gains_nothing_under_a_drift(kind, metric, average):
    frame = drifting(kind)
    frame["p"] = frame["year"].map(frame.groupby("year")["y"].agg(average).shift())
    made = study(frame, outcome="y", prediction="p", metric=metric, target="later", time="year", method="time", folds=7)
    assert made.scores.baseline.name == f"recent-{average}"
    assert made.scores.measures.models["p"].gain.value == pytest.approx(0, abs=0.3)
    assert not made.scores.measures.ranking.beats_baseline


def test_the_ladder_says_that_its_baseline_is_not_the_answers():
    folds = make_folds(pd.DataFrame(panel(1)), group="policy", outcome="y", target="later", time="year", fit="linear")
    assert "Gain of the linear model over the overall mean" in said(folds._study)
    assert "The answer's baseline, each policy's latest outcome" in said(folds._study)


def test_a_reference_model_is_never_taken_for_a_column_given_wrongly():
    frame = drifting()
    frame["y"] = 1 * (np.where(frame["year"] < 2016, 1, -1) * frame["x"] + frame["y"] - frame["year"] + 2010 > 0)
    settings = {"target": "later", "time": "year", "method": "holdout", "test_from": "2016", "predictor": "x"}
    folds = make_folds(frame, group="policy", outcome="y", fit="linear", metric="auc", **settings)
    assert score_of(folds._study) < 0.3
    assert not {"reversed-prediction", "prediction-scale"} & {one.code for one in folds.findings}
    assert "The area under the ROC curve of the linear model is" in said(folds._study)


def test_noise_round_the_median_gains_nothing_by_mae():
    random = np.random.default_rng(2)
    frame = BOOK.assign(y=random.lognormal(size=len(BOOK)), p=1 + random.normal(size=len(BOOK)) / 10)
    scores = study(frame, outcome="y", prediction="p", metric="mae").scores
    assert scores.baseline.name == "overall-median"
    assert -2 < scores.measures.models["p"].gain.value < 0.1


def test_a_short_history_is_not_said_to_gain_nothing():
    random = np.random.default_rng(3)
    frame = {"policy": np.arange(9000) // 3, "y": random.poisson(np.repeat(random.gamma(1, 0.4, 3000), 3))}
    made = study(frame, outcome="y", target="known")
    assert made.scores.leakage.row_wise > made.scores.leakage.grouped
    assert made.scores.baseline.name == "credibility-mean"
    assert "from simply predicting each policy's credibility-weighted mean" in said(made)


def test_a_tariff_is_rebased_on_each_splits_training_rows_and_keeps_its_loss_ratio():
    made = study(outcome="loss", tariff="premium")
    rebased = np.zeros(len(BOOK))
    for train, validate in made.plan.splits():
        rebased[validate] = BOOK["premium"][validate] * BOOK["loss"][train].sum() / BOOK["premium"][train].sum()
    assert score_of(made) == pytest.approx(mean_tweedie_deviance(BOOK["loss"], rebased, power=1.5))
    calibration = made.scores.measures.models["premium"].calibration
    assert calibration.actual_over_expected.value == pytest.approx(BOOK["loss"].sum() / BOOK["premium"].sum())
    assert sum(one.share * one.expected for one in calibration.bins) == pytest.approx(rebased.mean())
    assert made.scores.measures.ranking.beats_baseline
    assert not made.scores.measures.ranking.miscalibrated
    assert all(words in said(made) for words in ("is rebased", "Gini"))


def test_rebasing_keeps_a_tariffs_order():
    frame = BOOK.assign(premium=np.where(BOOK["rate"] > 0.3, 500, 300))
    rebased, plain = (
        study(frame, outcome="loss", metric="gini", **{role: "premium"}) for role in ("tariff", "prediction")
    )
    assert score_of(rebased) == score_of(plain)


@pytest.mark.parametrize(
    ("outcome", "kind"), [(BOOK["claims"] > 0, None), (1 * (BOOK["claims"] > 0), "number"), (BOOK["rate"] - 0.4, None)]
)
def test_a_tariff_of_probabilities_or_of_changes_is_not_rebased(outcome, kind):
    made = study(BOOK.assign(y=outcome, p=BOOK["rate"].clip(upper=0.9)), outcome="y", outcome_kind=kind, tariff="p")
    assert not made.scores.predictions[0].is_rebased


@pytest.mark.parametrize(
    ("changes", "settings", "metric"),
    [
        ({}, {"outcome": "claims"}, "poisson-deviance"),
        ({}, {"outcome": "claims", "weight": "years"}, "poisson-deviance"),
        ({"y": (BOOK["claims"] / BOOK["years"]).round(4)}, {"outcome": "y", "weight": "years"}, "poisson-deviance"),
        ({}, {"outcome": "loss"}, "tweedie-deviance"),
        ({}, {"outcome": "premium"}, "rmse"),
        ({"y": np.where(BOOK.index == 3, -5, BOOK["loss"])}, {"outcome": "y"}, "rmse"),
        ({"p": BOOK["rate"].round(0)}, {"outcome": "claims", "prediction": "p"}, "rmse"),
        ({"p": BOOK["rate"] - 0.1}, {"outcome": "claims", "tariff": "p"}, "rmse"),
    ],
)
def test_the_default_metric_follows_the_outcome(changes, settings, metric):
    assert study(BOOK.assign(**changes), **settings).choices.metric == metric


@pytest.mark.parametrize(("first_year", "metric"), [(2010, "poisson-deviance"), (2014, "rmse")])
def test_the_default_metric_can_score_a_back_test_that_starts_without_claims(first_year, metric):
    frame = drifting("class").eval(f"y = y * (year >= {first_year}) * (1 + policy % 3)")
    settings = {"outcome": "y", "target": "later", "time": "year", "method": "time"}
    made, chosen = study(frame, **settings), study(frame, **settings, metric="mae")
    assert made.choices.metric == revise_study(chosen.table, made.settings, [chosen]).choices.metric == metric
    assert made.scores.baselines[0].by_unit["record"].value > 0


def test_the_default_metric_follows_a_tariff_that_is_added_later():
    first = study(BOOK.assign(p=BOOK["rate"] - 0.1), outcome="claims")
    revised = revise_study(first.table, Settings(**first.settings.given(), tariff=("p",)), [first])
    assert (revised.plan, revised.choices.metric) == (first.plan, "rmse")


@pytest.mark.parametrize(("shortest", "longest"), [(0.05, 1), (0.1, 1.9), (2, 30)])
@pytest.mark.parametrize("role", ["prediction", "tariff"])
@pytest.mark.parametrize(("column", "reading"), [("expected", "total"), ("rate", "rate")])
def test_totals_and_rates_are_read_as_what_they_are(column, reading, role, shortest, longest):
    frame, settings = book(2000, 4, shortest, longest), {"outcome": "claims", "weight": "years", role: column}
    made = study(frame, **settings)
    assert score_of(made) == score_of(study(frame, **settings, prediction_is=reading))
    assert ("is read as" in said(made)) == ((role == "tariff") == (reading == "rate"))


def test_rates_that_are_merely_too_low_are_not_flattered_by_another_reading():
    made = study(BOOK.assign(p=BOOK["rate"] / 4), outcome="claims", weight="years", prediction="p")
    assert not made.scores.readings
    assert finding_of(made, "prediction-scale")


def test_an_average_is_not_divided_again_unless_the_user_says_so():
    random = np.random.default_rng(5)
    counts = 1 + random.poisson(0.3, 3000)
    frame = pd.DataFrame({"policy": range(3000), "claims": counts, "average": random.gamma(counts, 1000 / counts)})
    settings = {"outcome": "average", "weight": "claims"}
    made = study(frame, **settings)
    assert made.data.outcome.values == pytest.approx(frame["average"])
    assert finding_of(made, "outcome-is-rate")
    assert study(frame, **settings, outcome_is="total").data.outcome.values == pytest.approx(frame["average"] / counts)


def test_whole_numbers_that_do_not_grow_with_the_exposure_are_counts_if_small_and_else_a_question():
    frame = BOOK.assign(small=np.random.default_rng(6).poisson(3, len(BOOK)), large=(1000 * BOOK["rate"]).round())
    assert study(frame, outcome="small", weight="years").data.outcome_is == "total"
    with pytest.raises(InputError, match="Say whether it is a total") as error:
        study(frame, outcome="large", weight="years")
    assert [one.value for one in error.value.remedies] == ["rate", "total"]


def test_a_project_keeps_the_metric_and_the_reading_that_it_was_saved_with(tmp_path, monkeypatch):
    BOOK.assign(frequency=BOOK["claims"] / BOOK["years"]).to_csv(tmp_path / "book.csv", index=False)

    def saved(name):
        folds = make_folds(tmp_path / "book.csv", group="policy", outcome="frequency", weight="years", method="random")
        folds.export(project=tmp_path / name)
        return tmp_path / name

    with monkeypatch.context() as earlier:
        earlier.setattr("foldstudio.table.outcome.read.seems_to_be", lambda *_: None)
        earlier.setattr("foldstudio.study.make.default_metric", lambda *_: "rmse")
        old = saved("old.foldstudio")
    opened = [open_project(path) for path in (old, saved("new.foldstudio"))]
    assert [(one.choices.metric, one.data.outcome_is) for one in opened] == [
        ("rmse", "total"),
        ("poisson-deviance", "rate"),
    ]
    warning, note = (finding_of(one, "outcome-is-rate") for one in opened)
    assert (warning.severity, note.severity) == ("warning", "info")
    assert [one.changes for one in warning.remedies] == [{"outcome_is": "rate"}, {"outcome_is": "total"}]


def test_a_total_is_never_taken_for_a_rate_and_a_rate_is_usually_known():
    totals, rates = [], []
    for seed in range(60):
        frame = book(2000, seed, *[(0.05, 1), (0.5, 8), (2, 30)][seed % 3])
        years, groups = frame["years"].to_numpy(), frame["policy"].to_numpy()
        for values in (frame["claims"].to_numpy(float), frame["loss"].to_numpy()):
            totals.append(seems_to_be(values, years, groups))
            rates.append(seems_to_be(values / years, years, groups))
    assert "rate" not in totals
    assert rates.count("rate") > 0.9 * len(rates)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_score_of_any_scale_is_ranked_whichever_way_it_points(sign):
    frame = BOOK.assign(bad=BOOK["claims"] > 0, bureau=(650 + sign * 80 * np.log(BOOK["rate"])).round())
    made = study(frame, outcome="bad", tariff="bureau", prediction_is="score", by="claims")
    model = json.loads(json.dumps(study_summary(made), allow_nan=False))["predictions"]["bureau"]
    assert model["record"] == pytest.approx(roc_auc_score(frame["bad"], sign * frame["bureau"]))
    assert (list(model["metrics"]), model["calibration"], made.scores.findings) == (["auc", "gini"], None, ())
    assert f"a {'higher' if sign > 0 else 'lower'} value means" in said(made)
    of_amounts = study(frame, outcome="loss", tariff="bureau", prediction_is="score")
    assert (of_amounts.choices.metric, score_of(of_amounts) > 0.2) == ("gini", True)


def test_a_score_is_offered_for_what_is_no_probability_and_refused_where_order_is_not_enough():
    frame = BOOK.assign(bad=BOOK["claims"] > 0)
    with pytest.raises(InputError) as error:
        study(frame, outcome="bad", tariff="premium")
    assert [(one.setting, one.value) for one in error.value.remedies] == [("prediction_is", "score")]
    with pytest.raises(InputError, match="only ranks"):
        study(frame, outcome="bad", tariff="premium", prediction_is="score", metric="brier")
    with pytest.raises(InputError, match="more than two"):
        study(frame, outcome="claims", outcome_kind="class", tariff="premium", prediction_is="score")
