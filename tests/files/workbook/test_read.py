import datetime as dt
import struct
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pytest

from foldstudio.base.errors import InputError
from foldstudio.files.read import read_table
from foldstudio.table.derive import derive_dataset
from foldstudio.table.read_settings import ReadSettings
from tests.files.samples import DATA, HEADER, findings_of, rows_of, write_workbook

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
@pytest.mark.parametrize("suffix", ["", ".csv"])
def test_a_password_is_named_as_the_cause(tmp_path, name, suffix):
    path = tmp_path / (name + suffix)
    path.write_bytes((SAVED / name).read_bytes())
    with pytest.raises(InputError, match="protected by a password"):
        read_table(path)


def test_xlsb(tmp_path):
    def record(kind, body=b""):
        return (bytes([kind]) if kind < 0x80 else bytes([kind, 1])) + bytes([len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    sheet = record(0x81) + record(0x94, struct.pack("<4I", 0, 2, 0, 1)) + record(0x91)
    for number, row in enumerate([["id", "y"], ["007", 1.5], ["B", 2.0]]):
        sheet += record(0, struct.pack("<I13x", number))
        for column, cell in enumerate(row):
            kind, value = (6, text(cell)) if isinstance(cell, str) else (5, struct.pack("<d", cell))
            sheet += record(kind, struct.pack("<I4x", column) + value)
    listed = record(0x9C, struct.pack("<2I", 0, 1) + text("rId1") + text("Data"))
    with zipfile.ZipFile(tmp_path / "book.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", record(0x83) + listed + record(0x90) + record(0x84))
        link = '<Relationship Id="rId1" Target="worksheets/sheet1.bin"/>'
        archive.writestr("xl/_rels/workbook.bin.rels", f"<Relationships>{link}</Relationships>")
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(0x92) + record(0x82))
    table = read_table(tmp_path / "book.xlsb")
    assert (table.source.format, table.names, rows_of(table)) == ("xlsb", ("id", "y"), [["007", "1.5"], ["B", "2"]])


def with_table(reference, names=HEADER, **options):
    columns = [{"header": name} for name in names]
    return lambda book: book.worksheets()[0].add_table(reference, {"columns": columns, **options})


@pytest.mark.parametrize(
    ("below", "has_totals", "count"),
    [
        ([["Book", "-", 7]], True, 4),
        ([["Book", "-", 7], DATA[0]], True, 5),
        ([[], ["By region"], ["north", 2, 40.5]], False, 4),
        ([[], ["north", 2, 40.5]], False, 4),
        ([DATA[0], [], DATA[1]], False, 6),
    ],
)
def test_an_excel_table_says_where_the_data_ends(path, below, has_totals, count):
    finish = with_table(f"A1:C{5 + has_totals}", total_row=has_totals)
    assert rows_of(read_table(write_workbook(path, {"Data": ROWS + below}, finish))) == (DATA * 2)[:count]


@pytest.mark.parametrize("below", [[["P4", None, "pending"]], [["Late"], *DATA], [["Late"], [], *DATA]])
def test_data_after_a_gap_under_an_excel_table_is_kept(path, below):
    table = read_table(write_workbook(path, {"Data": [*ROWS, [], *below]}, with_table("A1:C5")))
    assert rows_of(table)[-1][0] == below[-1][0]


def test_an_excel_table_says_where_the_data_begins(path):
    rows = [["Report", "Claims", "Draft"], [*HEADER, None, "rate"], *DATA]
    assert read_table(write_workbook(path, {"Data": rows}, with_table("A2:C6"))).names == tuple(HEADER)


def test_a_small_excel_table_beside_the_data_has_no_say(path):
    assert len(read_table(write_workbook(path, {"Data": ROWS}, with_table("E1:E3", ["rate"], total_row=True)))) == 4


def test_a_missing_column_points_to_the_other_sheets(path):
    table = read_table(write_workbook(path, {"Claims": ROWS, "Rates": [["a", "b"], *[[1, 2]] * 20]}))
    with pytest.raises(InputError, match='Sheet "Rates" was read') as caught:
        table.column("policy")
    assert [(one.setting, one.value) for one in caught.value.remedies] == [("sheet", "Claims")]


def test_formulas_that_were_never_calculated(path):
    book = openpyxl.Workbook()
    for row in (["id", "y"], ["A", 1], ["B", "=1+1"], ["C", 3]):
        book.active.append(row)
    book.save(path)
    table = read_table(path)
    assert "uncalculated-formulas" in {one.code for one in derive_dataset(table, group=("id",)).findings}
    with pytest.raises(InputError, match=r"never calculated.*save it again"):
        derive_dataset(table, outcome="y")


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
