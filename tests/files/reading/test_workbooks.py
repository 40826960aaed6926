import datetime as dt
import zipfile
from pathlib import Path

import pyarrow as pa
import pytest

from foldstudio.base.errors import InputError
from foldstudio.files.reading.read import read_table
from foldstudio.table.read_settings import ReadSettings
from tests.files.reading.samples import DATA, HEADER, findings_of, rows_of, write_workbook

# Saved by LibreOffice, and the XLSX then encrypted by msoffcrypto-tool.
# Each holds ROWS with its first two IDs merged; the password is "secret".
SAVED = Path(__file__).parent / "saved"
ROWS = [HEADER, *DATA]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def write_ods(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Data">'
            f"{''.join(rows)}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_row(*cells, repeated=1):
    return f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}</table:table-row>'


def ods_cell(value, more=""):
    return f'<table:table-cell office:value-type="float" office:value="{value}" {more}/>'


def test_a_column_of_one_type_keeps_it(path):
    day, moment = dt.date(2024, 1, 31), dt.datetime(2024, 1, 31, 8, 30)
    rows = [list("abcdef"), [123456789012345, 1e-12, day, moment, True, "007"], [7, 2, None, day, False, "7"]]
    table = read_table(write_workbook(path, {"Data": rows}))
    types = [pa.int64(), pa.float64(), pa.date32(), pa.timestamp("us"), pa.bool_(), pa.string()]
    assert [column.cells.type for column in table.columns] == types
    assert [column.cells[0].as_py() for column in table.columns] == rows[1]


def test_a_mixed_column_is_text_with_its_types_beside(path):
    cells = ["007", 7, 1.5, dt.date(2024, 1, 31), True, None]
    column = read_table(write_workbook(path, {"Data": [["id", "y"], *([cell, 1] for cell in cells)]})).column("id")
    assert column.cells.to_pylist() == ["007", "7", "1.5", "2024-01-31", "TRUE", None]
    assert column.typed.field("number").to_pylist() == [None, 7, 1.5, None, None, None]


def test_the_fullest_visible_sheet_is_read(path):
    def finish(book):
        book.get_worksheet_by_name("Archive").hide()
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Claims!$C$2:$C$5"})
        book.add_chartsheet("Chart").set_chart(chart)
        book.get_worksheet_by_name("Claims").set_row(2, options={"hidden": True})

    write_workbook(path, {"Cover": [["Read me"]], "Empty": [], "Archive": ROWS + DATA, "Claims": ROWS}, finish)
    table = read_table(path)
    assert (table.source.sheet, table.source.sheets) == ("Claims", ("Cover", "Empty", "Archive", "Claims"))
    assert rows_of(table) == DATA
    assert '"Claims"' in findings_of(table)["sheet-chosen"].message
    assert len(read_table(path, ReadSettings(sheet="archive"))) == 8
    for sheet, message in (("Empty", 'Sheet "Empty" of "book.xlsx" is empty'), ("Other", 'no sheet "Other".*"Cover"')):
        with pytest.raises(InputError, match=message):
            read_table(path, ReadSettings(sheet=sheet))


def test_merged_cells_cover_their_rows(path):
    def merge(book):
        book.worksheets()[0].merge_range("B4:B5", "P1")

    table = read_table(write_workbook(path, {"Data": ROWS}, merge, at=(2, 1)))
    assert [column.merged for column in table.columns] == [((0, 1),), (), ()]


def test_a_name_merged_through_two_header_rows(path):
    def merge(book):
        book.worksheets()[0].merge_range("A1:A2", "id")
        book.worksheets()[0].merge_range("B1:C1", "Amounts")

    table = read_table(write_workbook(path, {"Data": [[], [None, "paid", "due"], ["A", 1, 2], ["B", 3, 4]]}, merge))
    assert (table.names, table.source.header_row, len(table)) == (("id", "paid", "due"), 2, 2)


def test_xls():
    table = read_table(SAVED / "merged.xls")
    assert rows_of(table) == [DATA[0], ["", *DATA[1][1:]], *DATA[2:]]
    assert (table.source.format, table.columns[0].merged) == ("xls", ((0, 1),))


@pytest.mark.parametrize("name", ["protected.xls", "protected.xlsx"])
def test_a_password_is_named_as_the_cause(name):
    with pytest.raises(InputError, match="protected by a password"):
        read_table(SAVED / name)


def test_merged_cells_in_ods(tmp_path):
    rows = [
        ods_row(ods_cell(1), ods_cell(5)),
        ods_row(ods_cell(2, 'table:number-rows-spanned="3"'), ods_cell(6)),
        ods_row("<table:covered-table-cell/>", ods_cell(7), repeated=2),
    ]
    assert read_table(write_ods(tmp_path / "book.ods", rows)).columns[0].merged == ((1, 3),)


@pytest.mark.parametrize(
    ("cell", "code"),
    [("XFD1048576", "rows-set-aside"), ("Z1048576", "rows-set-aside"), ("XFD3", "columns-set-aside")],
)
def test_a_far_stray_cell_is_set_aside(path, cell, code):
    table = read_table(write_workbook(path, {"Data": ROWS}, lambda book: book.worksheets()[0].write(cell, "x"), (1, 1)))
    assert (rows_of(table), table.row_numbers.tolist(), table.source.first_column) == (DATA, [3, 4, 5, 6], 1)
    assert code in findings_of(table)


def test_an_empty_column_within_a_table_survives_a_far_cell(path):
    rows = [["id", None, "y"], ["A", None, 1], ["B", None, 2]]
    write_workbook(path, {"Data": rows}, lambda book: book.worksheets()[0].write("XFD1048576", "x"))
    assert read_table(path).names == ("id", "Column 2", "y")


def test_a_far_cell_in_ods_is_refused_by_its_place(tmp_path):
    gap = '<table:table-cell table:number-columns-repeated="25"/>'
    rows = [ods_row(ods_cell(1)), ods_row(gap, repeated=1_048_574), ods_row(gap, ods_cell(2))]
    with pytest.raises(InputError, match="spans A1:Z1048576"):
        read_table(write_ods(tmp_path / "book.ods", rows))
    assert len(read_table(write_ods(tmp_path / "book.ods", rows[:2]))) == 1
