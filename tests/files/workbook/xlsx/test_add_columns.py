import io
import re
import zipfile
from datetime import datetime

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from foldstudio.base.errors import InputError
from foldstudio.export.destinations import Destination
from foldstudio.export.labelled import write_labelled
from foldstudio.files.read import read_table
from foldstudio.files.workbook.xlsx import sheet_xml
from foldstudio.settings.settings import Settings
from foldstudio.study.make import make_study
from tests.files.writing.copies import labelled_copy

SHEET = "xl/worksheets/sheet1.xml"
ROWS = [["id", "claim"], ["A", 10], ["B", 20], ["C", 35]]
LABELLED = [["id", "claim", "fold"], ["A", 10, 1], ["B", 20, 2], ["C", 35, "test"]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.xlsx"


def workbook(path, more=lambda book, sheet: None, rows=ROWS, corner=(0, 0)):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet("Claims & co")
        for number, row in enumerate(rows, corner[0]):
            sheet.write_row(number, corner[1], row)
        more(book, sheet)
    return path


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, change, part=SHEET):
    contents = parts(path.read_bytes())
    contents[part] = change(contents.get(part, b"").decode()).encode()
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options).worksheets[0]


def values(content):
    return [list(row) for row in opened(content).values]


def prefixed(xml):
    return re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")


SPELLINGS = {
    "usual": lambda xml: xml,
    "prefixed": prefixed,
    "no cell references": lambda xml: re.sub(r'<c r="\w+"', "<c", xml),
    "no references": lambda xml: re.sub(r' r="\w+"', "", xml),
    "indented": lambda xml: re.sub(r"(</?(?:row|c)\b)", r"\n  \1", xml).replace(' r="', '\tr="'),
    "single quotes": lambda xml: xml.replace('"', "'"),
    "reference last": lambda xml: re.sub(r'<c( r="\w+")([^>/]*)', r"<c\2\1", xml),
    "comments": lambda xml: xml.replace("</c>", '</c><!-- <c r="Z9"><v>1</v></c> -->'),
    "empty rows": lambda xml: xml.replace("</sheetData>", '<row r="40"/><row r="41"></row><row r="42"/></sheetData>'),
}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    cells=st.lists(
        st.tuples(st.integers(0, 9) | st.just(' r="B9" <c>'), st.sampled_from([None, 1.5])), min_size=1, max_size=6
    ),
    spelling=st.sampled_from(sorted(SPELLINGS)),
    block=st.sampled_from([50, 300, 9999]),
)
def test_every_cell_stays_however_the_sheet_is_spelled(tmp_path_factory, cells, spelling, block):
    rows = [["id", "a", "b"], *([f"P{number}", *row] for number, row in enumerate(cells))]
    path = rewritten(workbook(tmp_path_factory.mktemp("book") / "data.xlsx", rows=rows), SPELLINGS[spelling])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sheet_xml, "_BLOCK_BYTES", block)
        copy = labelled_copy(path, header_row=1, last_row=len(rows))
    assert values(copy) == [[*row, label] for row, label in zip(rows, ["fold", *[1, 2, "test"] * 2], strict=False)]


def test_other_parts_keep_every_byte_and_formulas_their_values(tmp_path):
    def more(book, sheet):
        sheet.write_formula("B4", "=B2+B3+5", None, 35)
        book.add_worksheet("Other").write_formula("A1", "=1+1", None, 2)
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "='Claims & co'!$B$2:$B$4"})
        sheet.insert_chart("F2", chart)

    path = rewritten(workbook(tmp_path / "data.xlsm", more), lambda _: "macros", "xl/vbaProject.bin")
    before, copy = parts(path.read_bytes()), labelled_copy(path)
    assert parts(copy) == {**before, SHEET: parts(copy)[SHEET]}
    assert (opened(copy)["B4"].value, opened(copy, data_only=True)["B4"].value) == ("=B2+B3+5", 35)
    assert opened(copy, read_only=True).calculate_dimension() == "A1:C4"
    assert b"spans" not in parts(copy)[SHEET]


