"""Exported files keep each row's ID, and write a column's times in one form."""

import datetime as dt

import openpyxl
import pandas as pd
import pytest

from foldstudio import audit_folds, make_folds
from foldstudio.files.writing.new_table import NewTable

HOURS = pd.date_range("2024-01-01 20:00", periods=12, freq="h")
IN_FULL = [f"{hour:%Y-%m-%d %H:%M:%S}" for hour in HOURS]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def workbook(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save("data.xlsx")
    return "data.xlsx"


def split_rows(plan):
    return pd.concat(pd.read_csv(path) for path in plan.export(split_files="splits"))


def written(name, column="t"):
    return pd.read_csv(name, dtype=str, keep_default_na=False)[column].tolist()


@pytest.mark.parametrize("form", ["blank", "ditto", "pattern", "merged"])
def test_split_files_have_each_rows_id(form):
    blank = "ditto" if form == "ditto" else None
    rows = [[blank if row % 3 else 100 + row // 3, 2020 + row % 3, row] for row in range(30)]
    merged = [f"A{row}:A{row + 2}" for row in range(2, 32, 3) if form == "merged"]
    settings = {
        "blank": {"blank_ids": "fill-down"},
        "ditto": {"blank_ids": "fill-down", "missing": ["ditto"]},
        "pattern": {"blank_ids": "fill-down", "group_pattern": r"1(\d\d)"},
        "merged": {},
    }[form]
    data = workbook([["id", "year", "row"], *rows], merged)
    found = split_rows(make_folds(data, group="id", target="later", time="year", folds=2, **settings))
    assert found["id"].tolist() == (100 + found["row"] // 3).tolist()


def test_split_files_have_both_parts_of_a_filled_down_id_and_a_merged_year():
    rows = [[None if row % 10 else row // 10, None if row % 2 else row, None, row] for row in range(30)]
    rows[0][2], rows[11][2], rows[22][2] = 2020, 2021, 2022
    data = workbook([["site", "id", "year", "row"], *rows], ["C2:C12", "C13:C23", "C24:C31"])
    settings = {"blank_ids": "fill-down", "time": "year", "target": "later", "folds": 2}
    found = split_rows(make_folds(data, group=["site", "id"], **settings))
    expected = [[row // 10, row - row % 2, 2020 + row // 11, row] for row in found["row"]]
    assert found.to_numpy().tolist() == expected


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (HOURS, IN_FULL),
        (HOURS.tz_localize("UTC"), [f"{one}Z" for one in IN_FULL]),
        (HOURS.normalize(), [one[:10] for one in IN_FULL]),
        ([HOURS[0] + pd.Timedelta("250ms"), *HOURS[1:]], [f"{IN_FULL[0]}.25", *(f"{one}.00" for one in IN_FULL[1:])]),
    ],
)
def test_a_column_of_timestamps_is_written_in_one_form(times, expected, monkeypatch):
    blocks = NewTable.blocks
    monkeypatch.setattr(NewTable, "blocks", lambda table: blocks(table, cells=1))
    make_folds(pd.DataFrame({"id": range(12), "t": times}), group="id").export("out.csv", split_files="splits")
    assert written("out.csv") == expected
    assert sorted(written("splits/split_1_train.csv") + written("splits/split_1_validate.csv")) == sorted(expected)


def test_a_workbook_shows_midnight_like_the_other_times(monkeypatch):
    blocks = NewTable.blocks
    monkeypatch.setattr(NewTable, "blocks", lambda table: blocks(table, cells=1))
    make_folds(pd.DataFrame({"id": range(12), "t": HOURS}), group="id").export("out.xlsx")
    assert len({cell.number_format for cell in openpyxl.load_workbook("out.xlsx").active["B"][1:]}) == 1


def test_midnight_keeps_its_time_among_a_workbooks_other_cells():
    rows = [[place, hour.to_pydatetime()] for place, hour in enumerate(HOURS)]
    make_folds(workbook([["id", "t"], [20, "unknown"], *rows]), group="id").export("out.csv")
    assert written("out.csv") == ["unknown", *IN_FULL]


def test_midnight_keeps_its_time_in_stacked_files():
    frame = pd.DataFrame({"id": range(12), "t": HOURS})
    frame[:6].to_csv("train.csv", index=False)
    frame[6:].to_parquet("test.parquet")
    audit_folds(["train.csv", "test.parquet"], group="id").export("out.csv")
    assert written("out.csv") == IN_FULL


def test_a_lookup_of_timestamps_still_matches_at_midnight():
    frame = pd.DataFrame({"t": HOURS})
    first = make_folds(frame, group="t")
    first.export(lookup="l.csv")
    second = make_folds(pd.concat([frame, frame + dt.timedelta(days=9)]), group="t", keep_from="l.csv", seed=5)
    second.export(lookup="next.csv")
    assert second.labels[:12].tolist() == first.labels.tolist()
    assert written("l.csv") == IN_FULL == written("next.csv")[:12] and len(written("next.csv")) == 24
