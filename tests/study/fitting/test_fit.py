import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from foldstudio import InputError, make_folds, open_project
from foldstudio.models import job
from foldstudio.project.project import DataChanged
from foldstudio.report.summary.summary import study_summary
from foldstudio.study.fitting import fit
from tests.study.fitting.clinic import PREDICTORS, clinic, planned, with_models

FAMILIES = ("binomial", "multinomial", "poisson", "tweedie", "normal")
PLANS = {
    "repeats": {"repeats": 2, "folds": 2},
    "holdout": {"method": "holdout"},
    "test part": {"test_share": 0.2, "folds": 2},
    "known groups": {"target": "known", "folds": 2},
    "time": {"target": "later", "time": "year", "folds": 2},
    "new groups later": {"target": "new-later", "time": "year", "folds": 2},
}


def gains(study):
    """Each model's score as a share of the overall mean's."""
    unit, scores = study.choices.unit, study.scores
    return [one.by_unit[unit].value / scores.baselines[0].by_unit[unit].value for one in scores.predictions]


def predictions(study):
    return np.array([[one.columns for one in model.predictions.by_labelling] for model in study.fits.models])


@pytest.mark.parametrize("family", FAMILIES)
def test_the_family_follows_the_outcome_and_both_models_find_the_signal(family):
    study = with_models(clinic(200), outcome=family, folds=3, weight="years" if family == "poisson" else None)
    assert study.fits.family.name == family
    assert max(gains(study)) < 0.97
    assert [model.importance[0][0] for model in study.fits.models] == ["dose", "dose"]


@pytest.mark.parametrize("family", FAMILIES)
def test_changing_validation_outcomes_never_changes_their_predictions(family):
    frame = clinic(60).assign(fold=np.repeat(np.arange(60) % 2, 4))
    held = (frame["fold"] == 0).to_numpy()
    # The new numbers would call for another family, if validation rows had a say in that.
    others = frame[family].to_numpy()[::-1] if family.endswith("nomial") else -1000.5 * frame.index
    changed = frame.assign(**{family: np.where(held, others, frame[family])})
    before, after = (predictions(with_models(one, outcome=family, fold_column="fold")) for one in (frame, changed))
    assert np.array_equal(before[..., held], after[..., held])
    assert not np.allclose(before[..., ~held], after[..., ~held])


def test_a_validation_row_does_not_shape_the_predictions_of_the_others():
    frame = clinic(60).assign(fold=np.repeat(np.arange(60) % 2, 4))
    changed = frame.copy()
    changed.loc[0, ["dose", "ward"]] = 1e6, "z"
    before, after = (predictions(with_models(one, outcome="normal", fold_column="fold")) for one in (frame, changed))
    others = frame.index[frame["fold"] == 0][1:]
    assert np.allclose(before[..., others], after[..., others])


@pytest.mark.parametrize("seed", range(3))
def test_noise_that_is_constant_within_groups_shows_skill_on_row_wise_folds_only(seed):
    noise = np.repeat(np.random.default_rng(seed).normal(size=(150, 5)), 6, axis=0)
    frame = pd.DataFrame(noise, columns=[*"abcd", "y"]).assign(patient=np.repeat(np.arange(150) * 7, 6))
    study = with_models(frame, outcome="y", predictor=tuple("abcd"), folds=3)
    assert all(0.97 < gain < 1.06 for gain in gains(study))
    leakage = study_summary(study)["leakage"]
    assert leakage["models"]["trees"]["row_wise"] < 0.5 * leakage["models"]["trees"]["grouped"]


@pytest.mark.parametrize("plan", PLANS)
def test_every_plan_gets_a_prediction_for_each_validated_row_and_for_no_other(plan):
    frame = clinic()
    frame.loc[::9, "normal"] = np.nan
    study = with_models(frame, outcome="normal", **PLANS[plan])
    validated = [np.isin(one.codes, one.validated) for one in study.plan.labellings]
    assert (~np.isnan(predictions(study)[:, :, 0]) == validated).all()
    assert max(gains(study)) < 0.98
    assert list(study.scores.leakage.models) == ["linear", "trees"]


def test_the_test_part_is_not_learned_from():
    frame = clinic(60).assign(fold=np.repeat(["1", "2", "test"] * 20, 4))
    changed = frame.assign(normal=frame["normal"].where(frame["fold"] != "test", 99))
    before, after = (with_models(one, outcome="normal", fold_column="fold") for one in (frame, changed))
    assert np.array_equal(predictions(before), predictions(after), equal_nan=True)
    assert before.scores.leakage == after.scores.leakage


