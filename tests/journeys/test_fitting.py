"""Fitting the reference models in the window, and reading their scores."""

import threading

import pytest
from PySide6.QtCore import Qt

from foldstudio.base.progress import report_progress
from foldstudio.export.report import report_bytes
from foldstudio.report.sections.answer import ranking_sentence
from foldstudio.study.fitting.fit import Fitting, fitted
from foldstudio.study.make import make_study
from foldstudio.ui.models.fitter import FITTING_LADDER
from tests.journeys.user import PATIENCE_MS
from tests.study.ladder.tables import voices


class Child:
    """Stands in for the child process: it counts the fits, and holds them back while `let_go` is clear."""

    def __init__(self):
        self.fits, self.let_go = 0, threading.Event()
        self.ladders, self.let_ladder_go = 0, threading.Event()
        self.let_go.set()
        self.let_ladder_go.set()

    def __call__(self, activity, work):
        if activity == FITTING_LADDER:
            self.ladders += 1
            while not self.let_ladder_go.wait(0.005):
                report_progress("Climbing slowly", 0.5)
            return work()
        self.fits += 1
        self.last = work
        while not self.let_go.wait(0.005):
            report_progress("Fitting slowly", 0.5)
        return work()


@pytest.fixture
def child(monkeypatch):
    monkeypatch.setattr("foldstudio.base.system.child_process.run_in_child", stand_in := Child())
    return stand_in


@pytest.fixture
def fitting(folded, child):
    """A window whose fit has started and goes on."""
    child.let_go.clear()
    folded.tab("Scores")
    folded.click("Fit reference models")
    folded.click("Fit with these", wait=False)
    folded.qtbot.waitUntil(lambda: "Fitting slowly…" in folded.sees(), timeout=PATIENCE_MS)
    return folded


def fit(user):
    user.tab("Scores")
    user.click("Fit reference models")
    user.click("Fit with these")
    return user.session.study


def charts_seen(user):
    return {view.chart.key for view in user.preview.scores.charts.views if view.isVisible()}


def test_one_click_answers_on_the_sample(user):
    user.click("Try the sample")
    assert user.session.study.verdict == "passed"
    study = fit(user)
    ranking = study.scores.measures.ranking
    assert set(ranking.order) == {"linear", "trees"} and ranking_sentence(study.scores) in user.sees()
    assert "Claim" not in study.fits.predictors and "Driver age" in study.fits.predictors
    assert charts_seen(user) == {"scores:ladder"}
    assert "If the model must predict new …" in user.sees() and "Weighting unit" not in user.sees(user.preview.scores)
    user.click("Calibration and lift")
    assert {"scores:lift", "scores:calibration", "scores:curve"} <= charts_seen(user)
    user.click("What it uses")
    assert charts_seen(user) == {"scores:importance"}
    user.click("Details")
    assert "Weighting unit" in user.sees(user.preview.scores)


def test_another_metric_reuses_the_fits_and_other_folds_do_not(folded, child):
    fits = fit(folded).fits
    folded.choose("metric", "Mean absolute")
    assert folded.session.study.fits is fits and folded.session.study.scores.metric == "mae" and child.fits == 1
    folded.type("folds", "3")
    assert folded.session.study.fits not in (None, fits) and child.fits == 2


def test_a_fit_can_be_cancelled_and_started_again(fitting, child):
    fitting.click("Cancel")
    assert "Fitting was cancelled" in fitting.sees() and fitting.session.study.fits is None
    child.let_go.set()
    fitting.click("Fit again")
    assert fitting.session.study.fits and fitting.preview.scores.is_current


def test_a_fit_of_earlier_folds_is_never_shown(fitting, child):
    fitting.type("folds", "3", wait=False)
    fitting.qtbot.waitUntil(lambda: child.fits == 2, timeout=PATIENCE_MS)
    assert fitting.session.study.choices.folds == 3 and fitting.session.study.fits is None
    child.let_go.set()
    fitting.wait()
    assert len(fitting.session.study.scores.predictions[0].by_split) == 3


def test_an_export_during_a_fit_says_what_it_lacks(fitting):
    fitting.click("Export…", wait=False)
    fitting.qtbot.waitUntil(lambda: fitting.front is not fitting.window)
    dialog = fitting.front
    assert "will lack their predictions and scores" in fitting.sees()
    fitting.click("Export", wait=False)
    fitting.qtbot.waitUntil(lambda: bool(dialog.written), timeout=PATIENCE_MS)
    assert "They lack the predictions" in fitting.sees()
    assert "predicted_trees" not in dialog.written[0].read_text(encoding="utf-8")


def test_a_long_fit_asks_first(folded, child, monkeypatch):
    monkeypatch.setattr(Fitting, "seconds", 120)
    assert fit(folded).fits is None and child.fits == 0 and "roughly 2 minutes" in folded.sees()
    folded.click("Fit them")
    assert folded.session.study.fits and child.fits == 1