def test_labels_look_like_their_neighbours_but_are_not_dates(path):
    def more(book, sheet):
        sheet.write("B1", "day", book.add_format({"bold": True, "bg_color": "#FFFF00"}))
        sheet.write_column("B2", [datetime(2020, 1, 1)] * 3, book.add_format({"num_format": "d mmm", "border": 1}))

    sheet = opened(labelled_copy(workbook(path, more)))
    assert (sheet["C1"].font.b, sheet["C1"].fill.fgColor.rgb) == (True, "FFFFFF00")
    assert (sheet["C2"].value, sheet["C2"].number_format, sheet["C2"].border.left.style) == (1, "General", "thin")
    assert sheet["B2"].number_format == "d mmm"


def test_the_labels_join_the_filter(path):
    copy = labelled_copy(workbook(path, lambda _, sheet: sheet.autofilter("B3:C6"), corner=(2, 1)))
    assert opened(copy).auto_filter.ref == "B3:D6"
    assert b"'Claims &amp; co'!$B$3:$D$6<" in parts(copy)["xl/workbook.xml"]


def add_table(_, sheet):
    columns = [{"header": "id", "total_string": "Total"}, {"header": "claim", "total_function": "sum"}]
    sheet.add_table("A1:B5", {"columns": columns, "total_row": True})


def test_the_labels_join_an_excel_table(path):
    copy = labelled_copy(workbook(path, add_table), names=("s_1", "s_2"), last_row=4)
    (table,) = opened(copy).tables.values()
    assert (table.ref, table.autoFilter.ref) == ("A1:D5", "A1:D4")
    assert [(one.id, one.name) for one in table.tableColumns] == [(1, "id"), (2, "claim"), (3, "s_1"), (4, "s_2")]
    assert b'<tableColumns count="4">' in parts(copy)["xl/tables/table1.xml"]


@pytest.mark.parametrize(("kind", "header_row"), [("queryTable", 1), ("worksheet", 2)])
def test_a_table_that_excel_would_then_repair_is_left_alone(path, kind, header_row):
    part = "xl/tables/table1.xml"
    rewritten(workbook(path, add_table), lambda xml: xml.replace("<table ", f'<table tableType="{kind}" '), part)
    assert parts(labelled_copy(path, header_row=header_row, last_row=4))[part] == parts(path.read_bytes())[part]


@pytest.mark.parametrize("kind", ["queryTable", "xml", "worksheet"])
def test_labels_that_a_sort_would_leave_behind_get_a_note(path, kind):
    part = "xl/tables/table1.xml"
    rewritten(workbook(path, add_table), lambda xml: xml.replace("<table ", f'<table tableType="{kind}" '), part)
    study = make_study(read_table(path), Settings(group=("id",), folds=2))
    notes = write_labelled(
        io.BytesIO(), Destination("labelled table", path.with_name("out.xlsx")), study, exact_text=False
    )
    assert ["will not move with their rows" in note for note in notes] == [True] * (kind != "worksheet")


def test_a_note_to_the_right_stays_where_it_is(path):
    workbook(path, lambda _, sheet: sheet.write("D3", "note"))
    assert values(labelled_copy(path))[2] == ["B", 20, 2, "note"]
    assert values(labelled_copy(path, names=("s_1", "s_2")))[2] == ["B", 20, None, "note", 2, 2]


@pytest.mark.parametrize(
    "obstacle",
    [
        lambda _, sheet: sheet.merge_range("C2:C3", ""),
        lambda _, sheet: sheet.write_formula("C3", '=""', None, ""),
    ],
    ids=["merged", "formula"],
)
def test_a_cell_that_only_looks_free_is_passed_over(path, obstacle):
    rewritten(workbook(path, obstacle), lambda xml: xml.replace("</f><v>0</v>", "</f>"))
    assert [row[3] for row in values(labelled_copy(path))] == ["fold", 1, 2, "test"]


