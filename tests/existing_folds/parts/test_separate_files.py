"""Parts that are kept in separate files are audited as one table."""

import datetime as dt
import hashlib
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from foldstudio import InputError, audit_folds, make_folds, open_project
from foldstudio.cli.main import run
from foldstudio.existing_folds.parts.names import names_from_paths
from foldstudio.existing_folds.parts.read import read_parts
from foldstudio.report.command import command_for
from foldstudio.table.dates.column import read_dates
from foldstudio.table.numbers.column import read_numbers
from foldstudio.table.read_settings import ReadSettings
from tests.studies import portfolio


@pytest.fixture(autouse=True)
def two_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.csv").write_text("id,x,y\n007,1.5,0\n8,2.5,1\n9,3.5,0\n10,0.5,1\n")
    Path("test.csv").write_text("Y;ID;x\n1;11;4,5\n0;12;5,5\n")


def stack(*names):
    return read_parts([Path(name) for name in names], None, ReadSettings())


@pytest.mark.parametrize(
    ("files", "parts"),
    [
        ("patients_test.csv patients_train.csv", "test,train"),
        ("X_val.xlsx X_train.csv.gz XTest.sav", "validate,train,test"),
        ("model_train_2020.csv model_hold-out_2021.csv", "train,test"),
        ("split_1_train.csv split_1_validate.csv test.csv", "train,validate,test"),
        ("fold2.csv fold1.csv test.csv", "fold 2,fold 1,test"),
        ("fold1_test.csv fold2_test.csv", "fold 1,fold 2"),
        ("test/data.csv train/data.csv", "test,train"),
        ("dev.csv test.csv", "train,test"),
        ("a.csv b.csv", None),
        ("contest.csv restrained.csv", None),
        ("val.csv test.csv", None),
        ("train.csv test.csv extra.csv", None),
        ("split_1_train.csv split_2_train.csv split_1_validate.csv", None),
    ],
)
def test_names_settle_the_parts_or_nothing(files, parts):
    assert names_from_paths([Path("/data", name) for name in files.split()]) == (parts and parts.split(","))


def test_a_shared_id_fails_whatever_its_type_and_the_row_is_that_of_its_file():
    assert audit_folds(["test.csv", "train.csv"], group="id").passed
    pd.DataFrame({"x": [1.0, 2.0], "id": [11, 7]}).to_excel("X_val.xlsx", index=False)
    folds = audit_folds(["X_val.xlsx", "train.csv"], group="id", outcome="y")
    messages = {finding.code: finding.message for finding in folds.findings}
    assert not folds.passed
    assert "rows 2 of X_val.xlsx and 3 of X_val.xlsx" in messages["missing-outcome"]
    assert '"X_val.xlsx" lacks the column "y"' in messages["columns-differ"]


def test_each_file_keeps_its_own_decimal_mark_and_order_of_dates():
    Path("train.csv").write_text("id,sum,rate,day\n1,1.234,0.5,03/25/2020\n2,2.5,1.5,01/02/2020\n")
    Path("test.csv").write_text("id;sum;rate;day\n3;1.234;0,5;25/03/2020\n4;950;2,25;01/02/2020\n")
    table = stack("train.csv", "test.csv")
    assert read_numbers(table, "sum").values.tolist() == [1.234, 2.5, 1234, 950]
    assert table.column("rate").cells.to_pylist() == ["0.5", "1.5", "0.5", "2.25"]
    days = [(3, 25), (1, 2), (3, 25), (2, 1)]
    assert read_dates(table, table.column("day")).to_pylist() == [dt.datetime(2020, *day) for day in days]
    Path("test.csv").write_text("id,day\n3,01/02/2020\n4,03/04/2020\n")
    with pytest.raises(InputError, match=r"test\.csv: The dates"):
        audit_folds(["train.csv", "test.csv"], group="id", time="day")


def test_the_labelled_table_has_one_decimal_mark_and_a_shared_text_stays_one_id():
    Path("test.csv").write_text("id;x;y\n11;1.234,5;1\n12;2.345;0\n")
    audit_folds(["train.csv", "test.csv"], group="id").export("all.csv")
    assert pd.read_csv("all.csv")["x"].tolist() == [1.5, 2.5, 3.5, 0.5, 1234.5, 2345]
    Path("train.csv").write_text("id,x\n1.234,0.5\n1.5,1.5\n")
    Path("test.csv").write_text("id;x\n1.234;0,5\n950;1,5\n")
    assert not audit_folds(["train.csv", "test.csv"], group="id").passed


