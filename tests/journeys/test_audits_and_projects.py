from PySide6.QtWidgets import QMessageBox


def with_columns(rows, **columns):
    made = [[*row, *(make(place, row) for make in columns.values())] for place, row in enumerate(rows[1:])]
    return [[*rows[0], *columns], *made]


def save(user, path):
    user.press("Ctrl+S")
    user.answer_file_dialog(path)
    return path


def test_leaking_folds_fail_and_are_replaced_in_one_click(user, write_csv, claims_rows):
    user.open(write_csv("leaky.csv", with_columns(claims_rows, fold=lambda place, row: 1 + place % 3)))
    user.pick("group", "Policy")
    user.click("Audit those folds")
    assert "These folds failed their checks" in user.sees()
    user.click("Show the policies")
    assert len(user.table()["Policy"]) == 61
    user.click("Export…")
    assert not user.front.rows["out"].wanted.isEnabled()
    user.click("Cancel")
    user.click("Replace with sound folds")
    study = user.session.study
    assert study.passed and study.choices.folds == 3 and study.column_names == ("fold_new",)


def test_predictions_are_scored(user, write_csv, claims_rows):
    user.open(write_csv("scored.csv", with_columns(claims_rows, predicted=lambda place, row: row[4] + 2)))
    user.click('Group by "Policy", predict "Claim"')
    user.tab("Scores")
    user.click("Choose predictions")
    user.pick_in_open_list("predicted")
    assert "The score on 240 rows is 2" in user.sees()
    assert user.preview.scores.chart.isVisible()


def test_a_project_shows_its_stored_folds_until_a_setting_changes(folded, tmp_path):
    fingerprint = folded.session.study.fingerprint
    project = save(folded, tmp_path / "plan.foldstudio")
    assert not folded.window.isWindowModified()
    folded.press("Ctrl+W")
    folded.click("plan.foldstudio")
    assert (folded.session.study.origin, folded.session.study.fingerprint) == ("stored", fingerprint)
    assert folded.session.project == project
    folded.type("seed", "2")
    assert folded.session.study.origin == "made" and folded.window.isWindowModified()
    folded.preview.bar.setFocus()
    folded.press("Ctrl+Z")
    assert folded.session.study.origin == "stored"


def test_a_project_asks_for_data_that_has_moved(folded, claims, tmp_path):
    project = save(folded, tmp_path / "plan.foldstudio")
    moved = claims.rename(tmp_path / "moved.csv")
    folded.open(project)
    folded.click("Find the data")
    folded.answer_file_dialog(moved)
    assert folded.session.study.origin == "stored" and folded.session.path == moved


def test_old_labels_are_never_laid_on_changed_data(folded, write_csv, claims_rows, tmp_path):
    project = save(folded, tmp_path / "plan.foldstudio")
    write_csv("claims.csv", claims_rows[:-10])
    folded.open(project)
    assert folded.session.study is None and "changed" in folded.sees()
    folded.click("Make new folds")
    study = folded.session.study
    assert (study.origin, len(study.table), study.settings.outcome) == ("made", 230, "Claim")


def test_reloading_checks_stored_folds_against_the_data(folded, write_csv, claims_rows, tmp_path):
    folded.open(save(folded, tmp_path / "plan.foldstudio"))
    folded.press("F5")
    assert folded.session.study.origin == "stored" and not folded.window.isWindowModified()
    write_csv("claims.csv", claims_rows[:-10])
    folded.press("F5")
    assert folded.session.study is None and "changed" in folded.sees()


def test_closing_asks_about_unsaved_folds(folded, tmp_path):
    folded.press("Ctrl+Q")
    assert isinstance(folded.front, QMessageBox)
    folded.click("Cancel")
    assert folded.window.isVisible()
    folded.press("Ctrl+Q")
    folded.click("Save project")
    folded.answer_file_dialog(tmp_path / "kept")
    assert (tmp_path / "kept.foldstudio").exists() and not folded.window.isVisible()


def test_next_months_rows_keep_the_folds_of_a_lookup(folded, write_csv, claims_rows, tmp_path):
    folded.click("Export…")
    for box in ("Labelled table", "Report", "Lookup table", "Export", "Done"):
        folded.click(box)
    folded.tab("Data")
    before = folded.table()["fold"]
    folded.open(write_csv("next.csv", [*claims_rows, ["NEW", 2026, "N", 1, 3.5, "no"]]))
    folded.pick("group", "Policy")
    folded.click(folded.control("keep_from").button)
    folded.answer_file_dialog(tmp_path / "claims_lookup.csv")
    folded.tab("Data")
    assert folded.table()["fold"][:-1] == before
