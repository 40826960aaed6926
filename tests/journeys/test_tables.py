from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from foldstudio.charts.palette import fold_colour
from tests.charts.drawing.points import position


def click_heading(user, place):
    header = user.preview.tab.view.horizontalHeader()
    point = QPoint(header.sectionViewportPosition(place) + 20, header.height() // 2)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=point)
    user.wait()


def test_groups_come_largest_first_and_open_their_rows(folded):
    view = folded.tab("Groups").view
    groups = folded.table()
    assert [groups[name][0] for name in ("Policy", "Rows", "Share of rows")] == ["FLEET", "60", "25%"]
    view.setCurrentIndex(view.model().index(0, 0))
    QTest.keyClick(view, Qt.Key.Key_Return)
    folded.wait()
    assert folded.table()["Policy"] == ["FLEET"] * 60
    assert set(folded.table()["fold"]) == {groups["Fold"][0]}
    folded.click("Only policy FLEET")
    assert len(folded.table()["Policy"]) == 240


def test_clicking_a_group_in_a_chart_shows_its_rows(folded):
    view = folded.preview.overview.views[0]
    in_first_bar = position(view, 0, 10)
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=in_first_bar)
    folded.wait()
    assert folded.table()["Policy"] == ["FLEET"] * 60


def test_a_finding_shows_its_group_until_the_grouping_changes(folded):
    folded.click("Show the policy")
    assert set(folded.table()["Policy"]) == {"FLEET"}
    folded.type("seed", "2")
    assert set(folded.table()["Policy"]) == {"FLEET"}
    folded.pick("group", "Year")
    assert len(folded.table()["Policy"]) == 240


def test_rows_are_filtered_searched_and_sorted_as_numbers(folded):
    tab = folded.tab("Data")
    folded.choose(tab.fold, "Fold 2")
    assert folded.table()["fold"] == ["2"] * folded.session.study.balances[0].rows[1]
    folded.choose(tab.fold, "All")
    folded.press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "fleet")
    folded.qtbot.waitUntil(lambda: tab.count.text() == "60 of 240 rows")
    click_heading(folded, 5)
    claims = [float(text) for text in folded.table()["Claim"]]
    assert claims == sorted(claims) and claims[0] < 10 < claims[-1]
    click_heading(folded, 5)
    assert [float(text) for text in folded.table()["Claim"]] == claims[::-1]


def test_copied_cells_are_never_formulas(user, write_csv):
    user.open(write_csv("notes.csv", [["id", "note"], ["a", "=1+1"], ["b", "-5"]]))
    user.preview.data.view.setFocus()
    user.press("Ctrl+A")
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == "id\tnote\na\t'=1+1\nb\t-5"


def test_each_repeat_can_be_viewed(folded):
    folded.type("repeats", "3")
    folded.tab("Data")
    folded.choose(folded.preview.repeat, "Repeat 3")
    labelling = folded.session.study.plan.labellings[2]
    assert folded.table()["fold_r3"] == [labelling.labels[code] for code in labelling.codes]


def test_the_report_names_ids_only_when_asked(folded):
    tab = folded.tab("Report")
    assert "root mean squared error" in tab.page.toPlainText() and "FLEET" not in tab.page.toPlainText()
    folded.click("Name IDs")
    assert "FLEET" in tab.page.toPlainText()


def test_the_report_has_its_appendix_only_when_asked(folded):
    tab = folded.tab("Report")
    assert "Appendix: participants" not in tab.page.toPlainText()
    folded.click("Add the appendix")
    assert "Appendix: participants" in tab.page.toPlainText()


def test_the_charts_show_each_folds_colour_in_light_and_dark(folded):
    for appearance, is_light in (("light", True), ("dark", False)):
        folded.window.theme.choose(appearance)
        folded.wait()
        image = folded.preview.overview.views[0].grab().toImage()
        colours = {
            image.pixelColor(x, y).name() for x in range(0, image.width(), 4) for y in range(0, image.height(), 3)
        }
        assert {fold_colour(place, 5) for place in range(5)} <= colours
        assert (image.pixelColor(image.width() - 12, 30).lightness() > 128) == is_light
