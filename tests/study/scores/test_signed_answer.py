"""What an analyst signs must rest on the right columns, and its sentence, table and charts must agree."""

import numpy as np
import pandas as pd
import pytest

from foldstudio import make_folds, open_project
from foldstudio.charts.chart import Dots
from foldstudio.charts.scores.segments import segments_chart
from foldstudio.report.document import TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.answer import ranking_sentence
from foldstudio.report.sections.scores import answer_blocks
from foldstudio.study.fitting.fit import choose_predictors
from tests.studies import finding_of, study_of


def trial(centres=6, patients=100, visits=3):
    """Each patient's visits are copies, so they say no more than one of them does."""
    random, count = np.random.default_rng(0), centres * patients
    risk = random.uniform(0.1, 0.7, count).round(3)
    frame = pd.DataFrame(
        {
            "patient_id": [f"P{number}" for number in random.permutation(count)],
            "centre": [f"C{number % centres}" for number in range(count)],
            "fold": np.arange(count) % centres + 1,
            "pulse": random.normal(70, 9, count).round(),
            "died": (random.random(count) < risk).astype(int),
            "p": risk,
        }
    )
    return frame.loc[frame.index.repeat(visits)].reset_index(drop=True)


def audited(frame, **settings):
    return study_of(frame, **{"group": "patient_id", "outcome": "died", "fold_column": "fold"} | settings)


def predictors_of(study):
    return [one.name for one in choose_predictors(study)[0]]


def test_another_models_output_is_no_predictor_unless_it_is_named():
    frame = trial().eval("p_full = p \n xgb_score = p * 3 \n p_wave = p * 100")
    assert predictors_of(audited(frame)) == ["centre", "pulse", "p_wave"]
    assert predictors_of(audited(frame, fit="linear", predictor="p_full")) == ["p_full"]


def test_a_prefix_of_predictions_hides_no_other_column_from_the_models_or_the_search():
    frame = trial().eval("p_1 = p \n p_0 = 1 - p \n payout = died * 100").drop(columns="p")
    study = audited(frame, prediction="p")
    assert predictors_of(study) == ["centre", "pulse"]
    assert finding_of(study, "giveaway-column").columns == ("payout",)


def test_an_export_with_reference_predictions_passes_its_own_audit(tmp_path):
    settings = {"group": "patient_id", "outcome": "died"}
    folds = make_folds(trial().drop(columns=["fold", "centre"]), test_share=0.2, fit=["linear"], **settings)
    folds.export(out=tmp_path / "out.csv")
    assert audited(pd.read_csv(tmp_path / "out.csv")).verdict == "passed"


@pytest.mark.parametrize("repeats", [1, 2])
def test_no_column_that_earlier_exports_added_is_a_predictor(tmp_path, repeats):
    frame, settings = trial().drop(columns=["fold", "p"]), {"group": "patient_id", "outcome": "died", "folds": 3}
    for name in ("first.csv", "second.csv"):
        make_folds(frame, repeats=repeats, inner_folds=2, fit=["linear"], **settings).export(out=tmp_path / name)
        frame = pd.read_csv(tmp_path / name)
    assert predictors_of(study_of(frame, **settings)) == ["centre", "pulse"]


def test_with_too_few_groups_the_answer_does_not_claim_that_chance_was_tested():
    study = audited(trial().assign(flat=0.4), group="centre", prediction=("p", "flat"))
    sentence = ranking_sentence(study.scores)
    assert sentence.startswith("No model is shown to beat") and "no interval" in sentence
    assert "chance" not in sentence


def test_a_miscalibrated_model_ranks_below_its_sound_twin_in_the_sentence_and_the_table():
    frame = trial().eval("halved = p / 2 \n best = p / 2 + died * 0.2 + 0.12")
    # One lucky row puts it a hair ahead by AUC.
    frame.loc[frame["died"].idxmax(), "halved"] += 0.01
    study = audited(frame, prediction=("halved", "p", "best"), metric="auc")
    assert study.scores.measures.ranking.order == ("best", "p", "halved")
    table = next(block for block in answer_blocks(Presenter(study, False)) if isinstance(block, TableBlock))
    assert [row[0] for row in table.rows[:3]] == ["best", "p", "halved"]


def test_a_tariff_in_third_place_is_still_compared_with_the_best_model():
    frame = trial().eval("rough = p * 0.8 + 0.08 \n score = p * 0.1 + 0.36")
    scores = audited(frame, prediction=("p", "rough"), tariff="score").scores
    assert scores.measures.ranking.order[2] == scores.measures.double_lift.second == "score"
    assert ranking_sentence(scores).endswith('and clearly below that of "score".')


@pytest.mark.parametrize("unit", ["record", "group", "fold"])
def test_a_centre_gets_the_interval_of_its_patients_and_not_of_their_visits(unit):
    frame = trial()
    measures = audited(frame, group="centre", prediction="p", by="centre", unit=unit).scores.measures
    by_patient = audited(frame, prediction="p", by="centre").scores.measures
    for own, expected in zip(measures.models["p"].segments, by_patient.models["p"].segments, strict=True):
        assert own.groups == 1
        assert own.score.value == pytest.approx(expected.score.value)
        assert own.score.interval.bounds == pytest.approx(expected.score.interval.bounds)
        assert own.actual_over_expected.interval.bounds == pytest.approx(expected.actual_over_expected.interval.bounds)
        assert "its patients to be independent" in own.score.interval.note
    assert "its patients" in measures.by_note
    assert by_patient.by_note is None


def test_without_a_finer_id_a_centres_interval_says_that_it_rests_on_rows():
    frame = trial(visits=1).drop(columns="patient_id")
    assert "its rows" in audited(frame, group="centre", prediction="p", by="centre").scores.measures.by_note


def test_the_forest_plot_shows_every_model():
    study = audited(trial().assign(flat=0.4), prediction=("flat", "p"), by="centre")
    chart, models = segments_chart(Presenter(study, True), study.scores), study.scores.measures.models
    drawn = [[x for x, _ in mark.points] for mark in chart.marks if isinstance(mark, Dots)]
    assert drawn == [[one.score.value for one in models[name].segments] for name in ("p", "flat")]


def test_segments_without_a_model_offer_to_fit_one():
    assert finding_of(audited(trial(), by="centre"), "segments-need-model").remedies[0].setting == "fit"
    assert not finding_of(audited(trial(), by="centre", fit="linear"), "segments-need-model")


def test_a_project_reopens_with_its_scores_when_only_other_columns_change(tmp_path):
    frame, path = trial().drop(columns="fold"), tmp_path / "data.csv"
    frame.to_csv(path, index=False)
    folds = make_folds(path, group="patient_id", outcome="died", fit=["linear"], folds=2)
    folds.export(project=tmp_path / "a.foldstudio")
    frame.assign(p=0.5, added=frame["p"] * 9).to_csv(path, index=False)
    reopened = open_project(tmp_path / "a.foldstudio").summary()
    assert reopened["predictions"] == folds.summary()["predictions"]
    assert reopened["fit"]["left_out"]["added"] == "excluded"
