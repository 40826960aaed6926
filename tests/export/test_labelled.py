import os
from datetime import date, datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from foldstudio.base.errors import InputError
from foldstudio.base.progress import watched_by
from foldstudio.files.writing.new_table import WRITING
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from foldstudio.table.frames import table_from_frame
from tests.export.studies import CLAIMS, csv_rows, export, labels_of, sheet_rows, study_of


def parquet_column(tmp_path, cells, delimiter=";", **settings):
    lines = [f"policy{delimiter}x", *(f"P{row}{delimiter}{cell}" for row, cell in enumerate(cells))]
    study = study_of(tmp_path / "data.csv", "\n".join(lines), delimiter=delimiter, header_row=1, **settings)
    export(study, out=tmp_path / "out.parquet")
    return pq.read_table(tmp_path / "out.parquet")["x"].to_pylist()


def test_a_sheet_has_ids_as_text_and_amounts_and_folds_as_numbers(tmp_path):
    study = study_of(tmp_path / "data.csv", "policy,claim\n12,10.5\n12,NA\n13,-4\n14,\n")
    export(study, out=tmp_path / "out.xlsx")
    rows = zip(["12", "12", "13", "14"], [10.5, "NA", -4, None], map(int, labels_of(study)), strict=True)
    assert sheet_rows(tmp_path / "out.xlsx") == [["policy", "claim", "fold"], *map(list, rows)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "NA", "-3"], [1, None, -3]),
        (["1,5", "1.234,25", ""], [1.5, 1234.25, None]),
        (["0.30000000000000004", "1e-05", ".5"], [0.30000000000000004, 1e-5, 0.5]),
        (["2020-02-29", "", "1850-01-01"], [date(2020, 2, 29), None, date(1850, 1, 1)]),
        (["2020-02-29 10:30", "2020-03-01"], [datetime(2020, 2, 29, 10, 30), datetime(2020, 3, 1)]),
        (["TRUE", "false"], [True, False]),
    ],
)
def test_text_gets_its_type(tmp_path, cells, expected):
    assert [(type(one), one) for one in parquet_column(tmp_path, cells)] == [(type(one), one) for one in expected]


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "8"],
        ["9000000000000001", "5"],
        ["0.99999999999999999", "1.5"],
        ["1.1", "1.10"],
        ["12E3", "4"],
        ["1e+400", "4"],
        ["+4412345", "5"],
        ["$5", "12%"],
        ["1.2.3", "4"],
        ["1,5", "1.5"],
        ["03/04/2020", "04/04/2020"],
        ["2021-02-30", "2021-02-01"],
        ["NA", "NA"],
    ],
)
def test_text_that_would_lose_something_stays_text(tmp_path, cells):
    assert parquet_column(tmp_path, cells) == cells


def test_an_outcome_is_a_number_however_it_is_spelled(tmp_path):
    assert parquet_column(tmp_path, ["1.1", "1.10", "2", "3"], outcome="x") == [1.1, 1.1, 2, 3]


def test_the_test_part_is_text_among_numbered_folds(tmp_path):
    export(study_of(tmp_path / "data.csv", CLAIMS, test_share=0.3), out=tmp_path / "out.xlsx")
    assert {row[-1] for row in sheet_rows(tmp_path / "out.xlsx")[1:]} == {1, 2, "test"}


def test_an_excluded_row_keeps_its_place_and_has_no_label(tmp_path):
    study = study_of(tmp_path / "data.csv", "policy,claim\nA,1\n,2\nB,3\n", blank_ids="exclude")
    export(study, out=tmp_path / "out.tsv")
    assert csv_rows(tmp_path / "out.tsv", "\t")[2] == ["", "2", ""]


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.xlsx"])
def test_kept_folds_get_their_blanks_filled_and_no_new_column(tmp_path, name):
    text = "policy,fold,claim\nA,1,5\nA,,6\nB,2,7\nB,NA,8\n"
    export(study_of(tmp_path / "data.csv", text, keep_folds="fold"), out=tmp_path / name)
    read = (
        pd.read_excel(tmp_path / name, engine="openpyxl")
        if name == "out.xlsx"
        else pd.read_csv(tmp_path / name, sep=r"[,\t]", engine="python")
    )
    assert read.to_dict("list") == {"policy": list("AABB"), "fold": [1, 1, 2, 2], "claim": [5, 6, 7, 8]}


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_apostrophes_are_counted_and_can_be_turned_off(tmp_path, name):
    study = study_of(tmp_path / "data.csv", "policy,note\nA,=1+1\nB,-5\nC,@x\n")
    (note,) = export(study, out=tmp_path / name).notes
    assert note.startswith(f"2 text cells in {name} got a leading apostrophe")
    assert export(study, out=tmp_path / name, exact_text=True, force=True).notes == ()
    assert "'" not in (tmp_path / name).read_text()