def test_each_repeat_of_the_long_form_learns_from_its_own_rows():
    frame = clinic(60)
    folds = np.repeat(np.arange(60) % 2, 4), np.repeat(np.arange(60) // 30, 4)
    long = pd.concat([frame.assign(repeat=number, fold=one) for number, one in enumerate(folds, 1)], ignore_index=True)
    together = with_models(long, outcome="normal", fold_column=("repeat", "fold"))
    alone = with_models(frame.assign(fold=folds[1]), outcome="normal", fold_column="fold")
    assert np.allclose(predictions(together)[:, 1, 0, len(frame) :], predictions(alone)[:, 0, 0])


@pytest.mark.parametrize("common", [("yes",), ("yes", "no"), ("a", "b", "c")])
def test_no_class_is_ever_called_impossible_even_if_training_lacks_it(common):
    frame = clinic(30).assign(y=np.resize(common, 120))
    frame.loc[0, "y"] = "rare"

    probabilities = predictions(with_models(frame, outcome="y", folds=3))
    assert ((probabilities > 0) & (probabilities < 1)).all()


@pytest.mark.parametrize("family", FAMILIES)
def test_two_groups_are_enough(family):
    frame = clinic(2, 6)
    assert np.isfinite(predictions(with_models(frame, outcome=family, folds=2))).all()


def test_large_data_is_trained_on_whole_sampled_groups_and_predicted_in_full(monkeypatch):
    monkeypatch.setattr(fit, "MOST_TRAINING_ROWS", 150)
    sizes = []
    monkeypatch.setattr("foldstudio.models.linear.fit_linear", lambda rows: sizes.append(rows) or rows.predict_mean)
    study = with_models(clinic(200), outcome="normal", fit="linear", folds=2)
    assert np.bincount(sizes[0].group_places).tolist() == [4] * 37
    assert np.isfinite(predictions(study)).all()
    assert "fit-sampled" in [finding.code for finding in study.findings]


def test_a_slow_fit_is_announced_and_a_very_slow_one_must_be_allowed(monkeypatch):
    study = planned(clinic(), outcome="normal", method="leave-one-out")
    monkeypatch.setattr(job, "_SECONDS_PER_FIT", 1)
    assert "130 times will take roughly 4 minutes" in fit.prepare_fit(study).warning
    monkeypatch.setattr(job, "_SECONDS_PER_FIT", 100)
    with pytest.raises(InputError, match="130 times will take roughly 7 hours"):
        fit.prepare_fit(study)


def test_the_job_gives_the_same_after_pickling():
    fitting = fit.prepare_fit(planned(clinic(40), outcome="binomial", folds=2))
    here, there = fitting.job(), pickle.loads(pickle.dumps(fitting.job))()
    assert np.array_equal(here.predictions["trees"], there.predictions["trees"])


def test_a_prediction_of_the_users_keeps_its_name():
    study = with_models(clinic(40).assign(linear=0.5), outcome="normal", prediction="linear", folds=2)
    assert [one.name for one in study.scores.predictions] == ["linear", "linear (reference)", "trees"]


def test_a_project_reopens_with_the_same_scores_and_notices_a_changed_predictor(tmp_path):
    frame, path = clinic(40)[["patient", "normal", *PREDICTORS]], tmp_path / "data.csv"
    frame.to_csv(path, index=False)
    folds = make_folds(path, group="patient", outcome="normal", fit=["linear", "trees"], folds=2)
    folds.export(project=tmp_path / "a.foldstudio")
    reopened = open_project(tmp_path / "a.foldstudio").summary()
    assert list(reopened["predictions"]) == ["linear", "trees"]
    assert reopened["predictions"] == folds.summary()["predictions"]
    frame.assign(dose=1).to_csv(path, index=False)
    with pytest.raises(DataChanged, match="dose"):
        open_project(tmp_path / "a.foldstudio")


def test_scikit_learn_is_not_loaded_until_a_job_runs():
    code = (
        "import sys; from tests.study.fitting.clinic import *; from foldstudio.study.fitting.fit import prepare_fit;"
        "study = planned(clinic(20), outcome='normal'); study.scores; prepare_fit(study);"
        "sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_test_part_is_predicted_from_all_other_rows_when_asked():
    frame = clinic(60).assign(fold=np.repeat(["1", "2", "test"] * 20, 4))
    is_test = (frame["fold"] == "test").to_numpy()
    opened = with_models(frame, outcome="normal", fold_column="fold", score_test=True)
    as_fold = with_models(frame.assign(fold=1 + is_test), outcome="normal", fold_column="fold")
    assert np.array_equal(predictions(opened)[..., is_test], predictions(as_fold)[..., is_test])
    assert [one.test.scored_rows for one in opened.scores.predictions] == [80, 80]


def test_amounts_with_a_heavy_tail_are_predicted_at_the_right_level():
    frame = clinic(300)
    frame["tweedie"] *= np.random.default_rng(0).lognormal(sigma=1.5, size=len(frame))
    levels = predictions(with_models(frame, outcome="tweedie", folds=3))[:, 0, 0].mean(axis=1)
    assert levels == pytest.approx(frame["tweedie"].mean(), rel=0.06)


def test_skewed_positive_amounts_beat_the_mean_by_gamma_deviance():
    frame = clinic(300)
    assert max(gains(with_models(frame.assign(y=np.exp(frame["normal"])), outcome="y", metric="gamma-deviance"))) < 1