def test_a_project_keeps_its_folds_for_a_fit_and_is_fitted_when_reopened(folded, child, tmp_path):
    project = tmp_path / "plan.foldstudio"
    folded.press("Ctrl+S")
    folded.answer_file_dialog(project)
    folded.open(project)
    assert fit(folded).origin == "stored" and folded.session.study.fits
    folded.press("Ctrl+S")
    folded.press("Ctrl+W")
    folded.open(project)
    assert folded.session.study.fits and child.fits == 2 and not folded.session.unsaved


def test_predictors_are_listed_with_reasons_and_can_be_unticked(user, child):
    user.click("Try the sample")
    user.tab("Scores")
    user.click("Predictors…")
    items = user.front.items
    assert "Policy" not in items and items["Source"].text(2) == "One value only"
    items["Power"].setCheckState(0, Qt.CheckState.Unchecked)
    user.click("Fit with these")
    assert {"Region", "Power", "Claim"} & set(user.session.study.fits.predictors) == {"Region"}


def test_the_test_score_opens_only_after_a_question(folded, child):
    folded.session.change({"test_share": 0.2})
    folded.wait()
    fit(folded)
    folded.click("Open the test score…")
    folded.click("Cancel")
    assert not folded.session.settings.score_test and "Final score" not in folded.sees()
    folded.click("Open the test score…")
    folded.click("Open the test score")
    assert "Final score, on the test part" in folded.sees()
    assert all(model.test.scored_rows for model in folded.session.study.scores.predictions)


def test_opening_the_test_score_fits_only_its_split_and_scores_as_a_whole_fit_does(folded, child):
    folded.session.change({"test_share": 0.2})
    folded.wait()
    fit(folded)
    folded.session.change({"score_test": True})
    folded.wait()
    study = folded.session.study
    whole = fitted(make_study(study.table, study.settings), print)
    assert child.last.fit_count == 1 and study.fits.summary() == whole.fits.summary()
    for ours, theirs in zip(study.scores.predictions, whole.scores.predictions, strict=True):
        assert (ours.test.by_unit, ours.by_unit) == (theirs.test.by_unit, theirs.by_unit)
    folded.session.undo()
    folded.wait()
    assert child.fits == 2 and folded.session.study.scores.predictions[0].test is None


def test_a_dismissal_keeps_the_fits(folded, child):
    fits = fit(folded).fits
    folded.session.change({"dismiss": "giveaway-column:Region=Known at sale"})
    folded.wait()
    assert folded.session.study.fits is fits and child.fits == 1 and folded.preview.scores.is_current


@pytest.fixture
def climbing(user, child, tmp_path):
    """A window that shows the answer for voices split by row, while the ladder is still being fitted."""
    voices(30, 12).to_csv(tmp_path / "voices.csv", index=False)
    user.open(tmp_path / "voices.csv")
    user.session.change({"no_group": True, "outcome": "score"})
    user.wait()
    user.tab("Scores")
    child.let_ladder_go.clear()
    user.session.change({"fit": ("trees",), "predictors_confirmed": True})
    user.qtbot.waitUntil(
        lambda: "Climbing slowly…" in user.sees() and user.preview.scores.is_current, timeout=PATIENCE_MS
    )
    return user


def test_the_ladder_follows_the_answer_and_a_click_adopts_a_rung(climbing, child):
    assert ranking_sentence(climbing.session.study.scores) in climbing.sees()
    assert "If the model must" not in climbing.sees()
    climbing.session.change({"metric": "mae"})
    child.let_ladder_go.set()
    climbing.wait()
    assert "for new speakers" in climbing.sees(climbing.preview.scores) and child.ladders == 1
    assert "in mean absolute error" in climbing.preview.scores.charts.views[0].chart.caption
    climbing.click(next(one for one in climbing.buttons() if climbing.preview.scores.fit_bar.isAncestorOf(one)))
    assert climbing.session.study.scores.ladder.plan.new == "speaker"
    assert "falls from" not in climbing.sees()


def test_the_ladder_can_be_cancelled_and_started_again(climbing, child):
    climbing.click("Cancel")
    assert "Fitting the ladder was cancelled" in climbing.sees() and climbing.session.study.awaits_ladder
    child.let_ladder_go.set()
    climbing.click("Fit the ladder")
    assert "If the model must predict new …" in climbing.sees() and child.fits == 1


def test_a_ladder_of_earlier_folds_is_never_shown(climbing, child):
    climbing.session.change({"group": ("speaker",)})
    climbing.qtbot.waitUntil(lambda: child.ladders == 2, timeout=PATIENCE_MS)
    assert climbing.session.study.scores.ladder is None
    child.let_ladder_go.set()
    climbing.wait()
    assert climbing.session.study.scores.ladder.plan.new == "speaker"


def test_an_export_before_the_ladder_says_that_it_lacks_it(climbing):
    assert b"made before the ladder was fitted" in report_bytes(climbing.session.study, ".html", False)
    climbing.click("Export…", wait=False)
    climbing.qtbot.waitUntil(lambda: climbing.front is not climbing.window)
    assert "The ladder is not fitted yet" in climbing.sees()
