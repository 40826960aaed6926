"""Rows that are kept or dropped by number, from the command line to the export and the project."""

import csv
from pathlib import Path

import openpyxl
import pytest

from foldstudio import make_folds, open_project
from foldstudio.base.errors import InputError
from tests.studies import portfolio

ROWS = [["Claims 2024"], ["policy", "loss"], ["", "EUR"]]
for n in range(10):
    ROWS += [[f"P{n}", 10.25 * n], [f"P{n}", 7.5], [f"P{n} Total", 10.25 * n + 7.5]]
ROWS += [["Source: the register"]]
# Row 9 is the total of P1, and rows 4, 10 and 11 are data.
LABELLED = sorted({n for n in range(4, 34) if n % 3} - {4, 10, 11} | {9})


def write(path):
    if path.suffix == ".csv":
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in ROWS))
        return
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(path)


def cells(path):
    if path.suffix == ".csv":
        return list(csv.reader(path.read_text().splitlines()))
    return list(openpyxl.load_workbook(path).active.values)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_labels_land_on_the_rows_that_were_read(foldstudio, suffix):
    write(Path(f"in.{suffix}"))
    settings = "--group policy --folds 3 --keep-rows 9 --drop-rows 4 --drop-rows 10-11"
    assert foldstudio(f"make in.{suffix} {settings} --out out.{suffix} --project p.foldstudio").status == 0
    labels = {n: row[2] for n, row in enumerate(cells(Path(f"out.{suffix}")), 1) if n > 2 and any(row[2:])}
    opened = open_project("p.foldstudio")
    assert list(labels) == LABELLED == opened._study.table.row_numbers.tolist()
    assert list(map(str, labels.values())) == list(map(str, opened.labels))


def test_a_project_keeps_its_rows_whatever_a_later_rule_says(foldstudio, monkeypatch):
    write(Path("in.csv"))
    plan = make_folds("in.csv", group="policy", folds=3, drop_rows=[4, "10-11"], keep_rows=9)
    plan.export(project="p.foldstudio")
    monkeypatch.setattr(
        "foldstudio.files.layout.locate.find_totals", lambda _, __, rows, ___: (rows % 2 == 0, rows < 0)
    )
    assert open_project("p.foldstudio")._study.table.row_numbers.tolist() == LABELLED


def test_a_frame_has_no_rows_to_drop_by_number():
    with pytest.raises(InputError, match="no use for drop_rows"):
        make_folds(portfolio(), group="policy", drop_rows=3)
