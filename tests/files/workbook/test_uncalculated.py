import zipfile

import pytest

from foldstudio.base.errors import InputError
from foldstudio.files.read import read_table
from foldstudio.table.derive import derive_dataset
from tests.files.samples import findings_of, rows_of, write_workbook
from tests.files.workbook.test_read import ods_cell, ods_row, write_ods

ROWS = [["id", "x", "y"], ["A", 0], ["B", 0], ["C", 0]]


def with_formulas(path, stored):
    def finish(book):
        for row, value in enumerate(stored, start=1):
            book.worksheets()[0].write_formula(row, 2, f"=B{row + 1}*2", None, value)

    return write_workbook(path, {"Data": ROWS}, finish)


def test_zeros_that_stand_in_for_values_are_blank_and_cannot_be_used(tmp_path):
    table = read_table(with_formulas(tmp_path / "book.xlsx", [0, 0, 0]))
    assert (rows_of(table), table.uncalculated) == ([[name, "0", ""] for name in "ABC"], ("y",))
    assert "uncalculated-formulas" in findings_of(table)
    with pytest.raises(InputError, match="never calculated"):
        derive_dataset(table, outcome="y")


def test_an_array_formula_covers_its_range(tmp_path):
    rows = [["id", "x", "y"], ["A"], ["B"]]
    write_workbook(
        path := tmp_path / "book.xlsx",
        {"Data": rows},
        lambda book: book.worksheets()[0].write_array_formula("B2:C3", "{=1+1}"),
    )
    assert read_table(path).uncalculated == ("x", "y")


def test_zeros_among_other_values_are_real(tmp_path):
    table = read_table(with_formulas(tmp_path / "book.xlsx", [0, 2, 0]))
    assert ([row[2] for row in rows_of(table)], table.uncalculated) == (["0", "2", "0"], ())


def test_zeros_of_a_calculated_workbook_are_real(tmp_path):
    path = with_formulas(tmp_path / "book.xlsx", [0, 0, 0])
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b' fullCalcOnLoad="1"', b""))
    table = read_table(tmp_path / "saved.xlsx")
    assert ([row[2] for row in rows_of(table)], table.uncalculated) == (["0", "0", "0"], ())


def test_an_ods_formula_without_a_value(tmp_path):
    bare = '<table:table-cell table:formula="of:=1+1"/>'
    rows = [ods_row(ods_cell(1), ods_cell(5)), ods_row(ods_cell(2), bare), ods_row(ods_cell(3), ods_cell(5))]
    assert read_table(write_ods(tmp_path / "book.ods", rows)).uncalculated == ("Column 2",)
