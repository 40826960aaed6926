"""What a new user has to read and decide on the way to folds."""

import pytest
from PySide6.QtWidgets import QLabel, QScrollArea

from foldstudio.ui.models.notices import notes
from tests.journeys.test_calm_window import LAPTOP


@pytest.fixture
def visits(write_csv):
    """100 patients of three visits each, one of whose IDs is spelled in two ways."""
    rows = [[f"P{row // 3:03}", 2018 + row % 6, (row * 37) % 101 + 0.5] for row in range(300)]
    rows[0][0] = "p000"
    return write_csv("visits.csv", [["Patient", "Year", "Loss"], *rows])


@pytest.fixture
def patients(user, visits):
    user.open(visits)
    user.click('Group by "Patient"')
    return user


def test_four_clicks_and_one_verdict_lead_from_a_file_to_folds_and_a_report(patients, visits):
    verdict = patients.sees(patients.preview.headline)
    assert patients.preview.headline.notice.tone == "passed" and "No hidden leak found." in verdict
    assert len(verdict.split()) < 50
    # The spellings were put right, so they are a note.
    assert not patients.sees(patients.preview.findings).strip() and "note" in patients.preview.findings.toggle.text()
    patients.click("Export…")
    patients.click("Export")
    assert all(words in patients.sees() for words in ('where "fold" is 1', "Excel", "JMP", "SPSS"))
    patients.click("Done")
    assert patients.front is patients.window
    assert visits.with_name("visits_folds.csv").exists() and visits.with_name("visits_report.html").exists()


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({"test_share": 0.2}, ['Put aside the rows where "fold" is test']),
        ({"method": "holdout"}, ["is train.", "where it is test"]),
        ({"target": "later", "time": "Year"}, ["is train.", "where it is validate", "with each column up to"]),
    ],
)
def test_the_steps_after_export_suit_the_plan(patients, settings, steps):
    patients.session.change(settings)
    patients.wait()
    patients.click("Export…")
    patients.click("Export")
    assert all(step in patients.sees() for step in steps)


def test_no_tick_stands_over_a_warning_and_the_first_answer_brings_it(user, write_csv):
    rows = [["P999" if row < 63 else f"P{row // 3:03}", row] for row in range(240)]
    user.open(write_csv("fleet.csv", [["Policy", "Row"], *rows]))
    user.session.change({"group": "Policy"})
    user.wait()
    assert user.preview.headline.notice.tone == "info" and "P999" in user.sees()
    first = user.buttons(user.preview.findings)[0]
    assert (first.text(), first.property("role")) == ("Use 3 folds", "recommended")
    user.click(first)
    assert user.preview.headline.notice.tone == "passed"


def test_like_warnings_are_one_and_one_is_shown_at_a_time(patients, write_csv):
    costs = [(row * 37) % 101 + 0.5 for row in range(300)]
    rows = [
        [f"P{row // 3}", cost, *("" if row == gap else 40 + row % 9 for gap in (1, 2))]
        for row, cost in enumerate(costs)
    ]
    patients.session.open(write_csv("gaps.csv", [["Patient", "Loss", "A", "B"], *rows]))
    patients.wait()
    patients.session.change({"group": "Patient", "outcome": "Loss", "prediction": ("A", "B")})
    patients.wait()
    warnings = [one.text for one in notes(patients.session) if one.tone == "warning"]
    assert sum('"A" has no prediction' in text and '"B" has no prediction' in text for text in warnings) == 1
    assert len(warnings) > 1 and [text for text in warnings if text in patients.sees()] == warnings[:1]


def test_searches_that_do_not_apply_are_not_mentioned(patients):
    patients.tab("Leaks")
    assert "Copies of a row" in patients.sees() and "Neighbouring places" not in patients.sees()
    assert "cannot show whether one patient has two IDs" in patients.sees(patients.preview.headline)


def test_the_choices_have_examples_and_are_true_without_groups(patients):
    form_row = patients.window.workspace.settings.rows["target"]
    assert 'For example, "Loss" for patients that are not in this file.' in patients.sees(form_row)
    assert all('"Loss"' in one.toolTip().replace("&quot;", '"') for one in patients.buttons(form_row))
    patients.session.change({"group": None, "no_group": True})
    patients.wait()
    assert [one.text() for one in patients.buttons(form_row)] == ["New rows", "Later dates", "New places"]
    assert "group" not in patients.sees(form_row) and "Rows are split one by one." in patients.sees(form_row)


def test_the_terms_of_the_scores_are_explained_where_they_stand(patients):
    patients.session.change({"tariff": "Year"})
    patients.wait()
    labels = {one.text(): one.toolTip() for one in patients.tab("Scores").findChildren(QLabel) if one.isVisible()}
    assert all(labels[term] for term in ("Score", "Gain"))


def test_the_overview_fits_a_laptop_and_has_the_rest_a_click_away(folded):
    folded.window.resize(*LAPTOP)
    overview = folded.preview.overview
    folded.qtbot.waitUntil(lambda: overview.findChild(QScrollArea).verticalScrollBar().maximum() == 0)
    assert [view.chart.key for view in overview.views if view.isVisible()] == ["fold-sizes", "outcome"]
    folded.click("More charts and figures")
    assert sum(view.isVisible() for view in overview.views) == 2 and overview.figures.isVisible()
