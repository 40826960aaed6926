import threading

import pytest

from foldstudio.audit.leaks.search import Search, SearchResult
from foldstudio.base.progress import report_progress
from tests.journeys.user import PATIENCE_MS
from tests.leak_searches import install, suspecting

START = 'Group by "Policy", predict "Claim"'


@pytest.fixture
def claims(write_csv, claims_rows):
    """Without the fleet, whose size would be a warning and so withhold the tick."""
    return write_csv("claims.csv", [row for row in claims_rows if row[0] != "FLEET"])


def dismiss(user, reason):
    user.click("Dismiss…")
    assert "Dismiss" not in [one.text() for one in user.buttons()]
    user.fill(user.front.reason, reason)
    user.click("Dismiss")


def test_a_suspicion_is_amber_until_it_is_dismissed_and_can_be_reopened(user, claims, monkeypatch):
    install(monkeypatch, suspecting("Region"))
    user.open(claims)
    user.click(START)
    plan = user.session.study.plan
    assert user.preview.headline.notice.tone == "warning" and '"Region"' in user.preview.headline.notice.text
    user.click("Show the searches")
    assert user.table() == {"One ID": ["TWIN-1"], "The other": ["TWIN-2"], "What agrees": ["name"]}
    dismiss(user, "They are twins")
    assert user.preview.headline.notice.tone == "passed" and user.session.study.plan is plan
    assert "They are twins" in user.tab("Report").page.toPlainText()
    user.tab("Leaks")
    user.click("Reopen")
    assert user.preview.headline.notice.tone == "warning" and user.session.study.plan is plan


def test_dismissing_keeps_a_project_s_own_folds(user, claims, monkeypatch, tmp_path):
    install(monkeypatch, suspecting("Region"))
    user.open(claims)
    user.click(START)
    user.press("Ctrl+S")
    user.answer_file_dialog(tmp_path / "plan.foldstudio")
    user.open(tmp_path / "plan.foldstudio")
    dismiss(user, "They are twins")
    assert user.session.study.origin == "stored" and user.session.unsaved


def test_there_is_no_tick_while_the_search_runs_or_after_it_is_cancelled(user, claims, monkeypatch, qtbot):
    may_end = threading.Event()

    def slow(context):
        while not may_end.wait(0.01):
            report_progress("Searching for leaks")
        return SearchResult()

    install(monkeypatch, Search("slow", "Slow", slow))
    user.open(claims)
    user.click(START, wait=False)
    # The preview's own job has a Cancel too, which lingers for a moment.
    qtbot.waitUntil(lambda: "Searching for leaks" in user.sees(user.window.status), timeout=PATIENCE_MS)
    qtbot.waitUntil(
        lambda: not (user.window.worker.has_jobs or user.window.status.progress.isVisible()), timeout=PATIENCE_MS
    )
    assert user.preview.overview.is_current and user.preview.export_button.isEnabled()
    assert user.preview.headline.notice.tone == "working"
    user.click("Cancel")
    assert user.preview.headline.notice.tone == "info" and "was cancelled" in user.sees(user.tab("Leaks"))
    may_end.set()
    user.click("Search again")
    assert user.preview.headline.notice.tone == "passed" and "Nothing found." in user.sees()