def test_frames_are_named_by_a_dict_or_by_parts():
    train, test = pd.DataFrame({"id": ["007", "8"], "part": 1}), pd.DataFrame({"id": [7, 9], "part": 2})
    assert not audit_folds({"train": train, "test": test}, group="id").passed
    folds = audit_folds([test[1:], train], parts=["test", "train"], group="id")
    assert folds.passed and [part["rows"] for part in folds.summary()["parts"]] == [1, 2]
    with pytest.raises(InputError, match="do not settle"):
        audit_folds([train, test], group="id")
    with pytest.raises(InputError, match=r"table 2: .* rounded"):
        audit_folds({"train": train, "test": test.assign(id=[2.0**60, 1.0])}, group="id")


def test_no_id_is_filled_down_into_the_next_file():
    Path("test.csv").write_text("id,x,y\n,1,1\n12,2,0\n")
    with pytest.raises(InputError, match=r"row 2 of test\.csv"):
        audit_folds(["train.csv", "test.csv"], group="id", blank_ids="fill-down")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("make train.csv test.csv", "Folds are made from one file"),
        ("audit train.csv ./train.csv --parts train,test", "given twice"),
        ("audit train.csv other.csv", "--parts"),
        ("audit train.csv other.csv --parts train,test", '"other.csv" has no column "id"'),
        ("audit train.csv test.csv --parts train", "need 2 names"),
        ("audit train.csv test.csv --parts val,test", "a part to train on"),
        ("audit train.csv test.csv --drop-rows 2", "rows of one file"),
        ("audit train.csv test.csv --sheet A", "has a use for it"),
        ("audit train.csv test.csv --fold-column y", "no fold column"),
        ("audit train.csv gone_test.csv", "There is no file"),
        ("audit train.csv test.csv --split-files . --force", "never overwritten"),
    ],
)
def test_bad_input_is_refused(words, message, capsys):
    Path("other.csv").write_text("key,y\n1,1\n2,0\n")
    assert run([*words.split(), "--group", "id"]) == 2
    assert message in " ".join(capsys.readouterr().err.split())


def test_no_export_overwrites_a_part_and_the_labelled_table_holds_all():
    folds = audit_folds(["train.csv", "test.csv"], group="id")
    for name in ("train.csv", "test.csv"):
        with pytest.raises(InputError, match="never overwritten"):
            folds.export(name, force=True)
    folds.export("all.csv")
    assert pd.read_csv("all.csv")["part"].tolist() == ["train"] * 4 + ["test"] * 2
    assert audit_folds("all.csv", fold_column="part", group="id").fingerprint == folds.fingerprint


def test_the_report_names_each_file_and_its_command_works(capsys, qapp):
    folds = audit_folds({"test": "train.csv", "train": "test.csv"}, group="id", outcome="y")
    folds.export(report="report.html")
    for name in ("train.csv", "test.csv"):
        assert hashlib.sha256(Path(name).read_bytes()).hexdigest() in Path("report.html").read_text(encoding="utf-8")
    assert run([*shlex.split(command_for(folds._study, folders=False))[1:], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["fingerprint"] == folds.fingerprint


@pytest.mark.parametrize("grouping", [{"group": "id"}, {"no_group": True}])
def test_a_project_finds_and_verifies_every_file(grouping):
    folds = audit_folds(["train.csv", "test.csv"], outcome="y", **grouping)
    folds.export(project="audit.foldstudio")
    Path("moved").mkdir()
    for name in ("train.csv", "test.csv", "audit.foldstudio"):
        shutil.move(name, "moved")
    assert open_project("moved/audit.foldstudio").summary()["folds"] == folds.summary()["folds"]
    shutil.move("moved/audit.foldstudio", ".")
    with pytest.raises(InputError, match="is not at"):
        open_project("audit.foldstudio")
    Path("moved/test.csv").write_text("id,x,y\n11,4.5,1\n12,5.5,0\n")
    assert open_project("audit.foldstudio", "moved/train.csv").fingerprint == folds.fingerprint
    Path("moved/test.csv").write_text("id,x,y\n11,4.5,0\n12,5.5,0\n")
    with pytest.raises(InputError, match=r'"test\.csv" has changed'):
        open_project("audit.foldstudio", "moved")


def test_one_split_of_our_own_files_is_sound():
    make_folds(portfolio(60), group="policy", outcome="claim", test_share=0.2).export(split_files="out")
    files = ["out/split_2_validate.csv", "out/test.csv", "out/split_2_train.csv"]
    folds = audit_folds(files, group="policy", outcome="claim")
    assert folds.passed and folds.summary()["rows"] == len(portfolio(60))


def test_no_code_is_given_where_a_pattern_leaves_rows_out(qapp):
    frame = pd.DataFrame({"file": [*(f"P{n}_a" for n in range(8)), "odd"], "fold": np.arange(9) % 2 + 1})
    audit_folds(frame, fold_column="fold", group="file", group_pattern=r"(P\d)_", blank_ids="exclude").export(
        report="report.html", appendix=True
    )
    assert "No code is given" in Path("report.html").read_text(encoding="utf-8")
