"""Seeing and correcting the columns, and confirming the predictors."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from foldstudio.ui.models.offers import Apply
from foldstudio.ui.tabs.columns_model import HEADINGS
from tests.journeys.user import LEFT
from tests.report.plain_text import report_text

ASKS = "Which of these are known when you predict?"


@pytest.fixture
def loans(user, write_csv, monkeypatch):
    monkeypatch.setattr("foldstudio.base.system.child_process.run_in_child", lambda _, job: job())
    random = np.random.default_rng(0)
    risk, noise, luck = random.normal(size=(3, 400)).round(2)
    loss = (risk + luck).round(2)
    zone = ["" if row % 4 == 0 else row % 7 for row in range(400)]
    rows = zip([f"C{row // 2}" for row in range(400)], noise, zone, risk, 2 * loss, loss, strict=True)
    user.open(write_csv("loans.csv", [["Client", "<b>A&B", "Zone", "Risk", "Repaid", "Loss"], *rows]))
    return user


@pytest.fixture
def chosen(loans):
    loans.session.change({"group": "Client", "outcome": "Loss"})
    loans.wait()
    return loans


def cell(user, name, heading):
    cells = user.preview.columns.cells
    return cells.index(cells.names.index(name), HEADINGS.index(heading))


def choose(user, name, heading, text, keys=None):
    view, index = user.preview.columns.view, cell(user, name, heading)
    if keys:
        view.setFocus()
        view.setCurrentIndex(index)
        user.press(keys)
    else:
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
    menu = QApplication.activePopupWidget()
    menu.setActiveAction(next(action for action in menu.actions() if action.text() == text))
    QTest.keyClick(menu, Qt.Key.Key_Return)
    user.wait()


def test_roles_are_given_before_there_is_a_group_and_follow_the_form_and_undo(loans):
    loans.tab("Columns")
    assert loans.table()["Kind"][1:] == ["Number"] * 5 and cell(loans, "Zone", "Blank").data() == "25%"
    choose(loans, "Loss", "Role", "Outcome")
    assert loans.session.study is None and 0.3 < cell(loans, "Risk", "Strength").data(Qt.ItemDataRole.UserRole) < 0.6
    choose(loans, "Client", "Role", "Group", keys="Space")
    assert loans.session.study.settings.group == ("Client",)
    assert cell(loans, "Repaid", "Why left out").data() == "Gives the outcome away"
    choose(loans, "Zone", "Role", "Left out")
    assert loans.session.settings.exclude == ("Zone",) and cell(loans, "Zone", "Why left out").data() == "Your choice"
    loans.press("Ctrl+Z")
    assert cell(loans, "Zone", "Role").data() == "Predictor"
    loans.pick("weight", "Zone")
    assert cell(loans, "Zone", "Role").data() == "Exposure"


def test_a_kind_that_was_set_stands_out_is_saved_and_can_be_set_back(chosen, tmp_path):
    chosen.tab("Columns")
    choose(chosen, "Zone", "Kind", "Category")
    chosen.press("Ctrl+S")
    chosen.answer_file_dialog(project := tmp_path / "plan.foldstudio")
    chosen.open(project)
    chosen.tab("Columns")
    kind = cell(chosen, "Zone", "Kind")
    assert kind.data() == "Category" and kind.data(Qt.ItemDataRole.FontRole).bold()
    choose(chosen, "Zone", "Kind", "As guessed")
    assert kind.data() == "Number" and kind.data(Qt.ItemDataRole.FontRole) is None


def test_suggestions_follow_a_change_of_kind_and_its_undoing(loans):
    loans.tab("Columns")
    assert loans.session.opened.suggestions.first.outcome == "Loss"
    choose(loans, "Loss", "Kind", "Text")
    assert loans.session.opened.suggestions.first.outcome is None
    assert 'Group by "Client"' in [button.text() for button in loans.buttons()]
    loans.press("Ctrl+Z")
    loans.wait()
    loans.click('Group by "Client", predict "Loss"')
    assert loans.session.study.settings.outcome == "Loss"


def test_an_impossible_kind_is_put_right_in_the_tab(chosen):
    chosen.tab("Columns")
    choose(chosen, "Client", "Kind", "Number")
    assert "none of its cells holds one" in chosen.sees()
    choose(chosen, "Client", "Kind", "As guessed")
    assert chosen.session.study is not None


def test_the_outcome_has_one_kind_in_the_tab_and_the_form(chosen):
    chosen.tab("Columns")
    choose(chosen, "Zone", "Kind", "Text")
    choose(chosen, "Zone", "Role", "Outcome")
    choose(chosen, "Zone", "Kind", "Category")
    assert chosen.control("outcome_kind").box.currentText() == "Classes"
    chosen.choose("outcome_kind", "A number")
    assert chosen.session.study.data.outcome.kind == "number" and cell(chosen, "Zone", "Kind").data() == "Number"


def test_many_columns_are_all_described_and_can_be_searched_and_sorted(user, write_csv):
    values = np.random.default_rng(0).normal(size=(200, 150)).round(2)
    values[:, 0] = values[:, 140] + values[:, 0] / 2
    user.open(write_csv("wide.csv", [[f"x{place}" for place in range(150)], *values]))
    user.session.change({"outcome": "x0"})
    tab = user.tab("Columns")
    tab.view.horizontalHeader().setSortIndicator(HEADINGS.index("Strength"), Qt.SortOrder.AscendingOrder)
    assert user.table()["Column"][0] == "x140" and set(user.table()["Kind"]) == {"Number"}
    user.fill(tab.search, "X14")
    assert "11 of 150 columns" in user.sees()


@pytest.mark.parametrize("way", ["button", "form", "remedy"])
def test_every_first_fit_asks_and_one_click_confirms(chosen, way):
    if way == "button":
        chosen.tab("Scores")
        chosen.click("Fit reference models")
    elif way == "form":
        chosen.choose("fit", "Only linear")
    else:
        chosen.preview.taken.emit(Apply("Fit", {"fit": ("linear",)}))
        chosen.wait()
    items = chosen.front.items
    assert ASKS in chosen.sees() and not chosen.session.settings.fit and list(items)[:2] == ["Repaid", "Risk"]
    assert [name for name, item in items.items() if item.checkState(0) == Qt.CheckState.Unchecked] == ["Repaid"]
    chosen.click("Fit with these")
    study = chosen.session.study
    assert study.settings.confirms_predictors and study.fits.predictors == ("<b>A&B", "Zone", "Risk")
    chosen.tab("Columns")
    assert cell(chosen, "Risk", "Strength").data(Qt.ItemDataRole.UserRole) == study.fits.strength["Risk"]


def test_a_confirmation_is_saved_and_holds_for_its_outcome_only(chosen, tmp_path):
    chosen.session.change({"fit": "linear"})
    chosen.tab("Scores")
    fits = chosen.session.study.fits
    assert "Nobody has confirmed" in chosen.sees() and 'strongest, "Risk"' in chosen.sees()
    chosen.click("Confirm the predictors")
    chosen.click("Fit with these")
    assert chosen.session.study.fits is fits and "Nobody has confirmed" not in chosen.sees()
    chosen.press("Ctrl+S")
    chosen.answer_file_dialog(project := tmp_path / "plan.foldstudio")
    chosen.open(project)
    assert chosen.session.study.fits and chosen.session.settings.predictors_confirmed
    chosen.pick("outcome", "Risk")
    chosen.tab("Scores")
    chosen.click("Fit reference models")
    assert ASKS in chosen.sees()
    chosen.click("Cancel")
    assert not chosen.session.settings.fit


def test_a_suspect_becomes_a_predictor_only_through_the_list(chosen):
    chosen.tab("Columns")
    choose(chosen, "Repaid", "Role", "Predictor")
    chosen.click("Fit with these")
    assert "Repaid" in chosen.session.study.fits.predictors


def test_unconfirmed_predictors_keep_the_tick_from_the_window_as_from_the_report(chosen):
    chosen.session.change({"fit": "linear", "exclude": "Repaid"})
    chosen.wait()
    assert chosen.preview.headline.notice.tone == "info" and "but a question is open" in chosen.sees()
    assert "[Checks passed, but a question is open]" in report_text(chosen.session.study)
    chosen.click("Confirm the predictors")
    chosen.click("Fit with these")
    assert chosen.preview.headline.notice.tone == "passed" and "[Checks passed]" in report_text(chosen.session.study)
