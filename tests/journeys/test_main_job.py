import csv
import shlex
import subprocess
import sys

import openpyxl
import pandas as pd
from PySide6.QtWidgets import QApplication

import foldstudio


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_from_open_to_exported_table_and_report(user, claims, claims_rows):
    user.open(claims)
    assert "Which rows belong together?" in user.sees()
    assert user.session.study is None and not user.preview.export_button.isEnabled()
    assert user.table()["Policy"][0] == "P000"

    user.pick("group", "pol")
    user.pick("outcome", "claim")
    user.type("folds", "10")
    user.choose("metric", "Mean absolute error")
    user.choose("unit", "Each policy")
    assert "No policy is in two folds" in user.sees()
    assert "FLEET" in user.sees()
    assert [view.chart.key for view in user.preview.overview.views] == ["fold-sizes", "outcome"]

    user.click("Export…")
    user.click("Export")
    assert "Exported 2 files" in user.sees()

    header, *rows = read(claims.with_name("claims_folds.csv"))
    assert header == [*claims_rows[0], "fold"]
    assert [row[:-1] for row in rows] == read(claims)[1:]
    assert len({(row[0], row[-1]) for row in rows}) == 61
    plan = foldstudio.make_folds(pd.read_csv(claims), group="Policy", outcome="Claim", folds=10)
    assert [int(row[-1]) for row in rows] == list(plan.labels)
    report = claims.with_name("claims_report.html").read_text(encoding="utf-8")
    assert "mean absolute error" in report and "each policy counting equally" in report
    assert "FLEET" not in report


def test_one_row_for_each_customer_has_its_own_button_and_no_warning(user, write_csv):
    rows = [[f"C-{row}", "NSEW"[row * row % 7 % 4], "No" if row % 3 else "Yes"] for row in range(300)]
    user.open(write_csv("churn.csv", [["Customer ID", "Region", "Churned?"], *rows]))
    user.click('One row per customer, predict "Churned?"')
    assert user.session.settings.no_group and user.session.study.verdict == "passed"
    assert [one.code for one in user.session.study.findings if one.severity == "warning"] == []


def test_the_sample_is_exported_in_three_clicks(user, tmp_path):
    user.click("Try the sample")
    user.click("Export…")
    user.click("Export")
    assert sorted(path.name for path in user.front.written) == [
        "sample_portfolio_folds.csv",
        "sample_portfolio_report.html",
    ]
    assert all(path.is_relative_to(tmp_path) and path.stat().st_size for path in user.front.written)


def test_every_kind_of_file_from_one_dialog(folded, tmp_path):
    folded.press("Ctrl+E")
    dialog = folded.front
    folded.choose(dialog.rows["out"].suffix, ".xlsx")
    folded.choose(dialog.rows["report"].suffix, ".pdf")
    folded.click("Lookup table")
    folded.click("Project")
    folded.click("Export")
    sheet = openpyxl.load_workbook(tmp_path / "claims_folds.xlsx").active
    labelled = {(row[0], str(row[-1])) for row in sheet.iter_rows(min_row=2, values_only=True)}
    assert labelled == set(map(tuple, read(tmp_path / "claims_lookup.csv")[1:]))
    assert (tmp_path / "claims_report.pdf").read_bytes().startswith(b"%PDF")
    assert folded.session.project == tmp_path / "claims.foldstudio"


def test_existing_files_are_replaced_only_when_the_user_says_so(folded, tmp_path):
    target = tmp_path / "claims_folds.csv"
    target.write_text("mine")
    folded.click("Export…")
    folded.click("Report")
    folded.click("Export")
    assert "already exists" in folded.sees() and target.read_text() == "mine"
    folded.click("Replace it")
    assert len(read(target)) == 241


def test_bad_targets_are_refused_in_the_dialog(folded, claims, tmp_path):
    before = claims.read_bytes()
    folded.click("Export…")
    folded.fill(folded.front.rows["out"].name, "claims")
    folded.click("Export")
    assert "never overwritten" in folded.sees()
    folded.fill(folded.front.folder, str(tmp_path / "nowhere"))
    folded.click("Export")
    assert "there is no folder" in folded.sees()
    assert claims.read_bytes() == before and not list(tmp_path.glob("*.html"))


def test_the_copied_command_writes_the_same_table(folded, tmp_path):
    folded.type("seed", "7")
    folded.click("Export…")
    folded.click("Report")
    folded.click("Copy as command")
    folded.click("Export")
    table = tmp_path / "claims_folds.csv"
    from_window = table.read_bytes()
    table.unlink()
    subprocess.run([sys.executable, "-m", *shlex.split(QApplication.clipboard().text())], check=True)
    assert table.read_bytes() == from_window


def test_on_windows_the_shell_is_asked_for_only_where_it_matters(user, write_csv, claims_rows, monkeypatch, tmp_path):
    monkeypatch.setattr("foldstudio.base.system.shells.ON_WINDOWS", True)
    user.open(write_csv("my claims.csv", claims_rows))
    user.click('Group by "Policy", predict "Claim"')
    user.click("Export…")
    user.click("Copy as command")
    assert 'my claims.csv" --group Policy' in QApplication.clipboard().text()
    dialog = user.front
    user.fill(dialog.folder, str(tmp_path / "$5"))
    for shell, quote in (("PowerShell", "'"), ("Command Prompt", '"')):
        user.click("Command copied")
        user.click(f"Copy for {shell}")
        assert f"--out {quote}" in QApplication.clipboard().text() and user.front is dialog
