"""On a laptop's screen, the main job needs no scrolling and the banner leaves the tabs their room."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from foldstudio.ui.models.notices import Notice
from foldstudio.ui.models.offers import Apply, Choose

# What a title bar and a task bar leave of 1366 by 768.
LAPTOP = (1366, 697)


@pytest.fixture
def user(launch):
    user = launch()
    user.window.resize(*LAPTOP)
    return user


def in_view(panel, widget):
    top = widget.mapTo(panel.viewport(), QPoint()).y()
    return widget.isVisible() and top >= 0 and top + widget.height() <= panel.viewport().height()


def test_five_clicks_from_launch_to_export_with_exposure(user, claims):
    user.click("Open a file")
    user.answer_file_dialog(claims)
    for target in ('Group by "Policy", predict "Claim", with exposure "Exposure"', "Export…", "Export"):
        assert user.window.workspace.settings.verticalScrollBar().maximum() == 0
        user.click(target)
    assert [path.name for path in user.front.written] == ["claims_folds.csv", "claims_report.html"]
    assert user.session.study.data.exposure_name == "Exposure"


def test_a_setting_in_force_stays_in_view_in_a_closed_drawer(folded):
    panel = folded.window.workspace.settings
    folded.type("seed", "7")
    assert panel.rows["repeats"].isVisible()
    folded.click("More about the folds")
    assert panel.rows["seed"].isVisible() and not panel.rows["repeats"].isVisible()
    folded.session.change({"link": "Policy", "by": "Region", "metric": "mae", "balance": "Year"})
    folded.wait()
    assert all(panel.rows[name].isVisible() for name in folded.session.settings.given())


def test_a_remedy_opens_its_drawer_and_scrolls_to_its_control(folded):
    panel = folded.window.workspace.settings
    for name in ("seed", "tariff", "link", "by"):
        folded.window.take(Choose("", name))
        folded.wait()
        assert in_view(panel, panel.rows[name].control)
        folded.close_popup()


def test_the_banner_is_bounded_however_many_warnings_there_are(folded):
    preview, remedy = folded.preview, (Apply("Use 3 folds", {"folds": 3}),)
    notices = (*(Notice("warning", "A long warning. " * 150, remedy),) * 30, *(Notice("info", "A note."),) * 9)
    preview.findings.show_notices(notices, None)
    folded.wait()
    assert "A note." not in folded.sees() and preview.tab.height() > 0.55 * LAPTOP[1]
    folded.click("Show 29 more warnings and 9 notes")
    assert "A note." in folded.sees() and preview.tab.height() > 0.38 * LAPTOP[1]


def test_notes_alone_take_one_line(folded):
    findings = folded.preview.findings
    findings.show_notices((Notice("info", "A note."),) * 4, None)
    folded.qtbot.waitUntil(lambda: findings.height() < 2 * findings.fontMetrics().height())
    assert findings.toggle.text() == "Show 4 notes"


def test_the_verdict_says_whose_folds_these_are(user, write_csv, claims_rows):
    header, *rows = claims_rows
    user.open(write_csv("given.csv", [[*header, "fold"], *([*row, sum(row[0].encode()) % 3] for row in rows)]))
    user.click("Group by")
    assert "New folds: No policy" in user.sees(user.preview.headline)
    user.click("Audit those folds")
    assert "The file's own folds: No policy" in user.sees(user.preview.headline)


def test_leave_one_out_is_suggested_for_eight_centres(user, write_csv):
    user.open(write_csv("trial.csv", [["centre", "died"], *([f"C{row % 8}", row % 3 == 0] for row in range(160))]))
    user.click("Group by")
    (link,) = user.buttons(user.window.workspace.settings.rows["method"])
    user.click(link)
    assert user.session.study.plan.split_count == 8


def test_exported_folds_are_never_called_unexported(folded):
    for target in ("Export…", "Export"):
        folded.click(target)
    folded.front.close()
    folded.choose("metric", "Mean absolute")
    folded.press("Ctrl+W")
    assert "already in a file" in folded.sees()
    folded.click("Cancel")
    folded.type("seed", "9")
    folded.press("Ctrl+W")
    assert "have not been exported" in folded.sees()
    folded.click("Cancel")


def test_the_link_that_leaves_one_group_is_named_and_can_be_dropped(user, write_csv):
    rows = ([f"P{row}", f"H{row // 2}", "Acme"] for row in range(60))
    user.open(write_csv("linked.csv", [["Policy", "Household", "Broker"], *rows]))
    user.session.change({"group": "Policy", "link": ("Household", "Broker")})
    user.wait()
    assert 'Linking by "Broker" alone turns 60 policies into 1 group.' in user.sees()
    user.click('Do not link by "Broker"')
    assert user.session.study.data.groups.count == 30


def test_the_heading_holds_one_claim_and_the_others_stand_under_it(folded):
    folded.session.change({"inner_folds": 3})
    folded.wait()
    notice = folded.preview.headline.notice
    assert notice.heading.startswith("New folds: No policy is in two folds") and "Inner" not in notice.heading
    assert notice.text.startswith("Inner folds hold only whole training policies.")


def test_the_report_does_not_scroll_sideways(folded):
    assert not folded.tab("Report").page.horizontalScrollBar().isVisible()


def test_a_payroll_is_suggested_as_exposure_whatever_its_name(user, write_csv):
    rows = [[f"P{row // 2}", round(1e4 * 1.05**row), round(1.05**row * (row % 7) * 30)] for row in range(120)]
    user.open(write_csv("firms.csv", [["Policy", "PR", "Loss"], *rows]))
    user.click("Group by")
    user.click("PR")
    assert user.session.study.data.exposure_name == "PR"


def test_how_many_groups_kept_their_fold_is_in_view(folded, write_csv):
    lookup = write_csv("lookup.csv", [["Policy", "fold"], *([f"P{one:03}", one % 5 + 1] for one in range(40))])
    folded.session.change({"keep_from": str(lookup)})
    folded.wait()
    assert folded.sees().count("40 policies kept their fold") == 1


def test_the_rows_of_the_leaks_tab_have_room_for_their_text(folded):
    labels = [one for one in folded.tab("Leaks").body.findChildren(QLabel) if one.isVisible() and one.wordWrap()]
    assert len(labels) > 10
    folded.qtbot.waitUntil(lambda: all(one.height() >= one.heightForWidth(one.width()) for one in labels))
