import shutil
import subprocess
import sys
import threading
import time

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QScrollArea, QTableView

from foldstudio.base.progress import report_progress
from foldstudio.study.make import make_study
from foldstudio.ui.dialogs.messages import HelpDialog
from foldstudio.ui.faults import FaultReporter
from foldstudio.ui.menus import KeyBeforeEditors


@pytest.fixture
def hold_up(monkeypatch):
    """Makes a function of the core wait until it is cancelled or let go."""

    def patch(target, real):
        reached, let_go = threading.Event(), threading.Event()

        def slow(*arguments):
            reached.set()
            while not let_go.is_set():
                report_progress("Taking a long time", 0.5)
                time.sleep(0.005)
            return real(*arguments)

        monkeypatch.setattr(target, slow)
        return reached, let_go

    return patch


def test_old_folds_are_neither_shown_as_current_nor_exported(folded, hold_up):
    _, let_go = hold_up("foldstudio.study.revise.make_study", make_study)
    folded.type("folds", "3", wait=False)
    assert "No policy is in two folds" not in folded.sees() and not folded.preview.tab.is_current
    folded.qtbot.waitUntil(lambda: "Updating…" in folded.sees())
    assert not folded.preview.export_button.isEnabled()
    folded.press("Ctrl+E", wait=False)
    assert folded.front is folded.window
    folded.type("folds", "4", wait=False)
    let_go.set()
    folded.wait()
    assert folded.session.study.choices.folds == 4 and "Updating…" not in folded.sees()


@pytest.mark.parametrize("by_key", [True, False])
def test_a_value_still_being_typed_counts_for_the_export(folded, by_key):
    folded.fill(folded.control("folds").line, "3")
    folded.press("Ctrl+E") if by_key else folded.click("Export…")
    folded.click("Report")
    folded.click("Export")
    assert {line[-1] for line in folded.front.written[0].read_text().splitlines()[1:]} == {"1", "2", "3"}


def test_long_work_shows_progress_and_can_be_cancelled(folded, hold_up):
    _, let_go = hold_up("foldstudio.study.revise.make_study", make_study)
    folded.type("folds", "3", wait=False)
    folded.qtbot.waitUntil(lambda: "Taking a long time…" in folded.sees())
    folded.click("Cancel")
    assert "Stopped" in folded.sees() and folded.session.study is None
    let_go.set()
    folded.click("Resume")
    assert folded.session.study.choices.folds == 3


def test_a_tab_that_was_cancelled_can_be_tried_again(folded, hold_up):
    _, let_go = hold_up("foldstudio.ui.tabs.report_tab.report_preview", lambda *_: "The report")
    folded.press("Ctrl+5", wait=False)
    folded.qtbot.waitUntil(lambda: "Taking a long time…" in folded.sees())
    folded.click("Cancel")
    assert "cancelled" in folded.sees() and folded.session.study is not None
    let_go.set()
    folded.click("Try again")
    assert folded.preview.report.page.toPlainText() == "The report"


@pytest.mark.parametrize("closing", [False, True])
def test_an_export_that_is_stopped_leaves_nothing(folded, hold_up, tmp_path, closing):
    reached, _ = hold_up("foldstudio.export.report.report_bytes", None)
    before = set(tmp_path.iterdir())
    folded.click("Export…")
    folded.click("Export", wait=False)
    folded.qtbot.waitUntil(reached.is_set)
    if closing:
        folded.window.close()
        folded.click("Don't save")
        assert not folded.window.isVisible()
    else:
        folded.click("Cancel")
        assert "no file was written" in folded.sees()
    assert set(tmp_path.iterdir()) - {tmp_path / "preferences"} <= before