def test_a_frame_keeps_its_types_and_its_text(tmp_path):
    frame = pd.DataFrame({"policy": [1, 1, 2], "code": ["10", "11", None], "paid": [0.5, None, 2.0]})
    study = make_study(table_from_frame(frame), Settings(group="policy", folds=2))
    export(study, out=tmp_path / "out.parquet", lookup=tmp_path / "l.csv")
    read = pq.read_table(tmp_path / "out.parquet")
    assert read.drop_columns("fold").to_pydict() == pa.table(frame).to_pydict()
    assert read["fold"].to_pylist() == list(map(int, labels_of(study)))


@pytest.mark.parametrize(
    ("source", "delimiter", "target", "header"),
    [
        ("data.csv", ";", "out.CSV", "policy;claim;fold"),
        ("data.csv", ";", "out.tsv", "policy\tclaim\tfold"),
        ("data.txt", "\t", "out.csv", "policy,claim,fold"),
        ("data.txt", "|", "out.txt", "policy|claim|fold"),
    ],
)
def test_the_suffix_decides_between_a_copy_and_a_clean_table(tmp_path, source, delimiter, target, header):
    export(study_of(tmp_path / source, CLAIMS.replace(",", delimiter)), out=tmp_path / target)
    assert (tmp_path / target).read_text().splitlines()[0] == header


def test_a_changed_source_is_not_copied_even_if_its_size_and_time_are_the_same(tmp_path):
    source = tmp_path / "data.csv"
    study, status = study_of(source, CLAIMS), source.stat()
    source.write_bytes(CLAIMS.replace("B2", "C3").encode())
    os.utime(source, ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(InputError, match="has changed since it was read"):
        export(study, out=tmp_path / "out.csv")
    assert not (tmp_path / "out.csv").exists()
    assert "as they were then" in export(study, out=tmp_path / "out.xlsx").notes[0]


def test_a_source_that_changes_while_it_is_copied_is_noticed(tmp_path):
    def meddle(activity, _):
        if activity == WRITING:
            (tmp_path / "data.csv").write_text(CLAIMS + "E5,1\n")

    study = study_of(tmp_path / "data.csv", CLAIMS)
    with watched_by(meddle), pytest.raises(InputError, match="has changed since it was read"):
        export(study, out=tmp_path / "out.csv")


def test_a_source_that_is_gone_is_named(tmp_path):
    study = study_of(tmp_path / "data.csv", CLAIMS)
    (tmp_path / "data.csv").unlink()
    with pytest.raises(InputError, match="moved or deleted"):
        export(study, out=tmp_path / "out.csv")


def test_only_a_workbook_with_macros_is_written_as_one(tmp_path):
    with pytest.raises(InputError, match=r"end in \.xlsx"):
        export(study_of(tmp_path / "data.csv", CLAIMS), out=tmp_path / "out.xlsm")


def test_a_clean_table_from_a_workbook_has_merged_ids_on_every_row_and_no_errors(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "data.xlsm") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["policy", "claim"])
        sheet.merge_range("A2:A3", "007")
        sheet.write_column("A4", ["B", "C"])
        sheet.write_column("B2", [1.5, "NA", 0, 4])
        sheet.write_formula("B4", "=1/0", None, "#DIV/0!")
    study = study_of(tmp_path / "data.xlsm")
    assert "as .xlsm to keep them" in export(study, out=tmp_path / "out.xlsx").notes[0]
    expected = [["007", 1.5], ["007", "NA"], ["B", None], ["C", 4]]
    assert [row[:2] for row in sheet_rows(tmp_path / "out.xlsx")[1:]] == expected
    export(study, out=tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["claim"].to_pylist() == [1.5, None, None, 4]
