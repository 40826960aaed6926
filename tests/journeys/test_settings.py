import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from foldstudio.settings.settings import Settings
from foldstudio.table.read_settings import ReadSettings


def test_every_setting_but_the_splitter_has_a_control(user):
    elsewhere = {
        *ReadSettings.declarations(),
        "splitter",
        "dismiss",
        "test_opened",
        "title",
        "author",
        "note",
        "no_group",
    }
    # These are set in the Columns tab and in the list of predictors.
    elsewhere |= {"kind", "predictor", "exclude", "predictors_confirmed"}
    assert set(user.window.workspace.settings.rows) == set(Settings.declarations()) - elsewhere


def test_suggestions_wait_to_be_taken(user, claims):
    user.open(claims)
    assert user.session.settings == Settings()
    user.click("Policy")
    assert user.session.study.settings == Settings(group="Policy")


def test_the_picker_finds_a_column_by_part_of_its_name(folded):
    folded.click(folded.control("outcome").button)
    popup = QApplication.activePopupWidget()
    QTest.keyClicks(popup.search, "reg")
    folded.wait()
    (item,) = popup.list.findItems("", Qt.MatchFlag.MatchContains)
    assert item.text() == "Region"
    QTest.mouseClick(popup.list.viewport(), Qt.MouseButton.LeftButton, pos=popup.list.visualItemRect(item).center())
    folded.wait()
    assert folded.session.study.data.outcome.labels == ("E", "N", "S", "W")


def test_an_id_of_two_columns_and_no_id_at_all(folded):
    folded.pick("group", "Region", adding=True)
    assert folded.session.study.data.groups.count == 60 * 3 + 4
    folded.pick("group", "Policy", adding=True)
    assert folded.session.settings.group == ("Region",)
    folded.click(folded.control("group").button)
    search = QApplication.activePopupWidget().search
    QTest.keyClick(search, Qt.Key.Key_Up)
    QTest.keyClick(search, Qt.Key.Key_Return)
    folded.wait()
    assert folded.session.study.data.groups.count == 240


def test_the_target_chooses_the_method_and_the_settings_in_view(folded):
    folded.type("repeats", "2")
    assert not {"time", "gap", "shares"} & folded.shown_settings()
    folded.click("Later dates")
    assert "time order" in folded.sees() and folded.session.study is None
    folded.click("Choose the time column")
    folded.pick_in_open_list("Year")
    assert folded.session.study.choices.method == "time"
    assert {"time", "gap"} <= folded.shown_settings() and "repeats" not in folded.shown_settings()
    assert folded.preview.overview.views[0].chart.key == "timeline"
    folded.click("New policies")
    assert folded.session.study.plan.repeats == 2


def test_a_holdout_with_exposure(folded):
    folded.choose("method", "Hold")
    folded.type("shares", "60, 20, 20")
    folded.pick("weight", "Exposure")
    folded.choose("size_by", "Policies")
    study = folded.session.study
    assert study.balances[0].labels == ("train", "validate", "test")
    assert (study.data.exposure_name, study.choices.size_by) == ("Exposure", "groups")


def test_a_value_that_cannot_be_is_refused_under_its_control(folded):
    study = folded.session.study
    folded.type("folds", "1")
    assert "Folds must be a whole number from 2 to 1,000" in folded.sees()
    assert folded.session.study is study and folded.control("folds").line.text() == "5"
    QTest.keyClick(folded.control("folds").stepper, Qt.Key.Key_Up)
    folded.wait()
    assert folded.session.study.choices.folds == 6 and "must be" not in folded.sees()


def test_the_remedy_of_a_finding_is_a_button_and_can_be_undone(folded):
    folded.type("folds", "10")
    folded.click("Show 2 more warnings")
    folded.click("Use 4 folds")
    assert folded.session.study.choices.folds == 4
    folded.preview.bar.setFocus()
    folded.press("Ctrl+Z")
    assert folded.session.study.choices.folds == 10


def test_too_many_folds_offers_the_most_that_work(folded):
    folded.type("folds", "100")
    assert folded.session.study is None and not folded.preview.export_button.isEnabled()
    assert folded.preview.tab is folded.preview.data and "fold" not in folded.table()
    folded.click("Use 61")
    assert folded.session.study.choices.folds == 61 and folded.preview.tab is folded.preview.overview


def test_a_choice_that_leads_nowhere_can_be_taken_back(folded):
    settings = folded.session.settings
    folded.pick("weight", "Region")
    folded.type("seed", "3")
    assert "should hold numbers" in folded.sees()
    folded.click("Go back")
    assert folded.session.study.settings == settings


def test_blank_ids_wait_for_a_rule(user, write_csv, claims_rows):
    claims_rows[5][0] = ""
    user.open(write_csv("blanks.csv", claims_rows))
    user.pick("group", "Policy")
    rules = user.buttons(user.preview.headline)
    assert len(rules) == 4 and user.session.study is None
    user.click(rules[0])
    assert user.session.settings.blank_ids == "exclude"
    assert user.tab("Data") and user.table()["fold"].index("") == 4


@pytest.mark.parametrize("content", [None, b""])
def test_a_file_that_cannot_be_read_gets_a_message(user, tmp_path, content):
    path = tmp_path / "bad.csv"
    if content is not None:
        path.write_bytes(content)
    user.window.commands.open(path)
    user.wait()
    assert "bad.csv could not be opened" in user.sees() and user.session.problem.message in user.sees()
    user.click("Try the sample")
    assert user.session.study.passed


def test_the_users_text_is_never_markup(user, write_csv, claims_rows):
    claims_rows[0][0] = "<b>R&D</b> id"
    user.open(write_csv("marked.csv", claims_rows))
    user.pick("group", "R&D")
    assert user.control("group").button.text() == "<b>R&&D</b> id"
    labels = user.window.findChildren(type(user.window.status.identity))
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels if label.text())