def test_a_title_above_and_empty_formatted_cells_are_not_in_the_way(path):
    def more(book, sheet):
        sheet.merge_range("A1:E1", "Claims")
        sheet.write_column("C3", [None] * 4, book.add_format({"border": 1}))

    assert [row[:3] for row in values(labelled_copy(workbook(path, more, corner=(2, 0))))[2:]] == LABELLED


def test_a_hidden_column_is_shown_for_the_labels(path):
    columns = opened(
        labelled_copy(workbook(path, lambda _, sheet: sheet.set_column("C:XFD", None, None, {"hidden": 1})))
    )
    shown = [(one.min, one.max, one.hidden) for one in columns.column_dimensions.values()]
    assert shown == [(3, 3, False), (4, 16384, True)]


def test_without_a_header_no_name_is_written(path):
    assert values(labelled_copy(workbook(path, rows=ROWS[1:]), header_row=0)) == LABELLED[1:]


def test_the_last_column_in_use_leaves_no_room(path):
    with pytest.raises(InputError, match=r"no room.*CSV or Parquet"):
        labelled_copy(workbook(path, corner=(0, 16382)))
    assert opened(labelled_copy(workbook(path, corner=(0, 16381))))["XFD2"].value == 1


def test_blanks_are_filled_in_place(path):
    rows = [["id", "fold", "x"], ["A", "1", 5], ["B", None, 6], ["C", "NA", 7], ["D", None, 8]]
    copy = labelled_copy(workbook(path, rows=rows), codes=[-1, 1, 2, -1])
    assert values(copy) == [rows[0], rows[1], ["B", 2, 6], ["C", "test", 7], rows[4]]


def test_a_formula_that_shows_a_blank_is_not_overwritten(path):
    rows = [["id", "fold"], ["A", 1], ["B"]]
    workbook(path, lambda _, sheet: sheet.write_formula("B3", "=NA()", None, "#N/A"), rows)
    with pytest.raises(InputError, match="Cell B3 looks blank but holds a formula"):
        labelled_copy(path, codes=[-1, 1], last_row=3)


def test_rows_that_are_stored_out_of_order_are_refused(path):
    rewritten(workbook(path), lambda xml: re.sub(r'(<row r="2".*?</row>)(<row r="3".*?</row>)', r"\2\1", xml))
    with pytest.raises(InputError, match="stored in an unusual way"):
        labelled_copy(path)


def test_a_sheet_that_might_have_needed_zip64_is_copied_the_same(path, monkeypatch):
    usual = labelled_copy(workbook(path))
    monkeypatch.setattr("foldstudio.files.workbook.parts.ZIP64_LIMIT", max(map(len, parts(usual).values())))
    monkeypatch.setattr("foldstudio.files.workbook.xlsx.add_columns.MOST_XML_PER_CELL", 10**6)
    assert labelled_copy(path) == usual


def test_a_signature_is_left_out_and_the_user_is_told(path):
    unsigned = parts(labelled_copy(workbook(path)))
    schema = "http://schemas.openxmlformats.org/package/2006/relationships"
    link = f'<Relationship Id="rId9" Type="{schema}/digital-signature/{{}}" Target="{{}}"/></Relationships>'
    origin = link.format("origin", "_xmlsignatures/origin.sigs")
    listed = '<Override PartName="/_xmlsignatures/sig1.xml" ContentType="application/xml"/></Types>'
    rewritten(path, lambda xml: xml.replace("</Relationships>", origin), "_rels/.rels")
    rewritten(path, lambda xml: xml.replace("</Types>", listed), "[Content_Types].xml")
    for name, xml in {
        "origin.sigs": "",
        "_rels/origin.sigs.rels": f'<Relationships xmlns="{schema}">' + link.format("signature", "sig1.xml"),
        "sig1.xml": "<Signature/>",
    }.items():
        rewritten(path, lambda _, xml=xml: xml, f"_xmlsignatures/{name}")
    assert parts(labelled_copy(path)) == unsigned
    study = make_study(read_table(path), Settings(group="id", folds=2))
    (note,) = write_labelled(io.BytesIO(), Destination("labelled table", path.with_name("out.xlsx")), study, False)
    assert "out.xlsx is not signed" in note