def test_an_unexpected_error_is_logged_and_the_window_lives_on(folded, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", FaultReporter(folded.window, tmp_path / "errors.log").report)
        patch.setattr("foldstudio.study.revise.make_study", lambda *_: 1 / 0)
        folded.type("folds", "3")
    assert "ZeroDivisionError" in folded.front.detailedText()
    assert "ZeroDivisionError" in (tmp_path / "errors.log").read_text()
    folded.click("Close")
    folded.click("Try again")
    assert folded.session.study.choices.folds == 3


def test_a_dropped_file_opens_and_is_remembered(launch, claims):
    user, data = launch(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(claims)])
    for event in (QDragEnterEvent, QDropEvent):
        keys = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(user.window, event(QPointF(9, 9), Qt.DropAction.CopyAction, data, *keys))
    user.wait()
    assert "240 rows, 6 columns" in user.sees()
    user.window.close()
    later = launch()
    later.click("claims.csv")
    assert later.session.path == claims


def test_it_fits_a_small_screen_and_every_control_has_a_name(folded):
    for section in folded.window.workspace.settings.sections:
        section.set_open(True)
    least = folded.window.minimumSizeHint()
    assert least.width() <= 1280 and least.height() <= 680
    for title in ("Overview", "Groups", "Data", "Scores", "Report"):
        folded.tab(title)
        for kind in (QAbstractButton, QComboBox, QLineEdit, QTableView):
            for control in folded.window.findChildren(kind):
                if control.isVisible() and control.focusPolicy() != Qt.FocusPolicy.NoFocus:
                    named = control.focusProxy() or control
                    assert named.accessibleName() or (kind is QAbstractButton and control.text()), control


def test_help_explains_grouping_and_weighting(user):
    user.press("F1")
    text = HelpDialog.of(user.window).page.toPlainText()
    assert "Why rows are grouped" in text and "What counts equally" in text


def test_the_window_shows_before_the_core_is_loaded():
    heavy = "{'pandas', 'pyarrow', 'pyqtgraph', 'jinja2'}"
    code = f"import sys, foldstudio.cli.main, foldstudio.ui.app; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "[]"


@pytest.mark.skipif(shutil.which("xvfb-run") is None, reason="needs Xvfb")
def test_a_real_launch_on_x11(write_csv, tmp_path, monkeypatch):
    claims = write_csv("claims.csv", [["Policy", "Loss"], *([f"P{row // 3:03}", row * 37 % 101] for row in range(180))])
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    for variable in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    command = ["xvfb-run", "-a", sys.executable, "-m", "tests.journeys.launch", str(claims), "--group", "Policy"]
    launched = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (launched.returncode, launched.stdout.strip()) == (0, "xcb: New folds: No policy is in two folds."), (
        launched.stderr
    )


def test_a_refused_value_stops_the_export_and_a_bare_share_is_a_percentage(folded):
    folded.fill(folded.control("test_share").line, "a fifth")
    folded.click("Export…")
    assert folded.front is folded.window and "a fifth" in folded.sees()
    folded.fill(folded.control("test_share").line, "20")
    folded.click("Export…")
    assert folded.front is not folded.window and folded.session.study.settings.test_share == 0.2


def test_a_shortcut_can_be_kept_from_the_editors(folded):
    """Editors claim Ctrl+E only on X11, but Ctrl+A everywhere."""
    pressed = []
    QShortcut("Ctrl+A", folded.window).activated.connect(lambda: pressed.append(True))
    folded.control("folds").setFocus()
    folded.press("Ctrl+A")
    assert not pressed
    KeyBeforeEditors("Ctrl+A", folded.window)
    folded.press("Ctrl+A")
    assert pressed


def test_another_file_is_shown_from_the_top(user):
    user.window.commands.open_sample()
    user.wait()
    user.click("More charts and figures")
    bar = user.preview.overview.findChild(QScrollArea).verticalScrollBar()
    bar.setValue(bar.maximum())
    assert bar.value()
    user.window.commands.open_sample()
    user.wait()
    assert not bar.value() and not user.preview.overview.figures.isVisible()


def test_a_file_opened_from_the_finder_opens(claims):
    script = """
import sys
from PySide6.QtGui import QFileOpenEvent
from foldstudio.ui.app import Application, MainWindow
application = Application([])
window = MainWindow()
application.postEvent(application, QFileOpenEvent(sys.argv[1]))
application.processEvents()
print(window.session.path)
window.worker.close()
"""
    assert subprocess.check_output([sys.executable, "-c", script, claims], text=True).strip() == str(claims)
