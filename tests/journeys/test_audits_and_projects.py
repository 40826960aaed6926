import shutil
from pathlib import Path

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
    assert "The file's own folds failed their checks" in user.sees()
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
    user.click("Calibration and lift")
    assert user.preview.scores.charts.views[0].isVisible()
    user.click("Details")
    assert "Model (95% intervals)" in user.sees()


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
    assert folded.window.isWindowModified()
    folded.press("Ctrl+S")
    assert not folded.window.isWindowModified()


def test_old_labels_are_never_laid_on_changed_data(folded, write_csv, claims_rows, tmp_path):
    project = save(folded, tmp_path / "plan.foldstudio")
    write_csv("claims.csv", claims_rows[:-10])
    folded.open(project)
    assert folded.session.study is None and "changed" in folded.sees()
    folded.click("Make new folds")
    study = folded.session.study
    assert (study.origin, len(study.table), study.settings.outcome) == ("made", 230, "Claim")
    assert folded.window.isWindowModified()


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


def test_predictions_go_with_the_folds_that_made_them(user, write_csv, claims_rows):
    rows = with_columns(claims_rows, fold=lambda place, row: 1 + place % 3, pred=lambda place, row: row[4] + 2)
    user.open(write_csv("scored.csv", rows))
    user.click('Group by "Policy", predict "Claim"')
    for _ in range(2):
        user.click("pred")
        assert user.session.settings.fold_column == ("fold",) and not user.session.study.passed
        user.click("Replace with sound folds")
        assert user.session.study.passed and not user.session.settings.prediction


def test_one_column_per_class_is_chosen_by_a_click(user, write_csv, claims_rows):
    columns = {"pred": lambda place, row: row[4], "p_no": lambda *_: 0.8, "p_yes": lambda *_: 0.2}
    user.open(write_csv("scored.csv", with_columns(claims_rows, **columns)))
    user.click('Group by "Policy", predict "Claim"')
    user.pick("outcome", "Lapsed")
    assert user.control("prediction").field.suggestions == ("p_",)
    user.click("p_")
    assert user.session.study.scores.predictions[0].name == "p_"


def test_an_exported_time_plan_passes_its_audit(folded, tmp_path):
    folded.click("Later dates")
    folded.pick("time", "Year")
    for button in ("Export…", "Report", "Export", "Done"):
        folded.click(button)
    folded.open(tmp_path / "claims_folds.csv")
    folded.pick("group", "Policy")
    folded.click("Audit those folds in time order")
    assert folded.session.study.passed and folded.session.settings.time == "Year"


def test_each_set_of_folds_is_audited_by_itself(user, write_csv, claims_rows):
    columns = dict.fromkeys(["fold", "fold_r1", "fold_r2"], lambda place, row: 1 + place % 3)
    user.open(write_csv("twice.csv", with_columns(claims_rows, **columns)))
    user.click('Audit "fold_r1" to "fold_r2"')
    assert user.session.settings.fold_column == ("fold_r1", "fold_r2")


def test_an_export_of_changed_data_offers_to_reload(folded, write_csv, claims_rows):
    write_csv("claims.csv", claims_rows[:-10])
    for button in ("Export…", "Export", "Reload the data"):
        folded.click(button)
    assert folded.front is folded.window and len(folded.session.study.table) == 230


def test_a_first_release_project_opens_on_the_word_that_its_data_was_only_saved_again(folded, tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "project" / "format_1", tmp_path / "old")
    (old / "policies.csv").write_bytes((old / "policies.csv").read_bytes() + b"\n")
    save(folded, tmp_path / "plan.foldstudio")
    folded.open(old / "exposure.foldstudio")
    assert folded.session.study is None
    folded.click("It was only saved again")
    assert folded.session.study.fingerprint == "2497a2e273fa0b2f" and folded.window.isWindowModified()
