import pandas as pd
import pyarrow.parquet as pq
import pytest

import foldstudio
from foldstudio.files.read import read_table
from tests.files.samples import rows_of, write_workbook


def exported(source, target, **settings):
    foldstudio.make_folds(source, group="id", folds=2, **settings).export(target)
    return target


@pytest.mark.parametrize(
    ("separator", "cells", "expected"),
    [
        (",", ["1,2", "3"], None),
        (",", ["101,202", "102,203"], None),
        ("\t", ["1,2", "3"], None),
        (";", ["1.100", "2.101"], None),
        (";", ["1,5", "3"], [1.5, 3]),
        (",", ["1,234.5", "1,000"], [1234.5, 1000]),
    ],
)
def test_an_unused_column_in_doubt_stays_text(tmp_path, separator, cells, expected):
    loss = "0,5" if separator == ";" else "0.5"
    pd.DataFrame({"id": ["A", "B"], "loss": loss, "x": cells}).to_csv(tmp_path / "a.csv", sep=separator, index=False)
    assert pq.read_table(exported(tmp_path / "a.csv", tmp_path / "b.parquet"))["x"].to_pylist() == (expected or cells)


def test_a_merged_number_stays_on_one_row(tmp_path):
    def merge(book):
        for column, value in enumerate([7, "north", 10.5]):
            book.worksheets()[0].merge_range(1, column, 2, column, value)

    rows = [["id", "region", "loss", "n"], [None, None, None, 1], [None, None, None, 2], [8, "east", 20, 3]]
    copy = read_table(exported(write_workbook(tmp_path / "a.xlsx", {"Data": rows}, merge), tmp_path / "b.csv"))
    assert [row[:3] for row in rows_of(copy)] == [["7", "north", "10.5"], ["7", "north", ""], ["8", "east", "20"]]


def test_periods_are_text_in_csv_and_periods_in_parquet(tmp_path):
    frame = pd.DataFrame({"id": ["A", "B"], "month": pd.period_range("2020-01", periods=2, freq="M")})
    frame.to_parquet(source := tmp_path / "a.parquet")
    assert pd.read_csv(exported(source, tmp_path / "b.csv"))["month"].tolist() == ["2020-01", "2020-02"]
    assert pd.read_parquet(exported(source, tmp_path / "b.parquet"))["month"].equals(frame["month"])


def test_a_named_index_is_the_group_and_is_exported(tmp_path):
    frame = pd.DataFrame({"id": ["A", "B"], "y": [1, 2]})
    assert pd.read_csv(exported(frame.set_index("id"), tmp_path / "b.csv"))[["id", "y"]].equals(frame)


@pytest.mark.parametrize("separator", ", ")
def test_a_table_from_r_keeps_its_short_header(tmp_path, separator):
    (tmp_path / "a.txt").write_text('"id" "y"\n"1" "A" 5\n"2" "B" 6\n'.replace(" ", separator))
    copy = exported(tmp_path / "a.txt", tmp_path / "b.txt")
    assert copy.read_text().startswith('"id" "y" fold\n"1" "A" 5 '.replace(" ", separator))
    assert read_table(copy).names == ("Column 1", "id", "y", "fold")
