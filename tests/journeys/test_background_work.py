import threading

import pytest

from foldstudio.base.progress import report_progress
from foldstudio.study.scores.score import score_study
from tests.journeys.user import PATIENCE_MS


@pytest.fixture
def scoring(folded, monkeypatch):
    """Opens the Scores tab, whose work goes on until the returned event is set. Other threads score as usual."""
    let_go, threads = threading.Event(), []

    def slow(*arguments):
        threads.append(threading.get_ident())
        while threads[0] == threading.get_ident() and not let_go.wait(0.005):
            report_progress("Scoring slowly", 0.5)
        return score_study(*arguments)

    monkeypatch.setattr("foldstudio.study.study.score_study", slow)
    folded.press("Ctrl+4", wait=False)
    folded.qtbot.waitUntil(lambda: "Scoring slowly…" in folded.sees(), timeout=PATIENCE_MS)
    return let_go


def test_scoring_has_its_own_cancel_and_can_be_tried_again(folded, scoring):
    folded.click("Cancel")
    assert "cancelled" in folded.sees() and folded.session.study is not None
    scoring.set()
    folded.click("Try again")
    assert folded.preview.scores.is_current


def test_an_export_with_a_report_does_not_wait_for_the_scores_tab(folded, scoring):
    folded.click("Export…", wait=False)
    folded.qtbot.waitUntil(lambda: folded.front is not folded.window)
    dialog = folded.front
    folded.click("Export", wait=False)
    folded.qtbot.waitUntil(lambda: bool(dialog.written), timeout=PATIENCE_MS)
    assert ".html" in {path.suffix for path in dialog.written} and not folded.preview.scores.is_current


def test_new_folds_replace_the_scoring_of_the_old(folded, scoring):
    folded.type("folds", "3", wait=False)
    folded.qtbot.waitUntil(lambda: not folded.session.unsettled, timeout=PATIENCE_MS)
    assert folded.session.study.choices.folds == 3 and not folded.preview.scores.is_current
    scoring.set()
    folded.wait()
    assert folded.preview.scores.is_current


def test_many_jobs_at_once_do_not_widen_the_window(folded):
    width, let_go = folded.window.width(), threading.Event()
    for name in ("Fitting the first model", "Fitting the second model", "Searching", "Searching again"):
        folded.window.worker.background(name).start("job", lambda: let_go.wait(60), lambda _: None)
    folded.qtbot.waitUntil(lambda: "Searching again…" in folded.sees())
    folded.qtbot.wait(50)
    let_go.set()
    assert folded.window.width() == width
